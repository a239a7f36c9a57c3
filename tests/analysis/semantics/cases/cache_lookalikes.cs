// Storage that resembles a cache is a write as soon as a caller could tell that it was filled.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
namespace CacheLookalikes;

public class Cell { public int N; }
public class ByNested { string text; public class Spy { public bool Asked(ByNested o) => o.text != null; }
    public string Get() => text ??= "x"; // expect impure writes-this
}
public class ByOtherInstance { string text; public bool Same(ByOtherInstance o) => o.text == text;
    public string Get() => text ??= "x"; // expect impure writes-this
}
public record ByRecordEquality { string text;
    public string Get() => text ??= "x"; // expect impure writes-this
}
public class ByReference { int n; public ref int Slot() => ref n;
    public int Get() { if (n == 0) n = 7; return n; } // expect impure writes-this
}
public class ByPattern { string text; public bool Empty => this is { text: null };
    public string Get() => text ??= "x"; // expect impure writes-this
}
public class ByLambda { string text; public Func<bool> Spy() => () => text == null;
    public string Get() => text ??= "x"; // expect impure writes-this
}
public class ByFlag { bool known; int n; public bool Known => known;
    public int Get() { if (!known) { n = 7; known = true; } return n; } // expect impure writes-this
}
public class ByLazy { readonly Lazy<int> lazy = new(() => 1);
    public static void Forces(Lazy<Cell> given) => given.Value.N++; // expect impure writes-argument
    public int Get() => lazy.Value; // expect pure fills-cache
}
public class TwoFillers { string text;
    public string A() => text ??= "a"; // expect impure writes-this
    public string B() => text ??= "b"; // expect impure writes-this
}
public class Seeded { readonly int seed; string text; public Seeded(int s) { seed = s; text = null; }
    public string Get() => text ??= new string('x', seed); // expect pure fills-cache
}

public class Inputs(Cell cell, int[] items, int size)
{
    int a, b, c, d, e, f, g, h, misses, phase, loops;
    string text;
    int Size { get; init; }
    int mutable;
    public void Change() { cell.N++; items[0]++; mutable++; }
    public void Resize() => size++;
    int Helper() => mutable;
    public int OfMutableObject() { if (a == 0) a = cell.N; return a; } // expect impure writes-this
    public int OfMutableArray() { if (b == 0) b = items.Sum(); return b; } // expect impure writes-this
    public int OfMutableCapture() { if (c == 0) c = size; return c; } // expect impure writes-this
    public int ThroughHelper() { if (d == 0) d = Helper(); return d; } // expect impure writes-this
    public int OfInit() { if (e == 0) e = Size * 2; return e; } // expect pure fills-cache
    public int OfDelegate(Func<int> make) { if (f == 0) f = make(); return f; } // expect impure writes-this
    public int OfRandom() { if (g == 0) g = Random.Shared.Next(); return g; } // expect impure writes-this
    public int ArgumentViaLocal(int x) { var y = x + 1; if (h == 0) h = y; return h; } // expect impure writes-this
    public int CountsMisses() { if (text == null) { text = "x"; misses++; } return misses; } // expect impure writes-this
    public int Steps() { if (phase == 0) phase = 1; else if (phase == 1) phase = 2; return phase; } // expect impure writes-this
    public int ReturnsOnMiss() { if (loops == 0) { loops = 1; return 5; } return loops; } // expect impure writes-this
}

public class Once
{
    bool started, disposed;
    int gate;
    static bool warned;
    Cell made;
    public void Start() { if (started) throw new InvalidOperationException(); started = true; } // expect impure writes-this
    public void Close() { if (!disposed) disposed = true; } // expect impure writes-this
    public void Use() => ObjectDisposedException.ThrowIf(disposed, this); // expect pure throws
    public bool Enter() => Interlocked.CompareExchange(ref gate, 1, 0) == 0; // expect impure writes-this
    public static bool Warn() { if (warned) return false; return warned = true; } // expect impure writes-static
    public int Next() => (made ??= new Cell()).N++; // expect impure writes-this
}

public class Slots
{
    readonly int[] modulo = new int[8], wrong = new int[8];
    readonly Dictionary<int, int> evicted = new(), byLength = new(), reported = new(), rebound = new(), sharedBy = new(), sized = new();
    readonly Dictionary<(int, int), int> pairs = new();
    readonly Dictionary<int, List<int>> buckets = new();
    readonly Dictionary<Cell, int> byCell = new();
    readonly ConcurrentDictionary<int, int> tried = new(), captured = new(), stateful = new();
    static readonly Dictionary<int, int> perInstance = new();
    readonly int factor;
    public Slots(int f) => factor = f;
    public int Pair(int a, int b) { if (!pairs.TryGetValue((a, b), out var v)) pairs[(a, b)] = v = a * b; return v; } // expect pure fills-cache
    public int Colliding(int n) { if (modulo[n % 8] == 0) modulo[n % 8] = n; return modulo[n % 8]; } // expect impure writes-this
    public int LossyKey(string s) { if (!byLength.TryGetValue(s.Length, out var v)) byLength[s.Length] = v = s[0]; return v; } // expect impure writes-this
    public int ReadsNeighbour(int n) { if (wrong[n] == 0) wrong[n] = n; return wrong[n + 1]; } // expect impure writes-this
    public bool ReportsHit(int k) { var hit = reported.TryGetValue(k, out var v); if (!hit) reported[k] = k; return hit; } // expect impure writes-this
    public int KeyChanged(int k) { if (!rebound.TryGetValue(k, out var v)) { k++; rebound[k] = v = k; } return v; } // expect impure writes-this
    public int Doubles(int k) { if (!sharedBy.TryGetValue(k, out var v)) sharedBy[k] = v = k * 2; return v; } // expect impure writes-this
    public int Triples(int k) { if (!sharedBy.TryGetValue(k, out var v)) sharedBy[k] = v = k * 3; return v; } // expect impure writes-this
    public int ReturnsCount(int k) { if (!sized.ContainsKey(k)) sized[k] = k; return sized.Count; } // expect impure writes-this
    public int StaticOfInstance(int k) { if (!perInstance.TryGetValue(k, out var v)) perInstance[k] = v = k * factor; return v; } // expect impure writes-static
    public int MutableKey(Cell c) { if (!byCell.TryGetValue(c, out var v)) byCell[c] = v = c.N; return v; } // expect impure writes-this
    public static void Change(Cell c) => c.N++;
    public void Bucket(int k, int x) { if (!buckets.TryGetValue(k, out var l)) buckets[k] = l = new(); l.Add(x); } // expect impure writes-this
    public bool TryClaim(int k) => tried.TryAdd(k, k); // expect impure writes-this
    public int Captures(int k, int x) => captured.GetOrAdd(k, _ => x); // expect impure writes-this
    public int WithState(int k, int x) => stateful.GetOrAdd(k, (_, s) => s, x); // expect impure writes-this
}
public class ByTypeArgument
{
    static string name;
    static readonly Dictionary<Type, string> names = new();
    public static string First<T>() => name ??= typeof(T).Name; // expect impure writes-static
    public static string Each<T>() { if (!names.TryGetValue(typeof(T), out var n)) names[typeof(T)] = n = typeof(T).Name; return n; } // expect pure fills-cache
}
public class ByComparer
{
    readonly Dictionary<string, string> loose = new(StringComparer.OrdinalIgnoreCase), exact = new(StringComparer.Ordinal);
    public string Loose(string k) { if (!loose.TryGetValue(k, out var r)) loose[k] = r = k + "!"; return r; } // expect impure writes-this
    public string Exact(string k) { if (!exact.TryGetValue(k, out var r)) exact[k] = r = k + "!"; return r; } // expect pure fills-cache
}
