namespace Cases.Containers
{
    using Autofac;

    class C
    {
        object Builder() => new ContainerBuilder(); // expect pure
        void Register(ContainerBuilder b) => b.RegisterType<C>().AsSelf(); // expect impure writes-argument
    }
}

namespace Cases.SignIn
{
    using Duende.IdentityServer.Models;

    class C
    {
        string Id(Client c) => c.ClientId; // expect pure
        void Allow(Client c) => c.AllowedScopes.Add("a"); // expect impure writes-argument
    }
}

namespace Cases.Traces
{
    using OpenTelemetry.Context.Propagation;
    using OpenTelemetry.Trace;

    class C
    {
        object Propagator() => Propagators.DefaultTextMapPropagator; // expect pure reads-static
        void Add(TracerProviderBuilder b) => b.AddSource("a"); // expect impure writes-argument
        void End(TelemetrySpan s) => s.End(); // expect impure logs
    }
}

namespace Cases.Values
{
    using Microsoft.Extensions.ObjectPool;
    using Microsoft.Extensions.Primitives;

    class C
    {
        int Count(StringValues values) => values.Count; // expect pure
        void Return(ObjectPool<C> pool, C used) => pool.Return(used); // expect impure writes-argument
    }
}

namespace Cases.Models
{
    using Prism.Commands;
    using Prism.Mvvm;

    class C : BindableBase
    {
        int count;
        object Command() => new DelegateCommand(Raise); // expect pure
        void Raise() => SetProperty(ref count, 1); // expect impure
    }
}

namespace Cases.Versions
{
    using Asp.Versioning;

    class C
    {
        object Version() => new ApiVersion(1, 0); // expect pure
        void Report(ApiVersioningOptions o) => o.ReportApiVersions = true; // expect impure writes-argument
    }
}

namespace Cases.Resources
{
    using Aspire.Hosting;

    class C
    {
        string Folder(IDistributedApplicationBuilder b) => b.AppHostDirectory; // expect pure
    }
}

namespace Cases.Features
{
    using Microsoft.FeatureManagement;

    class C
    {
        object Definition() => new FeatureDefinition(); // expect pure
    }
}
