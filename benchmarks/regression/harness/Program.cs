using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using System.Threading;
using System.Threading.Tasks;

namespace Harness;

/// <param name="Tests">Null for all of them, in the order that the seed gives.</param>
/// <param name="Mutant">With one, the run stops at the first failure.</param>
record Request(string[]? Tests, int Seed, string Culture, int? Mutant, bool HasEveryObserver);

/// <param name="Sites">The mutable places that each test reached, or null if it failed.</param>
/// <param name="Statements">Those that the process has run so far.</param>
record Answer(Dictionary<string, int[]?> Sites, int[] Statements);

/// <summary>Runs the NUnit tests of one assembly, as each line of JSON on its input asks.</summary>
/// <remarks>A second argument names an assembly that the mutator has made.</remarks>
static class Program
{
    /// <summary>A test that runs more statements, or for longer, is taken to be in an endless loop.</summary>
    const long MostSteps = 100_000_000;
    static readonly TimeSpan MostTime = TimeSpan.FromSeconds(10);

    static TimeSpan started;
    static Type? switches;

    static void Main(string[] arguments)
    {
        var answers = Console.Out;
        Console.SetOut(TextWriter.Null);
        switches = arguments.Length > 1 ? Assembly.LoadFrom(arguments[1]).GetType("Mutant") : null;
        var tests = Assembly.LoadFrom(arguments[0]).GetExportedTypes()
            .SelectMany(type => type.GetMethods())
            .Where(method => method.CustomAttributes.Any(use => use.AttributeType.Name == "TestAttribute"))
            .ToDictionary(test => $"{test.DeclaringType!.Name}.{test.Name}");
        using var watchdog = new Timer(EndIfLooping, null, 500, 500);
        while (Console.ReadLine() is { } line)
        {
            var request = JsonSerializer.Deserialize<Request>(line, JsonSerializerOptions.Web)!;
            answers.WriteLine(JsonSerializer.Serialize(Run(request, tests), JsonSerializerOptions.Web));
        }
    }

    static Answer Run(Request request, Dictionary<string, MethodInfo> tests)
    {
        var names = request.Tests ?? [.. tests.Keys.Order(StringComparer.Ordinal)];
        new Random(request.Seed).Shuffle(names);
        CultureInfo.CurrentCulture = CultureInfo.CurrentUICulture = CultureInfo.GetCultureInfo(request.Culture);
        Set("Active", request.Mutant ?? -1);
        Set("HasEveryObserver", request.HasEveryObserver);
        var sites = new Dictionary<string, int[]?>();
        foreach (var name in names)
        {
            Array.Clear(Flags("Reached"));
            Set("StepsLeft", MostSteps);
            started = Environment.CpuUsage.TotalTime;
            sites[name] = Passes(tests[name]) ? Raised("Reached") : null;
            if (sites[name] is null && request.Mutant is not null)
            {
                break;
            }
        }
        return new(sites, request.Tests is null ? Raised("Counted") : []);
    }

    static bool Passes(MethodInfo test)
    {
        try
        {
            (test.Invoke(Activator.CreateInstance(test.DeclaringType!), null) as Task)?.Wait();
            return true;
        }
        catch (Exception error) when (error is TargetInvocationException or AggregateException)
        {
            return false;
        }
    }

    static void Set(string field, object value) => switches?.GetField(field)!.SetValue(null, value);

    static bool[] Flags(string field) => (bool[]?)switches?.GetField(field)!.GetValue(null) ?? [];

    static int[] Raised(string field) => [.. Flags(field).Index().Where(flag => flag.Item).Select(flag => flag.Index)];

    static void EndIfLooping(object? state)
    {
        if (Environment.CpuUsage.TotalTime - started > MostTime)
        {
            Environment.Exit(1);
        }
    }
}
