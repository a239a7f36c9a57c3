using System;
using System.Collections.Generic;
using System.Threading;
using System.Threading.Tasks;
using MediatR;
using MediatR.Pipeline;
using Microsoft.Extensions.DependencyInjection;

public record Quiet : INotification;
public record Overridden : INotification;
public record Hooked : INotification;
public record Built : INotification;
public record Initialised : INotification;
public class Derived : Company.Event, INotification { }
public record Ask : IRequest<int>;
public record Lines : IStreamRequest<int>;

public class OnAll(List<int> service) : INotificationHandler<INotification> { public Task Handle(INotification e, CancellationToken token) => Task.CompletedTask; }
public class OnOverridden : Company.Handler<Overridden> { public override Task Handle(Overridden e, CancellationToken token) => Task.CompletedTask; }
public class OnHooked : Company.Handler<Hooked> { protected override void Process(Hooked e) { } }
public class OnBase : INotificationHandler<Company.Event> { public async Task Handle(Company.Event e, CancellationToken token) => Console.Beep(); }
public class OnBuilt : INotificationHandler<Built> { public OnBuilt() => Console.Beep(); public Task Handle(Built e, CancellationToken token) => Task.CompletedTask; }
public class OnInitialised : INotificationHandler<Initialised> { static int made; int number = made++; public Task Handle(Initialised e, CancellationToken token) => Task.CompletedTask; }
public class OnAsk : IRequestHandler<Ask, int> { public OnAsk() => _ = DateTime.Now; public Task<int> Handle(Ask ask, CancellationToken token) => Task.FromResult(1); }
public class OnLines : IStreamRequestHandler<Lines, int> { public IAsyncEnumerable<int> Handle(Lines lines, CancellationToken token) => null; }

public class Senders(IMediator mediator)
{
    public Task Seen() => mediator.Publish(new Quiet()); // expect pure
    public Task MissingBase() => mediator.Publish(new Overridden()); // expect unknown
    public Task Template() => mediator.Publish(new Hooked()); // expect unknown
    public Task MissingMessage(Derived e) => mediator.Publish(e); // expect not-pure
    public Task Constructor() => mediator.Publish(new Built()); // expect impure io:console
    public Task Initialiser() => mediator.Publish(new Initialised()); // expect impure writes-static
    public Task AlreadyMade(IRequestHandler<Ask, int> handler) => handler.Handle(new Ask(), default); // expect pure no-nondeterministic
    public Task Behaviour() => mediator.Send(new Ask()); // expect unknown nondeterministic
    public object Service() => mediator.CreateStream(new Lines()); // expect unknown

    public static void Register(IServiceCollection services)
    {
        services.AddMediatR(options => options.AddOpenBehavior(typeof(Company.Auditing<,>)));
        services.AddTransient(typeof(IStreamPipelineBehavior<,>), typeof(Company.Tracing<,>));
    }
}
