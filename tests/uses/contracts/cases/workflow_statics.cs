/*
preset = "workflow"
*/
using System;
using System.Collections.Generic;
using System.Threading;
using Microsoft.Extensions.Logging;
using Newtonsoft.Json;
using Temporalio.Workflows;

public static class Shared
{
    public static readonly AsyncLocal<string> User = new();
    public static AsyncLocal<int> Depth { get; } = new();
    public static readonly List<string> Steps = new() { "a" }, Grown = new();
    public static List<string> Lent = new();
    public static readonly ActivityOptions Options = new();
    public static string Queue = "orders";
    public static int Limit { get; set; }

    public static string Name { get => User.Value; set => User.Value = value; }
    public static void Configure() { Limit = 3; Grown.Add("a"); }
}

public class Borrower
{
    readonly List<string> list = Shared.Lent;
    public void Grow() => list.Add("a");
}

[Workflow]
public class Flow
{
    [WorkflowRun]
    public object[] Harmless()
    {
        Shared.Name = "a";
        Shared.Depth.Value++;
        DateTimeOffset now = Workflow.UtcNow;
        return [Shared.Name, Shared.Steps[0], Shared.Options, Shared.Queue, JsonConvert.SerializeObject(1),
            Workflow.Logger.IsEnabled(LogLevel.Debug)];
    }

    public void Harmful()
    {
        _ = Shared.Limit; // expect reads-static
        _ = Shared.Grown.Count; // expect reads-static
        _ = Shared.Lent.Count; // expect reads-static
        Shared.Configure(); // expect reads-static // expect writes-static
        TimeProvider.System.CreateTimer(_ => { }, null, default, default); // expect use Workflow.DelayAsync
    }
}
