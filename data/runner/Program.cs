using System.Text.Json;

namespace Purity.Runner;

/// <summary>Answers requests, a line of JSON each, about the assemblies on its command line.</summary>
internal static class Program
{
    private static readonly Dictionary<string, Func<JsonElement, object>> Handlers = new()
    {
        ["statics"] = Channel.Handler<TypesRequest>(Catalogue.Statics),
        ["members"] = Channel.Handler<MembersRequest>(Catalogue.Members),
        ["constructors"] = Channel.Handler<ConstructorsRequest>(Catalogue.Constructors),
        ["problems"] = Channel.Handler<TypesRequest>(Catalogue.Problems),
        ["provenance"] = Channel.Handler<object>(Provenances.All),
        ["escapes"] = Channel.Handler<object>(Escapes.Names),
        ["escape"] = Channel.Handler<EscapeRequest>(Escapes.Try),
        ["inspect"] = Channel.Handler<TypesRequest>(Catalogue.Inspect),
        ["instrument"] = Channel.Handler<TypesRequest>(Instrumenter.Instrument),
        ["hits"] = Channel.Handler<object>(_ => Probes.TakeHits()),
        ["factories"] = Channel.Handler<object>(_ => Factories.Inspect()),
        ["brief"] = Channel.Handler<Briefing>(Campaign.Brief),
        ["resume"] = Channel.Handler<Journal>(Campaign.Resume),
        ["advance"] = Channel.Handler<Stint>(Campaign.Advance),
        ["obstacles"] = Channel.Handler<object>(_ => Campaign.Obstacles()),
        ["describe"] = Channel.Handler<Test[]>(Glossary.Of),
        ["run"] = Channel.Handler<RunRequest>(Interpreter.Run),
        ["replay"] = Channel.Handler<ReplayRequest>(Replayer.Run),
        ["tests"] = Channel.Handler<StoredTestsRequest>(StoredTests.List),
        ["watch"] = Channel.Handler<WatchRequest>(Verifier.Watch),
        ["verify"] = Channel.Handler<VerifyRequest>(Verifier.Verify),
    };

    private static void Main(string[] arguments)
    {
        using var channel = new Channel();
        Subjects.Load(arguments);
        var watchdog = Watchdog.Start();
        while (channel.Receive() is { } request)
        {
            var handler = Handlers[request.GetProperty("type").GetString()!];
            using (watchdog.Watch(request.GetProperty("seconds").GetDouble()))
            {
                channel.Send(handler(request.GetProperty("body")));
            }
        }
        // The code under test may have left threads that would keep the process alive.
        Environment.Exit(0);
    }
}
