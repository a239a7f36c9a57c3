using System.Threading.Tasks;

namespace Prober;

internal sealed record Step(MemberInfo Member, Operand[] Operands);

/// <summary>One run of some calls, on values of its own. The operands of the first call are watched.</summary>
internal sealed class Trial
{
    private readonly Heap[] before;
    private Exception? thrown;

    /// <param name="makesLastCall">If not, the trial is a control, which stops just short of it.</param>
    public Trial(Step[] steps, bool makesLastCall = true)
    {
        Cell.Count = 0;
        Steps = steps;
        Callbacks = Array.ConvertAll(steps, step => new Callback?[step.Operands.Length]);
        Values = new object?[steps.Length][];
        before = [];
        for (var index = 0; index < steps.Length; index++)
        {
            var operands =
                steps[index].Operands.Select((operand, position) => Evaluate(operand, index, position)).ToArray();
            Values[index] = [.. operands, null];
            var isLast = index == steps.Length - 1;
            if (index == 0 || isLast)
            {
                before = [.. Watched
                    .Select(position => new Heap(Callbacks[0][position] is null ? Values[0][position] : null))];
                Window.Candidates = before.SelectMany(heap => heap.Objects).OfType<Array>();
            }
            if (isLast)
            {
                CallsBefore = Array.ConvertAll(Callbacks[0], callback => callback?.Calls ?? 0);
            }
            if ((isLast && !makesLastCall) || !TryCall(index, operands))
            {
                return;
            }
        }
        Returned = true;
    }

    public Step[] Steps { get; }

    /// <summary>For each step its operands, as the call left them, and then its result.</summary>
    public object?[][] Values { get; }

    public Callback?[][] Callbacks { get; }

    public bool Returned { get; }

    public IEnumerable<int> Watched => Enumerable.Range(0, Steps[0].Operands.Length);

    private int[] CallsBefore { get; } = [];

    /// <summary>Whether the last call ran that operand of the first.</summary>
    public bool Ran(int position) => CallsBefore is not [] && Callbacks[0][position]?.Calls > CallsBefore[position];

    /// <summary>Whether the last call changed any field that the operand leads to, if only a cache.</summary>
    public bool MayHaveChanged(int position)
    {
        // An exception records where it was thrown, which is no more a write here than it is for `throw`.
        if (CallsBefore is [] || Steps[0].Operands[position] is not Operand.Made
            || (thrown is not null && before[position].Contains(thrown)))
        {
            return false;
        }
        return before[position].HasChanged(Values[0][position])
            || (Returned && Steps is [_] && before[position].IsPartlyNative);
    }

    /// <summary>What a write through another value would have to reach, in order to change the operand.</summary>
    public IEnumerable<object> PartsOf(int position) =>
        Callbacks[0][position] is { } callback ? [callback] : before[position].Objects.Where(Heap.IsAssignable);

    private object? Evaluate(Operand operand, int step, int position) => operand switch
    {
        Operand.Made made => made.Make(),
        Operand.Lambda lambda => (Callbacks[step][position] = new(lambda.MakeResult(), touches: true)).As(lambda.Type),
        Operand.Earlier earlier => Values[earlier.Step][earlier.Position],
        _ => Generator.DefaultOf(operand.Type),
    };

    /// <summary>
    /// A task that waits for another may wait for ever, so it is given time only when it is tried alone.
    /// </summary>
    private bool MayFinish(Task task) =>
        task.Status is TaskStatus.WaitingToRun or TaskStatus.Running
            || (Steps is [_] && task.Status != TaskStatus.Created);

    private bool TryCall(int step, object?[] operands)
    {
        try
        {
            Values[step][^1] = Invoker.Call(Steps[step].Member, operands);
            operands.CopyTo(Values[step], 0);
            if (Values[step][^1] is Task task && Callbacks[step].Any(callback => callback is not null)
                && MayFinish(task))
            {
                Invoker.Await(task);
            }
            return true;
        }
        catch (Exception error)
        {
            thrown = error;
            return false; // What a call changed before it threw still counts.
        }
    }
}
