/*
preset = "workflow"
*/
using System;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;
using Microsoft.Azure.Functions.Worker;
using Microsoft.Azure.WebJobs.Extensions.DurableTask;
using Microsoft.DurableTask;
using Microsoft.Extensions.Logging;

public static class Functions
{
    [Function("Good")]
    public static async Task<int> Good([OrchestrationTrigger] TaskOrchestrationContext context)
    {
        context.CreateReplaySafeLogger("a").LogInformation(context.GetInput<string>());
        using var source = new CancellationTokenSource();
        var timer = context.CreateTimer(context.CurrentUtcDateTime.AddDays(1), source.Token);
        await Task.WhenAny(timer, context.WaitForExternalEvent<bool>("approved"));
        source.Cancel();
        return await context.CallActivityAsync<int>("Work", context.NewGuid());
    }

    public static async Task InProcess([OrchestrationTrigger] IDurableOrchestrationContext context, HttpClient client)
    {
        await context.CallActivityAsync("Work", context.CurrentUtcDateTime);
        await client.GetStringAsync("a"); // expect io:network
        await Helper(); // expect Functions.Helper calls Task.Delay
    }

    static Task Helper() => Task.Delay(1);
    [Function("Work")] public static int Work([ActivityTrigger] Guid id) => DateTime.Now.Year;
}

public class ByClass : TaskOrchestrator<int, int>
{
    public override async Task<int> RunAsync(TaskOrchestrationContext context, int input)
    {
        _ = DateTime.UtcNow; // expect use the context's CurrentUtcDateTime
        await context.CallActivityAsync("Work").ContinueWith(t => 1); // expect ContinueWith
        await context.CallWorkAsync().ConfigureAwait(false); // expect ConfigureAwait
        return await Task.Factory.StartNew(() => 1); // expect StartNew
    }
}
