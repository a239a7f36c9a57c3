/*
preset = "workflow"
*/
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.Extensions.Logging;
using Temporalio.Activities;
using Temporalio.Workflows;

public class Activities
{
    [Activity] public async Task<string> Read(string name) => File.ReadAllText(name);
    [Activity] public void Print() => Console.WriteLine();
}

static class Outside
{
    public static DateTime Stamp() => DateTime.UtcNow;
    public static Task Until() => Workflow.WaitConditionAsync(() => DateTime.Now.Year > 1);
    public static Task Spawn() => Workflow.RunTaskAsync(async () => await Task.Delay(1));
    public static Task Print() => Workflow.ExecuteActivityAsync((Activities a) => a.Print(), new());
}

[Workflow]
public class Good
{
    static readonly ActivityOptions Options = new() { StartToCloseTimeout = TimeSpan.FromMinutes(1) };
    readonly Temporalio.Workflows.Mutex mutex = new();
    readonly List<string> seen = new();
    bool isDone;

    [WorkflowRun]
    public async Task<string> Run(string name)
    {
        Workflow.Logger.LogInformation("at {Time} {Id}", Workflow.UtcNow, Workflow.NewGuid());
        await Workflow.DelayAsync(Workflow.Random.Next(5));
        await Workflow.ExecuteActivityAsync((Activities a) => a.Print(), Options);
        await Workflow.ExecuteLocalActivityAsync(() => Local(), new() { StartToCloseTimeout = TimeSpan.Zero });
        await Workflow.WaitConditionAsync(() => isDone);
        await Task.WhenAll(Step("a"), Step("b"));
        await Workflow.WhenAnyAsync(Step("a"), Task.Factory.StartNew(() => 1));
        await mutex.WaitOneAsync().ConfigureAwait(true);
        var child = await Workflow.StartChildWorkflowAsync((Bad b) => b.Run());
        await child.SignalAsync(b => b.Run());
        return await Workflow.ExecuteActivityAsync((Activities a) => a.Read(name), Options);
    }

    async Task Step(string name) => seen.Add(name);
    [WorkflowSignal] public async Task Finish() => isDone = true;
    [Activity] public static int Local() => Draw();
    static int Draw() => Random.Shared.Next();
}

[Workflow]
public class Bad
{
    static int runs;
    readonly Guid id = Guid.NewGuid(); // expect use Workflow.Random or Workflow.NewGuid

    [WorkflowRun]
    public async Task Run()
    {
        Outside.Stamp(); // expect use Workflow.UtcNow
        await Outside.Until(); // expect use Workflow.UtcNow
        await Outside.Spawn(); // expect use Workflow.DelayAsync
        await Outside.Print();
        await Task.Delay(5); // expect use Workflow.DelayAsync
        Thread.Sleep(5); // expect use Workflow.DelayAsync
        await Task.Run(() => 1); // expect use Workflow.RunTaskAsync
        await Workflow.DelayAsync(5).ConfigureAwait(false); // expect ConfigureAwait
        await Task.WhenAny(Run(), Run()); // expect use Workflow.WhenAnyAsync
        Run().Wait(); // expect await the task
        var source = new CancellationTokenSource(TimeSpan.Zero); // expect CancellationTokenSource
        await source.CancelAsync(); // expect use Cancel
        _ = new SemaphoreSlim(1); // expect SemaphoreSlim
        _ = TaskScheduler.Default; // expect TaskScheduler
        _ = new[] { 1 }.AsParallel(); // expect AsParallel
        _ = Environment.GetEnvironmentVariable("a"); // expect nondeterministic:environment
        await new Activities().Read("a"); // expect move that into an activity
        runs = 1; // expect writes-static
        _ = runs; // expect reads-static
        await Workflow.WaitConditionAsync(() =>
            DateTime.Now.Year > 1); // expect nondeterministic:clock
    }
}
