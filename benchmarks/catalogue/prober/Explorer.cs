using System.Collections;

namespace Prober;

/// <summary>A change that was seen, and the calls that made it as a C# method of the changed value.</summary>
internal sealed record Witness(string Change, string Source);

/// <param name="Skipped">Why no call of the member returned, if none did.</param>
/// <param name="Sequels">How many different calls were made after it, on what it returned or changed.</param>
internal sealed record Examination(string Id, string? Skipped, int Sequels = 0, List<Witness>? Witnesses = null);

/// <summary>Calls a member alone, and then uses whatever has come to share state with its operands.</summary>
internal sealed class Explorer(Framework framework, int seed)
{
    private const int MostInstances = 4;
    private const int MostAttempts = 24;
    private const int EnoughReturns = 6;
    private const int MostSequels = 250;
    private const int MostEffort = 10_000;
    private const int LongestTrial = 5;
    private const int WitnessesForAHandle = 3;

    private readonly Generator generator = new(framework, seed);
    private readonly Observers observers = new(framework);

    /// <summary>A value that some calls left behind, and the operands of the first call that it leads to.</summary>
    /// <param name="IsPart">Whether it is itself a part of them, so that one write proves as much as all.</param>
    private sealed record Handle(Step[] Steps, Operand.Earlier Operand, Type Actual, int[] Reached, bool IsPart);

    public Examination Examine(string id)
    {
        if (framework.Find(id) is not { } definition)
        {
            return new(id, "is declared elsewhere in this runtime");
        }
        if (Safety.Objection(definition) is { } objection)
        {
            return new(id, objection);
        }
        Examination? failed = null;
        foreach (var member in Framework.Instances(definition).Take(MostInstances))
        {
            var found = HasWatchableOperand(member) ? Examine(id, member) : new(id, "has no operand that could change");
            if (found.Skipped is null || found.Witnesses is [_, ..])
            {
                return found;
            }
            failed ??= found;
        }
        return failed ?? new(id, "no operands could be made");
    }

    private static bool HasWatchableOperand(MethodBase member) => Operand.TypesOf(member).Where((type, position) =>
        Operand.ParameterOf(member, position) switch
        {
            { IsOut: true, ParameterType.IsByRef: true } => false,
            null when type.IsByRef && Framework.IsReadOnly(member.DeclaringType!) =>
                !Heap.IsInert(member.DeclaringType!),
            _ => type.IsByRef || type.IsByRefLike || !Heap.IsInert(type),
        }).Any();

    private Examination Examine(string id, MethodBase member)
    {
        var random = generator.RandomFor(id);
        var (witnesses, changed, returned) = (new List<Witness>(), new HashSet<int>(), new List<Trial>());
        var (wasCalled, limit) = (false, Invoker.Effort + MostEffort);
        bool IsEnough() => returned.Count >= EnoughReturns || (returned is not [] && Invoker.Effort >= limit);
        for (var attempt = 0; attempt < MostAttempts && !IsEnough(); attempt++)
        {
            if (generator.Call(member, random) is not { } step || Run([step]) is not { } trial)
            {
                continue;
            }
            wasCalled = true;
            foreach (var position in trial.Watched.Except(changed).ToArray())
            {
                if (WitnessOf(trial, position) is { } witness)
                {
                    witnesses.Add(witness);
                    changed.Add(position);
                }
            }
            if (trial.Returned)
            {
                returned.Add(trial);
            }
        }
        // An operand that the member changes alone is impure to pass, whatever follows.
        var handles = returned.SelectMany(trial => HandlesOf(trial, [.. trial.Watched.Except(changed)]));
        var sequels = Pursue(handles, random, witnesses);
        var skipped =
            returned is not [] ? null : wasCalled ? "threw on every generated input" : "no operands could be made";
        return new(id, skipped, sequels, witnesses);
    }

    /// <summary>Calls the members of each handle, nearest first, and returns how many calls that was.</summary>
    private int Pursue(IEnumerable<Handle> first, Random random, List<Witness> witnesses)
    {
        var handles = new Queue<Handle>(first);
        var seen = new HashSet<(Type, bool, MemberInfo?, int)>();
        var (sequels, limit) = (0, Invoker.Effort + MostEffort);
        bool CanGoOn() => sequels < MostSequels && Invoker.Effort < limit;
        while (handles.TryDequeue(out var handle))
        {
            var wanted = handle.Reached
                .Where(position => seen.Add((handle.Actual, handle.IsPart, RouteOf(handle), position)))
                .ToDictionary(position => position, _ => handle.IsPart ? 1 : WitnessesForAHandle);
            foreach (var member in UsesOf(handle).TakeWhile(_ => CanGoOn() && wanted.Count > 0))
            {
                if (Sequel(handle, member, random) is not { } trial)
                {
                    continue;
                }
                sequels++;
                var unchanged = wanted.Keys.ToList();
                foreach (var position in wanted.Keys.ToArray())
                {
                    if (WitnessOf(trial, position) is { } witness)
                    {
                        witnesses.Add(witness);
                        unchanged.Remove(position);
                        if (--wanted[position] == 0)
                        {
                            wanted.Remove(position);
                        }
                    }
                }
                if (trial.Returned && trial.Steps.Length < LongestTrial)
                {
                    HandlesOf(trial, [.. unchanged]).ToList().ForEach(handles.Enqueue);
                }
            }
        }
        return sequels;
    }

    /// <summary>
    /// The framework's member that gave a cell, an array or a span. These have few uses, so they are tried once
    /// for each such member, and other objects once for each type.
    /// </summary>
    private static MemberInfo? RouteOf(Handle handle) =>
        handle.Actual == typeof(Cell) || handle.Actual.IsArray || handle.Actual.IsByRefLike
            ? handle.Steps.Select(step => step.Member).Last(member => member.DeclaringType != typeof(Elements))
            : null;

    /// <summary>
    /// A trial that ends by calling the member on the handle: one that returns, if a few tries find it.
    /// </summary>
    private Trial? Sequel(Handle handle, MemberInfo member, Random random)
    {
        Trial? trial = null;
        var tries = Operand.TypesOf(member).Length > 1 ? 3 : 1;
        while (tries-- > 0 && trial is not { Returned: true })
        {
            trial = generator.Call(member, random, handle.Operand) is { } step ? Run([.. handle.Steps, step]) : null;
        }
        return trial;
    }

    /// <summary>
    /// The result and outputs of the last call and, if it is the first, the operands that now hold others.
    /// </summary>
    private static IEnumerable<Handle> HandlesOf(Trial trial, int[] watched)
    {
        var index = trial.Steps.Length - 1;
        var (member, operands) = trial.Steps[index];
        for (var position = operands.Length; position >= 0; position--)
        {
            var isNew = position == operands.Length || operands[position] is Operand.Output;
            if (trial.Values[index][position] is not { } value
                || !(isNew || (index == 0 && trial.MayHaveChanged(position))))
            {
                continue;
            }
            var heap = new Heap(value);
            int[] reached =
                [.. watched.Where(other => (isNew || other != position) && trial.PartsOf(other).Any(heap.Contains))];
            if (reached is not [])
            {
                var declared = position == operands.Length ? Source.ResultOf(member) : operands[position].Type;
                var actual = declared.IsByRefLike ? declared : value.GetType();
                var isPart =
                    reached.All(other => trial.PartsOf(other).Contains(value, ReferenceEqualityComparer.Instance));
                yield return new(trial.Steps, new(declared, index, position), actual, reached, isPart);
            }
        }
    }

    /// <summary>Disposal first, then what writes, then what may lead further.</summary>
    private IEnumerable<MemberInfo> UsesOf(Handle handle)
    {
        var type = handle.Actual;
        if (type.IsByRefLike)
        {
            var element = type.GenericTypeArguments[0];
            return type.GetGenericTypeDefinition() == typeof(Span<>)
                ? [Syntax(nameof(Elements.ClearInSpan), element), Syntax(nameof(Elements.FirstInSpan), element)]
                : [Syntax(nameof(Elements.FirstInReadOnlySpan), element)];
        }
        if (type.IsSZArray)
        {
            var element = Framework.VisibleBase(type.GetElementType()!);
            return [Syntax(nameof(Elements.ClearInArray), element), Syntax(nameof(Elements.FirstInArray), element)];
        }
        var sequence = type.GetInterfaces().FirstOrDefault(face =>
            face is { IsVisible: true, IsGenericType: true }
                && face.GetGenericTypeDefinition() == typeof(IEnumerable<>));
        MemberInfo[] enumeration =
            sequence is not null ? [Syntax(nameof(Elements.First), sequence.GenericTypeArguments)]
            : type.IsAssignableTo(typeof(IEnumerable)) ? [Syntax(nameof(Elements.FirstObject))]
            : [];
        var methods = framework.MethodsOf(type)
            .OrderBy(method => method.Name != nameof(IDisposable.Dispose))
            .ThenBy(method => framework.PermissionOf(method) != Permission.Writes)
            .ThenBy(method => method.GetParameters().Length);
        var fields = Framework.VisibleBase(type).GetFields(BindingFlags.Public | BindingFlags.Instance);
        return [.. enumeration, .. fields, .. methods];
    }

    private static MethodInfo Syntax(string name, params Type[] arguments) =>
        (MethodInfo)Framework.Instantiate(typeof(Elements).GetMethod(name)!, arguments)!;

    private Witness? WitnessOf(Trial trial, int position)
    {
        var change =
            trial.Ran(position) ? " ran" : trial.MayHaveChanged(position) ? VisibleChange(trial, position) : null;
        var name = Operand.ParameterOf(trial.Steps[0].Member, position)?.Name ?? "this";
        return change is null ? null : new(name + change, Source.Of(trial, position));
    }

    private string? VisibleChange(Trial trial, int position)
    {
        // They are made in turns, so that a tick of the clock cannot fall between the pairs.
        var (used, unused) = (Run(trial.Steps), Run(trial.Steps, false));
        Trial?[] twins = [used, Run(trial.Steps), unused, Run(trial.Steps, false)];
        return twins.Contains(null) ? null : observers.Difference([.. twins.Select(twin => twin!.Values[0][position])]);
    }

    /// <summary>Null if an operand could not be made this time.</summary>
    private static Trial? Run(Step[] steps, bool makesLastCall = true)
    {
        try
        {
            return new(steps, makesLastCall);
        }
        catch (Exception)
        {
            return null;
        }
    }
}
