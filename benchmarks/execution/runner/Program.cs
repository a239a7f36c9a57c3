// Runs the `Run` method of every generated class in an assembly, and prints what each changed as JSON.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using Runner;

var assembly = Assembly.LoadFrom(args[0]);
var world = assembly.GetType("World", throwOnError: true)!;
var cases = assembly.GetTypes().Where(type => type.BaseType?.Name == "Case");
Console.WriteLine(JsonSerializer.Serialize(cases.Select(Observe), JsonSerializerOptions.Web));

Observation Observe(Type type)
{
    var run = type.GetMethod("Run")!;
    var changes = new SortedSet<string>(StringComparer.Ordinal);
    string? failure = null;
    foreach (var arguments in (IEnumerable<object?[]>)world.GetMethod("Inputs")!.Invoke(null, null)!)
    {
        var receiver = Activator.CreateInstance(type)!;
        var snapshot = new Snapshot(receiver, run.GetParameters(), arguments, world);
        try
        {
            run.Invoke(receiver, arguments);
        }
        catch (TargetInvocationException error)
        {
            failure = error.InnerException!.ToString();
        }
        changes.UnionWith(snapshot.Undo());
    }
    return new Observation(type.Name, [.. changes], failure);
}

record Observation(string Name, string[] Changes, string? Failure);
