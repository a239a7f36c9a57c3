// A cache is private storage that nothing else reveals, filled from immutable inputs or from its key.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading;
namespace Caches;

public class Guarded(int seed)
{
    readonly int size = seed;
    string text, early, locked, swapped, ensured;
    int hash, flagged;
    bool known;
    int? boxed;
    readonly object gate = new();
    static string banner;
    public string IfNull() { if (text == null) text = new string('x', size); return text; } // expect pure fills-cache no-writes-this deterministic=pure strict=impure
    public string EarlyReturn() { if (early is not null) return early; early = new string('x', size); return early; } // expect pure fills-cache
    public int ZeroMeansEmpty() { if (hash == 0) hash = size * 31; return hash; } // expect pure fills-cache
    public int WithFlag() { if (!known) { flagged = size * 2; known = true; } return flagged; } // expect pure fills-cache
    public int Nullable() { if (!boxed.HasValue) boxed = size + 1; return boxed.Value; } // expect pure fills-cache
    public string DoubleChecked() { if (locked == null) lock (gate) { if (locked == null) locked = new string('x', size); } return locked; } // expect pure fills-cache
    public string Exchanged() { if (swapped == null) Interlocked.CompareExchange(ref swapped, new string('x', size), null); return swapped; } // expect pure fills-cache
    public string Ensured() => LazyInitializer.EnsureInitialized(ref ensured, () => new string('x', size)); // expect pure fills-cache
    public static string Banner() => banner ??= new string('=', 9); // expect pure fills-cache no-reads-static deterministic=pure level=locally-impure
    public static string OfArgument(Guarded g) => g.IfNull(); // expect pure fills-cache no-writes-argument
    public string Backed => field ??= new string('x', size); // expect pure fills-cache
}

public class LookAlikes
{
    int count, first, capped, limit, wide;
    bool done, on, once;
    string name, cleared, stamp, fromList, fromStatic, sticky, copied;
    public string Open;
    protected string inherited;
    readonly List<int> items = new();
    static int scale;
    public void Add(int x) => items.Add(x);
    public void Limit(int x) => limit = x;
    public static void Scale(int x) => scale = x;
    public int Counter() { if (count < 10) count++; return count; } // expect impure writes-this
    public int FirstCallerWins(int x) { if (first == 0) first = x; return first; } // expect impure writes-this
    public string FirstNameWins(string s) => name ??= s; // expect impure writes-this
    public bool FirstTime() { if (!done) { done = true; return true; } return false; } // expect impure writes-this
    public bool Toggle() { if (on) on = false; else on = true; return on; } // expect impure writes-this
    public bool WasSet() { var was = once; if (!once) once = true; return was; } // expect impure writes-this
    public string Invalidated() => cleared ??= new string('x', limit); // expect impure writes-this
    public void Invalidate() => cleared = null; // expect impure writes-this
    public string FromClock() => stamp ??= DateTime.UtcNow.ToString("O"); // expect impure writes-this
    public string FromMutableList() => fromList ??= new string('x', items.Count); // expect impure writes-this
    public string FromMutableStatic() => fromStatic ??= new string('x', scale); // expect impure writes-this
    public string PublicField() => Open ??= "x"; // expect impure writes-this
    public string ProtectedField() => inherited ??= "x"; // expect impure writes-this
    public int FromMutableField() { if (capped == 0) capped = limit; return capped; } // expect impure writes-this
    public string GuardedByArgument(bool b) { if (b) sticky = "x"; return sticky; } // expect impure writes-this
    public int ChosenByArgument(bool b) { if (wide == 0) { if (b) wide = 1; else wide = 2; } return wide; } // expect impure writes-this
    public string ReturnsOldValue() { var old = copied; copied ??= "x"; return old; } // expect impure writes-this
}

public class LazyContainers
{
    List<int> items;
    List<int> Items => items ??= new List<int>();
    public void Add(int x) => Items.Add(x); // expect impure writes-this
    static List<int> shared;
    static List<int> Shared => shared ??= new List<int>();
    public static void Share(int x) => Shared.Add(x); // expect impure writes-static
    int[] buffer;
    public int Scratch(int x) { buffer ??= new int[1]; buffer[0] += x; return buffer[0]; } // expect impure writes-this
}

public class Keyed
{
    readonly Dictionary<int, long> fib = new();
    readonly Dictionary<string, int> ids = new(), hits = new(), counted = new(), owners = new();
    readonly Dictionary<int, int> scaled = new(), shifted = new(), taken = new(), contains = new(), leaked = new();
    readonly HashSet<int> seen = new();
    readonly int[] slots = new int[64], tallies = new int[64];
    static readonly ConcurrentDictionary<int, int> cubes = new(), numbered = new(), noisy = new(), given = new();
    static int next;
    public int Factor;
    public long Fib(int n) { if (n < 2) return n; if (fib.TryGetValue(n, out var v)) return v; return fib[n] = Fib(n - 1) + Fib(n - 2); } // expect pure fills-cache
    public int ContainsThenAdd(int n) { if (!contains.ContainsKey(n)) contains.Add(n, n * n); return contains[n]; } // expect pure fills-cache
    public int Slot(int n) { if (slots[n] == 0) slots[n] = n * n; return slots[n]; } // expect pure fills-cache
    public static int Cube(int n) => cubes.GetOrAdd(n, k => k * k * k); // expect pure fills-cache deterministic=pure
    public int Intern(string s) { if (!ids.TryGetValue(s, out var id)) ids[s] = id = ids.Count; return id; } // expect impure writes-this
    public int Hit(string s) { hits.TryGetValue(s, out var n); hits[s] = n + 1; return n; } // expect impure writes-this
    public int Tally(int n) { if (tallies[n] < 9) tallies[n] = tallies[n] + 1; return tallies[n]; } // expect impure writes-this
    public int Revealed(string s) { if (!counted.TryGetValue(s, out var n)) counted[s] = n = s.Length; return n; } // expect impure writes-this
    public int Size => counted.Count;
    public int Leaked(int k) { if (!leaked.TryGetValue(k, out var n)) leaked[k] = n = k * 2; return n; } // expect impure writes-this
    public IReadOnlyDictionary<int, int> View => leaked;
    public int Claim(string s, int owner) { if (!owners.TryGetValue(s, out var n)) owners[s] = n = owner; return n; } // expect impure writes-this
    public int Scaled(int k) { if (!scaled.TryGetValue(k, out var n)) scaled[k] = n = k * Factor; return n; } // expect impure writes-this
    public int OtherSlot(int k) { if (!shifted.TryGetValue(k, out var n)) shifted[k + 1] = n = k; return n; } // expect impure writes-this
    public bool Take(int k) { if (taken.ContainsKey(k)) return false; taken[k] = k; return true; } // expect impure writes-this
    public bool FirstSight(int k) => seen.Add(k); // expect impure writes-this
    public static int Number(int n) => numbered.GetOrAdd(n, _ => next++); // expect impure writes-static
    public static int Noisy(int n) => noisy.GetOrAdd(n, k => { Console.Write("x"); return k; }); // expect impure io
    public static int Given(int n, int value) => given.GetOrAdd(n, value); // expect impure writes-static
    public static int OfCaller(Dictionary<int, int> memo, int n) { if (!memo.TryGetValue(n, out var v)) memo[n] = v = n * n; return v; } // expect impure writes-argument
}

public class Lazies
{
    readonly Lazy<int> quiet = new(() => 42);
    readonly Lazy<string> loud = new(() => Console.ReadLine());
    readonly Lazy<int> counting;
    static readonly Lazy<List<int>> list = new(() => new List<int>());
    int made;
    public Lazies() { counting = new Lazy<int>(() => ++made); } // expect pure
    public int Quiet() => quiet.Value; // expect pure fills-cache
    public string Loud() => loud.Value; // expect impure io
    public int Counting() => counting.Value; // expect impure
    public static void Append() => list.Value.Add(1); // expect impure writes-static
    public static int Local() => new Lazy<int>(() => 1).Value; // expect pure
    public static Lazy<string> NeverForced() => new(() => Console.ReadLine()); // expect pure no-io
}
