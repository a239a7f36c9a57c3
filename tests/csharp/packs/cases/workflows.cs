namespace Cases.Temporal
{
    using System;
    using System.Threading.Tasks;
    using Temporalio.Workflows;

    class Activities
    {
        static int count;
        public Task<int> Count() => Task.FromResult(count++); // expect impure writes-static
    }

    class C
    {
        Task<int> Run(ActivityOptions o) => Workflow.ExecuteActivityAsync((Activities a) => a.Count(), o); // expect impure io:network no-writes-static
        object Options() => new ActivityOptions { StartToCloseTimeout = TimeSpan.Zero }; // expect pure
        DateTime Now() => Workflow.UtcNow; // expect pure nondeterministic:clock
        Task Sleep() => Workflow.DelayAsync(5); // expect impure io:wait
    }
}

namespace Cases.Durable
{
    using System;
    using System.Threading.Tasks;
    using Microsoft.Azure.WebJobs.Extensions.DurableTask;
    using Microsoft.DurableTask;

    class C
    {
        Task<int> Isolated(TaskOrchestrationContext c) => c.CallActivityAsync<int>("a", 1); // expect impure io:network
        Task InProcess(IDurableOrchestrationContext c) => c.CallActivityAsync("a", 1); // expect impure io:network
        DateTime Now(TaskOrchestrationContext c) => c.CurrentUtcDateTime; // expect pure nondeterministic:clock
    }
}
