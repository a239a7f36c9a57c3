// Data that outsiders, unseen code or an alias can change is no constant, and no input for a cache.
using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Runtime.InteropServices;
namespace OutsideChanges;

public class Theme { int size; public void Grow() => size++; public int Size => size; }
public class Dial { internal int N; public int Read() => N; }
public static class Dials { public static void Turn(this Dial dial) => dial.N++; }
public class Open { public int N; }
public sealed class Frozen(int n) { public int N { get; } = n; public Frozen Next() => new(N + 1); }
public sealed class Frame { public Theme Theme { get; } = new(); }
public sealed class Hides { readonly Theme theme = new(); public int Size => theme.Size; }
public struct Point { public int X; public Frozen Tag; public void Move() => X++; }
public abstract class Counter { public abstract int Next(); public abstract int Peek(); }
class Counting : Counter { int n; public override int Next() => n++; public override int Peek() => n; }

public static class Statics
{
    public static readonly Theme Theme = new();
    public static readonly Open Open = new();
    public static readonly int[] Table = [1];
    public static readonly List<int> List = [1];
    public static readonly Frame Frame = new();
    public static readonly Counter Counter = new Counting();
    public static readonly ImmutableArray<Theme> Themes = [new Theme()];
    public static Dictionary<int, int> Map { get; } = new();
    static readonly int[] returned = [1], viaField = [1], native = [1];
    static readonly Theme[] picked = [new()];
    static int lent;
    public static int[] Returned() => returned;
    public static Theme Pick(int n) => picked[n];
    public class Shows { public readonly int[] Data = viaField; }
    [DllImport("native")] static extern void Fill(int[] xs, ref int n);
    public static void Refill() => Fill(native, ref lent);

    public static int OfTheme() => Theme.Size; // expect pure reads-static
    public static int OfOpen() => Open.N; // expect pure reads-static
    public static int OfTable() => Table[0]; // expect pure reads-static
    public static int OfList() => List.Count; // expect pure reads-static
    public static int OfPart() => Frame.Theme.Size; // expect pure reads-static
    public static int OfOverride() => Counter.Peek(); // expect pure reads-static
    public static int OfElement() => Themes[0].Size; // expect pure reads-static
    public static int OfProperty() => Map.Count; // expect pure reads-static
    public static int OfReturned() => returned[0]; // expect pure reads-static
    public static int OfPicked() => picked[0].Size; // expect pure reads-static
    public static int OfShown() => viaField[0]; // expect pure reads-static
    public static int OfNative() => native[0]; // expect pure reads-static
    public static readonly Dial Dial = new();
    static readonly int[] viaOut = [1], visited = [1];
    static readonly Dictionary<int, Frozen> byKey = new();
    public static void Get(out int[] xs) => xs = viaOut;
    public static void Visit(Action<int[]> visit) => visit(visited);
    public static bool TryGet(int key, out Frozen found) => byKey.TryGetValue(key, out found); // expect pure no-reads-static
    public static int OfExtended() => Dial.Read(); // expect pure reads-static
    public static int OfOut() => viaOut[0]; // expect pure reads-static
    public static int OfVisited() => visited[0]; // expect pure reads-static
    public static int OfLent() => lent; // expect pure reads-static

    public static readonly Frozen Frozen = new(1);
    public static readonly Hides Hides = new();
    public static readonly Point Origin = new();
    public static readonly IReadOnlyList<int> ReadOnly = [1];
    public static readonly IList<int> Wrapped = Array.AsReadOnly([1]);
    public static readonly ImmutableArray<int> Immutable = [1];
    public static readonly int[] Empty = new int[0];
    internal static readonly int[] Internal = [1];
    static readonly int[] copied = [1], viewed = [1];
    static readonly Frozen[] frozen = [new(1)];
    public static int[] Copy() => copied.ToArray();
    public static ReadOnlySpan<int> View() => viewed;
    public static Frozen PickFrozen(int n) => frozen[n]; // expect pure no-reads-static

    public static void VisitFrozen(Action<Frozen> visit) => visit(frozen[0]); // expect conditional no-reads-static
    public static int OfFrozen() => Frozen.N; // expect pure no-reads-static
    public static int OfHidden() => Hides.Size; // expect pure no-reads-static
    public static int OfStruct() => Origin.X; // expect pure no-reads-static
    public static int OfReadOnly() => ReadOnly[0]; // expect pure no-reads-static
    public static int OfWrapped() => Wrapped[0]; // expect pure no-reads-static
    public static int OfImmutable() => Immutable[0]; // expect pure no-reads-static
    public static int OfEmpty() => Empty.Length; // expect pure no-reads-static
    public static int OfInternal() => Internal[0]; // expect pure no-reads-static
    public static int OfCopied() => copied[0]; // expect pure no-reads-static
    public static int OfViewed() => viewed[0]; // expect pure no-reads-static
}

public class Aliases
{
    static readonly int[] chained = [1], viaStatic = [1], viaSetter = [1], viaList = [1], onlyKept = [1], replaced = [1];
    static readonly int[] second = viaStatic;
    static readonly Aliases instance = new();
    static int[] current = replaced;
    readonly List<int[]> list = new(), cleared = new();
    int[] first = chained, next, set, kept = onlyKept, keptToo;
    void Set(int[] xs) => set = xs;
    public void Pass() { next = first; keptToo = kept; list.Add(viaList); cleared.Add(onlyKept); }
    public static void Install() { instance.Set(viaSetter); current = new int[1]; }
    public void Poke() { next[0]++; second[0]++; set[0]++; list[0][0]++; cleared.Clear(); }

    public static int Chained() => chained[0]; // expect pure reads-static
    public static int ViaStatic() => viaStatic[0]; // expect pure reads-static
    public static int ViaSetter() => viaSetter[0]; // expect pure reads-static
    public static int ViaList() => viaList[0]; // expect pure reads-static
    public static int OnlyKept() => onlyKept[0]; // expect pure no-reads-static
    public static int Replaced() => replaced[0]; // expect pure no-reads-static
}

static class Registry { internal static readonly List<int> All = new(); internal static readonly Open One = new(); }
static class Directly { static readonly List<int> own = Registry.All; static Directly() { own.Add(1); } } // expect impure writes-static
static class ByHelper { static readonly Open own; static void Set() => own.N = 1; static ByHelper() { own = Registry.One; Set(); } } // expect impure writes-static
static class InList { static readonly List<Open> own = [Registry.One]; static InList() { own[0].N = 1; } } // expect impure writes-static
static class OnlyKeeps { static readonly List<int> own; static OnlyKeeps() { own = Registry.All; } } // expect pure
static class Copies { static readonly List<int> own = new(Registry.All); static Copies() { own.Add(1); } } // expect pure
static class Collects { static readonly List<Open> own = new(); static Collects() { own.Add(Registry.One); } } // expect pure

public class Caches
{
    public int Width;
    public readonly List<int> Items = new();
    readonly List<int> returned = new(), hidden = [1];
    readonly int[] native = new int[1];
    int lent;
    int? area, count, returnedCount, nativeSum, lentSquare, hiddenCount;
    public List<int> Returned => returned;
    public IReadOnlyList<int> Hidden => hidden;
    [DllImport("native")] static extern void Fill(int[] xs, ref int n);
    public void Refill() => Fill(native, ref lent);

    public int Area => area ??= Width * Width; // expect impure writes-this
    public int Count => count ??= Items.Count; // expect impure writes-this
    public int ReturnedCount => returnedCount ??= returned.Count; // expect impure writes-this
    public int NativeSum => nativeSum ??= native.Sum(); // expect impure writes-this
    public int LentSquare => lentSquare ??= lent * lent; // expect impure writes-this
    public int HiddenCount => hiddenCount ??= hidden.Count; // expect pure fills-cache
}

public class Reflected
{
    int size;
    int? square;
    public void Set(int n) => GetType().GetField("size").SetValue(this, n);
    public int Square => square ??= size * size; // expect impure writes-this
}

public class BehindCasts
{
    static readonly List<int> boxed = [1], viewed = [1], wrapped = [1], copied = [1];
    public static readonly IReadOnlyList<int> Listed = new List<int> { 1 };
    public static readonly IReadOnlyList<int> Arrayed = new[] { 1 };
    public static readonly object Gate = new();
    static readonly Dictionary<int, int> keyed = new() { [1] = 1 };
    public IEnumerable<int> Keys() => keyed.Keys; // expect pure no-reads-static
    public object Get() => boxed;
    public IReadOnlyList<int> View() => viewed;
    public IReadOnlyList<int> Wrap() => wrapped.AsReadOnly();
    public IReadOnlyList<int> Copy() => copied.ToArray();
    public static int Boxed() => boxed.Count; // expect pure reads-static
    public static int Viewed() => viewed.Count; // expect pure reads-static
    public static int OfList() => Listed.Count; // expect pure reads-static
    public static int OfArray() => Arrayed.Count; // expect pure reads-static
    public static int Wrapped() => wrapped.Count; // expect pure no-reads-static
    public static int Copied() => copied.Count; // expect pure no-reads-static
    public static bool Gated() => Gate != null; // expect pure no-reads-static
}
