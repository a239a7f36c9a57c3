using System.Collections;
using System.Globalization;
using System.Runtime.CompilerServices;

namespace Purity.Runner;

/// <summary>The circumstances in which a sequence is run.</summary>
/// <param name="Focus">The comparison whose operands are wanted.</param>
internal sealed record Setting(
    int World = 0, int Mutant = Probes.None, int Focus = Probes.None, long Steps = Setting.AmpleSteps)
{
    /// <summary>Enough to build a lazy table, which an exception might leave unusable.</summary>
    public const long AmpleSteps = 3_000_000;

    public static readonly Setting Usual = new();

    /// <summary>A mutant may take somewhat longer than the real code's steps before it counts as endless.</summary>
    public static Setting Mutated(int mutant, long steps) => new(Mutant: mutant, Steps: 2000 + (steps * 10));
}

/// <summary>Why a run can be the basis of no test.</summary>
internal enum Flaw { None, Invalid, Excessive, Varies }

/// <summary>One run of a sequence, up to its end or to the step that threw.</summary>
internal sealed class Trial
{
    /// <summary>How much of a sequence is looked at. Whatever has more may be endless.</summary>
    public const int MostItems = 40;

    private const int StepsInWork = 1000;
    private const int MostStepsOfTest = 300_000;
    private const int MostBytes = 64 << 20;

    private static readonly Dictionary<string, CultureInfo> Cultures = [];
    private static readonly HashSet<string> Installed =
        [.. CultureInfo.GetCultures(CultureTypes.AllCultures).Select(culture => culture.Name)];

    private readonly Flaw flaw;
    private Exception? enumerationError;
    private long charged;

    public Trial(Sequence sequence, Setting setting)
    {
        Watchdog.Renew();
        Culprit.NoteMutant(setting.Mutant);
        Enter(sequence.Culture);
        World.Enter(setting.World);
        Probes.Begin(setting.Steps, setting.Mutant, setting.Focus);
        var allocated = GC.GetAllocatedBytesForCurrentThread();
        Sequence = sequence;
        try
        {
            foreach (var step in sequence.Steps)
            {
                var result = RuntimeHelpers.GetObjectValue(step.Evaluate(Frame));
                if (result is not null && !Offer.IsPassable(result.GetType()) && sequence.Passes(Frame.Variables.Count))
                {
                    throw new ReceiverChangedException();
                }
                Frame.Variables.Add(result);
            }
        }
        catch (Exception error)
        {
            (Thrown, Sequence) = (error, sequence.Through(Frame.Variables.Count));
            flaw = error is OutOfMemoryException or StalledException ? Flaw.Excessive
                : error is ReceiverChangedException || Sequence.Steps[^1].Callee is null ? Flaw.Invalid
                : Flaw.None;
        }
        if (GC.GetAllocatedBytesForCurrentThread() - allocated > MostBytes)
        {
            flaw = Flaw.Excessive;
        }
        Charge(1 + (sequence.Steps.Length / 4) + (Thrown is null ? 0 : 1) + (flaw == Flaw.Excessive ? StepsInWork : 0));
    }

    /// <summary>How much has been run in this process, in a unit that does not depend on the machine.</summary>
    public static long Work { get; private set; }

    /// <summary>The steps that were begun.</summary>
    public Sequence Sequence { get; }

    public Frame Frame { get; } = new([]);

    public Exception? Thrown { get; }

    /// <summary>Whether what it returned went on for longer than was looked at.</summary>
    public bool IsEndless { get; private set; }

    /// <summary>Whether it threw, or its result's enumeration did, what no test should expect.</summary>
    public bool HadAccident => Failure is { } error && !IsExpectable(error);

    public Exception? Failure => Thrown ?? enumerationError;

    public bool IsSlow => charged * StepsInWork > MostStepsOfTest;

    /// <summary>It takes in whatever has been evaluated since the run.</summary>
    public Flaw Flaw => Probes.IsExhausted ? Flaw.Excessive
        : flaw != Flaw.None ? flaw
        : World.HasVaried || (World.HasDrawn && !HasSeed) ? Flaw.Varies
        // To show that the clock does not matter would take many more calls than one that may do harm should get.
        : World.WasConsulted && Sequence.Any(Traits.Risky) ? Flaw.Varies
        : (World.HasHashed && Sequence.Any(Traits.Hashes)) || (World.HasThreaded && Sequence.Any(Traits.Races))
            ? Flaw.Varies
        : Flaw.None;

    private bool HasSeed => Sequence.Steps.SelectMany(step => step.Flatten())
        .Any(input => input.Kind == InputKind.Formula && input.Type == typeof(Random));

    /// <summary>Whether a test may expect it. An accident, or a fault of the machine, is not the code's intent.</summary>
    public static bool IsExpectable(Exception error) =>
        error is not (NullReferenceException or IndexOutOfRangeException or InvalidCastException or OutOfMemoryException
            or TypeInitializationException or InsufficientExecutionStackException or ReceiverChangedException
            or AggregateException or DllNotFoundException or ExhaustedException or StalledException)
        && error.GetType().Name != "RuntimeBinderException"
        && !Subjects.IsLoadFailure(error)
        && Callability.IsNameable(error.GetType());

    /// <summary>Counts a turn in which nothing could be run, so that every search ends.</summary>
    public static void Waste() => Work++;

    /// <summary>
    /// Takes a turn of the search, which is wasted if reflection cannot load or build a type that it needs.
    /// </summary>
    public static void Take(Action turn)
    {
        try
        {
            turn();
        }
        catch (Exception error) when (Subjects.IsLoadFailure(error)
            || error is AmbiguousMatchException or NotSupportedException or ArgumentException { InnerException: { } })
        {
            Waste();
        }
    }

    public static bool HasCulture(string name) => Installed.Contains(name);

    private static CultureInfo CultureOf(string name) =>
        Cultures.TryGetValue(name, out var culture) ? culture : Cultures[name] = CultureInfo.GetCultureInfo(name);

    /// <summary>Runs it and enumerates what it returns, as its assertions would.</summary>
    public static Trial Drained(Sequence sequence, Setting setting)
    {
        var trial = new Trial(sequence, setting);
        if (trial.Thrown is null
            && Collections.Enumerated(Input.Variable(sequence.Steps.Length - 1, sequence.Callee.Result!)) is { } items)
        {
            trial.enumerationError = trial.Attempt(() => trial.Drain(items.Evaluate(trial.Frame), depth: 0));
        }
        return trial;
    }

    /// <summary>Whether it is quick now that caches are full, and takes one path whatever the clock says.</summary>
    public static bool IsSteady(Sequence sequence)
    {
        (Type? Thrown, int[] Hits)? first = null;
        foreach (var world in Enumerable.Range(0, World.Count))
        {
            var trial = Drained(sequence, new(World: world));
            var (thrown, hits) = (trial.Failure?.GetType(), Probes.TakeHits());
            first ??= (thrown, hits);
            if (trial.Flaw != Flaw.None || trial.IsSlow || thrown != first.Value.Thrown
                || !hits.ToHashSet().SetEquals(first.Value.Hits))
            {
                return false;
            }
            if (!World.WasConsulted)
            {
                break;
            }
        }
        return true;
    }

    /// <summary>Returns what it threw.</summary>
    public Exception? Attempt(Action action)
    {
        try
        {
            action();
            return null;
        }
        catch (Exception error)
        {
            Work++;
            return error;
        }
        finally
        {
            Charge(0);
        }
    }

    private void Drain(object? value, int depth)
    {
        if (value is IEnumerable items and not (string or ICollection or Stub) && Offer.IsPassable(value.GetType()))
        {
            var count = 0;
            foreach (var item in items)
            {
                IsEndless |= ++count > MostItems;
                if (count > MostItems)
                {
                    break;
                }
                Drain(depth == 0 ? item : null, depth + 1);
            }
        }
    }

    private void Charge(int work)
    {
        Work += work + (Probes.Steps / StepsInWork) - charged;
        charged = Probes.Steps / StepsInWork;
    }

    private static void Enter(string name)
    {
        var culture = CultureOf(name);
        if (!ReferenceEquals(CultureInfo.CurrentCulture, culture)
            || !ReferenceEquals(CultureInfo.CurrentUICulture, culture))
        {
            CultureInfo.CurrentCulture = CultureInfo.CurrentUICulture = culture;
        }
    }
}
