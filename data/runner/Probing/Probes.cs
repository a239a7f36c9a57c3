using System.Runtime.CompilerServices;
using System.Threading;

namespace Purity.Runner;

/// <summary>The outcomes for which a comparison is true.</summary>
[Flags]
internal enum Relation { Less = 1, Equal = 2, Greater = 4, Unordered = 8, Unsigned = 16 }

/// <summary>Unwinds a call that has taken too many steps, gone too deep, or reached barred code.</summary>
internal sealed class ExhaustedException : Exception;

/// <summary>What instrumented code calls: it notes what ran, counts steps, and plays the active mutant.</summary>
public static class Probes
{
    internal const int None = -1;

    /// <summary>As the focus, it asks for the last comparison of unequal operands, wherever that is.</summary>
    internal const int Latest = -2;

    private const MethodImplOptions Hot = MethodImplOptions.AggressiveOptimization | MethodImplOptions.NoInlining;
    private const int StepsBetweenChecks = 128;
    private const int DeepestStack = 256 << 10;

    private static readonly bool[] IsHit =
        new bool[int.TryParse(Environment.GetEnvironmentVariable("PURITY_PROBES"), out var count) ? count : 0];

    private static readonly List<int> Hits = [];
    private static readonly HashSet<int> Barred = [];
    private static int untilCheck = StepsBetweenChecks;
    private static long checkedSteps;
    private static long mostSteps = long.MaxValue;
    private static int initialisers;
    private static int mutant = None;
    private static int focus = None;
    private static (int Thread, nint Base) stack;

    /// <summary>The steps since <see cref="Begin"/>, less those of type initialisers.</summary>
    internal static long Steps => checkedSteps + (StepsBetweenChecks - untilCheck);

    /// <summary>Code may swallow the exception, so this says whether it was thrown.</summary>
    internal static bool IsExhausted { get; private set; }

    /// <summary>The operands of the comparison in focus, when they were nearest without being equal.</summary>
    internal static Comparison? Nearest { get; private set; }

    /// <summary>Type initialisers run only once, so what they hit is then credited to no call.</summary>
    private static bool IsExempt => initialisers > 0 && mostSteps != long.MaxValue;

    /// <param name="activeMutant">The probe whose mutant is to be played.</param>
    /// <param name="inFocus">The first probe of the comparison whose operands are wanted.</param>
    internal static void Begin(long steps, int activeMutant, int inFocus)
    {
        (mostSteps, mutant, focus) = (steps, activeMutant, inFocus);
        (checkedSteps, untilCheck, initialisers, IsExhausted, Nearest) = (0, StepsBetweenChecks, 0, false, null);
        stack = (Environment.CurrentManagedThreadId, StackPointer());
        TakeHits();
    }

    /// <summary>Has any call of these methods stopped, so that not even a cache gets what they would return.</summary>
    internal static void Bar(IEnumerable<ProbedMethod> methods) =>
        Barred.UnionWith(methods.SelectMany(method => method.Statements));

    /// <summary>The probes hit since the last call, in the order of their first hits.</summary>
    internal static int[] TakeHits()
    {
        lock (Hits)
        {
            int[] taken = [.. Hits];
            Hits.ForEach(probe => IsHit[probe] = false);
            Hits.Clear();
            return taken;
        }
    }

    public static void EnterInitialiser() => Interlocked.Increment(ref initialisers);

    public static void LeaveInitialiser() => Interlocked.Decrement(ref initialisers);

    [MethodImpl(Hot)]
    public static void Step()
    {
        if (--untilCheck <= 0)
        {
            Check();
        }
    }

    [MethodImpl(Hot)]
    public static void Hit(int probe)
    {
        if (!IsHit[probe] && !IsExempt)
        {
            Note(probe);
        }
        if (--untilCheck <= 0)
        {
            Check();
        }
    }

    [MethodImpl(Hot)]
    public static bool IsMutated(int site)
    {
        Hit(site);
        return IsActive(site);
    }

    [MethodImpl(Hot)]
    public static int Constant(int value, int site) => !IsMutated(site) ? value : value == 1 ? 0 : value + 1;

    /// <summary>Its mutant negates the test.</summary>
    [MethodImpl(Hot)]
    public static bool Decide(bool truth, int site)
    {
        Hit(truth ? site + 1 : site);
        return truth != IsActive(site);
    }

    [MethodImpl(Hot)]
    public static bool Compare(int left, int right, int site, int relation) => Conclude(
        left, right, IsUnsigned(relation) ? ((uint)left).CompareTo((uint)right) : left.CompareTo(right), site,
        relation);

    [MethodImpl(Hot)]
    public static bool Compare(long left, long right, int site, int relation) => Conclude(
        left, right, IsUnsigned(relation) ? ((ulong)left).CompareTo((ulong)right) : left.CompareTo(right), site,
        relation);

    [MethodImpl(Hot)]
    public static bool Compare(double left, double right, int site, int relation) =>
        double.IsNaN(left) || double.IsNaN(right)
            ? ((Relation)relation).HasFlag(Relation.Unordered) != IsActive(site)
            : Conclude(left, right, left.CompareTo(right), site, relation);

    public static bool Compare(decimal left, decimal right, int site, int relation) =>
        Conclude(left, right, left.CompareTo(right), site, relation);

    public static bool Compare(DateTime left, DateTime right, int site, int relation) =>
        Conclude(left, right, left.CompareTo(right), site, relation);

    public static bool Compare(DateTimeOffset left, DateTimeOffset right, int site, int relation) =>
        Conclude(left, right, left.CompareTo(right), site, relation);

    public static bool Compare(TimeSpan left, TimeSpan right, int site, int relation) =>
        Conclude(left, right, left.CompareTo(right), site, relation);

    public static bool Compare(string? left, string? right, int site, int relation) =>
        Conclude(left, right, string.CompareOrdinal(left, right), site, relation);

    internal static bool IsOrder(Relation relation) =>
        (relation & (Relation.Less | Relation.Greater)) is Relation.Less or Relation.Greater;

    /// <summary>One mutant negates it. For an order, a second moves the boundary, as from `&lt;` to `&lt;=`.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static bool Conclude<T>(T left, T right, int sign, int site, int holds)
    {
        if ((site == focus || focus == Latest) && sign != 0)
        {
            Nearest = Comparison.Nearer(focus == Latest ? null : Nearest, left, right);
        }
        var isOrder = IsOrder((Relation)holds);
        Hit(site + (isOrder ? Math.Sign(sign) + 1 : sign == 0 ? 1 : 0));
        var outcome = sign < 0 ? Relation.Less : sign == 0 ? Relation.Equal : Relation.Greater;
        var isFlipped = IsActive(site) || (isOrder && sign == 0 && IsActive(site + 1));
        return (((Relation)holds & outcome) != 0) != isFlipped;
    }

    private static void Note(int probe)
    {
        if (Barred.Contains(probe))
        {
            World.Vary();
            throw new ExhaustedException();
        }
        lock (Hits)
        {
            IsHit[probe] = true;
            Hits.Add(probe);
        }
    }

    private static bool IsUnsigned(int relation) => ((Relation)relation & Relation.Unsigned) != 0;

    private static bool IsActive(int site) => site == mutant && initialisers <= 0;

    /// <summary>An exception would leave a type unusable, so its initialiser is never stopped.</summary>
    private static void Check()
    {
        untilCheck = StepsBetweenChecks;
        if (initialisers > 0 || mostSteps == long.MaxValue)
        {
            return;
        }
        checkedSteps += StepsBetweenChecks;
        var isOwnThread = Environment.CurrentManagedThreadId == stack.Thread;
        var isDeep = isOwnThread
            ? stack.Base - StackPointer() > DeepestStack
            : !RuntimeHelpers.TryEnsureSufficientExecutionStack();
        if (IsExhausted || isDeep || checkedSteps > mostSteps)
        {
            // On another thread a handler must be let run, to hand the exception to a task.
            (IsExhausted, untilCheck) = (true, isOwnThread ? 0 : StepsBetweenChecks);
            throw new ExhaustedException();
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static nint StackPointer()
    {
        byte local = 0;
        return Unsafe.ByteOffset(ref Unsafe.NullRef<byte>(), ref local);
    }
}
