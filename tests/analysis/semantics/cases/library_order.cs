// Results that depend on per-process hashes, or on which thread comes first.
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;

namespace LibraryOrder;

public sealed class Cell { public int N; }
public sealed class Keyed { public int Id; public override int GetHashCode() => Id; }

public static class Hashed
{
    public static string Loop(ImmutableHashSet<string> xs) { foreach (var x in xs) return x; return ""; } // expect pure nondeterministic
    public static Cell Identity(ImmutableHashSet<Cell> xs) => xs.First(); // expect pure nondeterministic
    public static object Copy(ImmutableHashSet<string> xs) => new List<string>(xs); // expect pure nondeterministic
    public static string[] Spread(ImmutableHashSet<string> xs) => [.. xs]; // expect pure nondeterministic
    public static string Join(ImmutableDictionary<string, int> d) => string.Join(",", d.Keys); // expect pure nondeterministic
    public static object Pairs(ConcurrentDictionary<Cell, int> d) => d.ToArray(); // expect pure nondeterministic
    public static object Query(ConcurrentDictionary<Cell, int> d) => d.Select(p => p.Value).ToList(); // expect pure nondeterministic
    public static object Frozen(FrozenSet<Cell> xs) => xs.ToList(); // expect pure nondeterministic
    public static object Table(Hashtable t) { foreach (DictionaryEntry e in t) return e.Key; return null; } // expect pure nondeterministic
    public static object Untyped(Hashtable t) => new ArrayList(t); // expect pure nondeterministic
    static T Head<T>(IEnumerable<T> xs) { foreach (var x in xs) return x; return default; } // expect pure deterministic=pure
    public static string ByHelper(ImmutableHashSet<string> xs) => Head(xs); // expect pure nondeterministic
    static T Any<T>(ImmutableHashSet<T> xs) => xs.First();
    public static string Generic(ImmutableHashSet<string> xs) => Any(xs); // expect pure nondeterministic
    public static string Made(string[] xs) => xs.ToImmutableHashSet().First(); // expect pure nondeterministic
    public static string Interface(string[] xs) { IReadOnlyDictionary<string, string> d = xs.ToImmutableDictionary(x => x); return d.Keys.First(); } // expect pure nondeterministic
    public static object Ties(ImmutableHashSet<string> xs) => xs.OrderBy(x => x.Length).ToList(); // expect pure nondeterministic
    public static string AsSet(IImmutableSet<string> xs) => xs.First(); // expect pure nondeterministic
    public static string AsSetInLoop(IImmutableSet<string> xs) { foreach (var x in xs) return x; return ""; } // expect pure nondeterministic
    public static string AsDictionary(IImmutableDictionary<string, int> d) => d.Keys.First(); // expect pure nondeterministic
    public static object OfInterfaces(ImmutableHashSet<IComparable> xs) => xs.First(); // expect pure nondeterministic
    public static object OfObjects(ImmutableHashSet<object> xs) => xs.First(); // expect pure nondeterministic

    public static int NumbersAsSet(IImmutableSet<int> xs) => xs.First(); // expect pure deterministic=pure
    public static string Sorted(ImmutableSortedSet<string> xs) => xs.First(); // expect pure no-nondeterministic
    public static int Numbers(ImmutableHashSet<int> xs) => xs.First(); // expect pure deterministic=pure
    public static int GenericNumbers(ImmutableHashSet<int> xs) => Any(xs); // expect pure deterministic=pure
    public static Keyed OwnHash(ImmutableHashSet<Keyed> xs) => xs.First(); // expect pure deterministic=pure
    public static string Inserted(HashSet<string> xs, Dictionary<string, int> d) => xs.First() + d.Keys.First(); // expect pure deterministic=pure
    public static bool LooksUp(ImmutableHashSet<string> xs, Hashtable t) => xs.Contains("a") && t.Count > 0; // expect pure deterministic=pure
    public static int Counts(ImmutableHashSet<string> xs) => xs.Count(x => x.Length > 1); // expect pure deterministic=pure
    public static bool Compares(ImmutableHashSet<string> xs, ImmutableHashSet<string> ys) => xs.Union(ys).SetEquals(ys); // expect pure deterministic=pure
    public static object Sorts(ImmutableDictionary<string, int> d) => d.OrderBy(p => p.Key).ToList(); // expect pure no-nondeterministic
}

public static class Races
{
    public static object Adds(int[] xs) { var all = new List<int>(); Parallel.ForEach(xs, x => all.Add(x * x)); return all; } // expect pure nondeterministic
    public static int Sums(int n) { var sum = 0; Parallel.For(0, n, i => sum += i); return sum; } // expect pure nondeterministic
    public static int[] OneSlot(int n) { var r = new int[1]; Parallel.For(0, n, i => r[0] = i); return r; } // expect pure nondeterministic
    public static int[] Neighbour(int n) { var r = new int[n]; Parallel.For(1, n, i => r[i] = r[i - 1] + 1); return r; } // expect pure nondeterministic
    public static int[] Histogram(int[] xs) { var r = new int[9]; Parallel.ForEach(xs, x => r[x]++); return r; } // expect pure nondeterministic
    public static int[] Tickets(int n) { var next = 0; var r = new int[n]; Parallel.For(0, n, i => r[i] = Interlocked.Increment(ref next)); return r; } // expect pure nondeterministic
    public static int Both() { var n = 0; Parallel.Invoke(() => n = 1, () => n = 2); return n; } // expect pure nondeterministic
    static void Bump(Cell c) => c.N++;
    public static Cell ByHelper(int n) { var c = new Cell(); Parallel.For(0, n, _ => Bump(c)); return c; } // expect pure nondeterministic
    static void Repeat(bool fast, Action<int> body) { if (fast) Parallel.For(0, 9, i => body(i)); else body(0); }
    public static int Handed() { var n = 0; Repeat(true, i => n += i); return n; } // expect pure nondeterministic
    public static object Group(int n) { var all = new List<int>(); Parallel.For(0, n, all.Add); return all; } // expect pure nondeterministic
    public static object ForAll(int[] xs) { var all = new List<int>(); xs.AsParallel().ForAll(x => all.Add(x)); return all; } // expect pure nondeterministic
    public static object Unordered(int[] xs) => xs.AsParallel().Select(x => x * x).ToList(); // expect pure nondeterministic
    public static int Earliest(int[] xs) { foreach (var x in xs.AsParallel()) return x; return 0; } // expect pure nondeterministic
    public static int Tasks() { var n = 0; Task.WaitAll(Task.Run(() => n++), Task.Run(() => n++)); return n; } // expect pure nondeterministic
    public static int Factory() { var n = 0; var t = Task.Factory.StartNew(() => n++); n++; t.Wait(); return n; } // expect pure nondeterministic
    public static int Stale() { var n = 0; var t = Task.Run(() => n); n = 1; return t.Result; } // expect pure nondeterministic
    public static async Task<object> Overlapping(int[] xs) { var all = new List<int>(); await Task.WhenAll(xs.Select(async x => { await Task.Yield(); all.Add(x); })); return all; } // expect pure nondeterministic
    public static int Threads() { var n = 0; new Thread(() => n++).Start(); return n; } // expect impure nondeterministic

    public static int[] Slots(int[] xs) { var r = new int[xs.Length]; Parallel.For(0, r.Length, i => r[i] = xs[i] * r.Length); return r; } // expect pure deterministic=pure
    public static int[,] Rows(int n) { var r = new int[n, n]; Parallel.For(0, n, i => { for (var j = 0; j < n; j++) r[i, j] += j; }); return r; } // expect pure deterministic=pure
    public static void Locals(int[] xs) => Parallel.ForEach(xs, x => new List<int>().Add(x)); // expect pure deterministic=pure
    public static int Atomic(int[] xs) { var sum = 0; Parallel.ForEach(xs, x => Interlocked.Add(ref sum, x)); return sum; } // expect pure deterministic=pure
    public static int Apart() { int a = 0, b = 0; Parallel.Invoke(() => a = 1, () => b = 2); return a + b; } // expect pure deterministic=pure
    public static int Total(int[] xs) => xs.AsParallel().Where(x => x > 0).Sum(); // expect pure deterministic=pure
    public static object Ordered(int[] xs) => xs.AsParallel().AsOrdered().Select(x => x * x).ToList(); // expect pure deterministic=pure
    public static async Task<int> Awaited() { var n = 0; await Task.Run(() => n++).ConfigureAwait(false); return n; } // expect pure deterministic=pure
    public static Task<int[]> Results(int n) => Task.WhenAll(Task.Run(() => n + 1), Task.Run(() => n + 2)); // expect pure deterministic=pure
    public static int InTurn(List<int> xs) { var sum = 0; xs.ForEach(x => sum += x); return sum; } // expect pure deterministic=pure
}

public static class Overlaps
{
    static async Task Add(List<int> l) { await Task.Yield(); l.Add(1); }
    public static async Task<object> Named() { var l = new List<int>(); var a = Add(l); var b = Add(l); await Task.WhenAll(a, b); return l; } // expect pure nondeterministic
    public static object LoopVariable() { var ts = new List<Task<int>>(); for (var i = 0; i < 3; i++) ts.Add(Task.Run(() => i)); return ts; } // expect pure nondeterministic
    public static int SameVariable() { var n = 0; var a = Task.Run(() => n = 1); var b = Task.Run(() => n = 2); Task.WaitAll(a, b); return n; } // expect pure nondeterministic
    public static int OwnVariables() { int m = 0, n = 0; var a = Task.Run(() => m = 1); var b = Task.Run(() => n = 2); Task.WaitAll(a, b); return m + n; } // expect pure deterministic=pure
    public static async Task<object> OwnLists() { List<int> k = [], l = []; await Task.WhenAll(Add(k), Add(l)); return l; } // expect pure deterministic=pure
    public static async Task<object> InTurn() { var l = new List<int>(); await Add(l); await Add(l); return l; } // expect pure deterministic=pure
    public static object LoopElement(int[] xs) { var ts = new List<Task<int>>(); foreach (var x in xs) ts.Add(Task.Run(() => x)); return ts; } // expect pure deterministic=pure
    public static async Task<object> Together() { var l = new List<int>(); await Task.WhenAll(Add(l), Add(l)); return l; } // expect pure nondeterministic
    public static int ChangedMeanwhile() { var l = new List<int>(); var t = Task.Run(() => l.Count); l.Add(1); return t.Result; } // expect pure nondeterministic
    public static object LocalFunction(int[] xs) { var l = new List<int>(); void Body(int x) => l.Add(x); Parallel.ForEach(xs, Body); return l; } // expect pure nondeterministic
    public static object Asynchronous(int[] xs) { var l = new List<int>(); Parallel.ForEachAsync(xs, async (x, _) => l.Add(x)).Wait(); return l; } // expect pure nondeterministic
    public static object State() { var c = new Cell(); Task.WaitAll(Task.Factory.StartNew(o => ((Cell)o).N++, c), Task.Factory.StartNew(o => ((Cell)o).N++, c)); return c; } // expect pure nondeterministic
    public static object Selector(int[] xs) { var n = 0; return (from x in xs.AsParallel().AsOrdered() select n++).ToList(); } // expect pure nondeterministic
    public static object Loop() { var l = new List<int>(); var ts = new List<Task>(); for (var i = 0; i < 3; i++) ts.Add(Task.Run(() => l.Add(1))); Task.WaitAll(ts.ToArray()); return l; } // expect pure nondeterministic
    public static object Started() { var l = new List<int>(); var t = new Task(() => l.Add(1)); t.Start(); l.Add(2); t.Wait(); return l; } // expect pure nondeterministic
    public static object Elements(int n) { var r = new Cell[n]; Parallel.For(0, n, i => { r[i] = new Cell(); r[i].N = i; }); return r; } // expect pure deterministic=pure
    public static object Waited() { var n = 0; var t = Task.Run(() => n = 1); t.Wait(); return n; } // expect pure deterministic=pure
    public static object Updates(int n) { var r = new int[n]; Parallel.For(0, n, i => r[i]++); return r; } // expect pure deterministic=pure
}

public static class Copies
{
    public static object Enumerator(ImmutableHashSet<string> s) { var e = s.GetEnumerator(); e.MoveNext(); return e.Current; } // expect pure nondeterministic
    public static object ToArray(ImmutableHashSet<string> s) => s.ToImmutableArray(); // expect pure nondeterministic
    public static object AddRange(ImmutableHashSet<string> s) { var l = new List<string>(); l.AddRange(s); return l; } // expect pure nondeterministic
    public static object Tuples(ImmutableHashSet<(string, int)> s) => s.First(); // expect pure nondeterministic
    public static object Flattened(List<ImmutableHashSet<string>> s) => s.SelectMany(x => x).ToList(); // expect pure nondeterministic
    public static object CopyTo(ImmutableHashSet<string> s) { var a = new string[9]; ((ICollection<string>)s).CopyTo(a, 0); return a; } // expect pure nondeterministic
    public static object Untyped(Hashtable s) { IDictionary d = s; return d.Keys; } // expect pure nondeterministic
    public static object Enums(ImmutableHashSet<DayOfWeek> s) => s.First(); // expect pure deterministic=pure
    public static object Sorted(ImmutableSortedSet<int> s) => s.First(); // expect pure deterministic=pure
    public static object OwnKeys() { var d = new ConcurrentDictionary<string,int>(); d["a"] = 1; IDictionary<string,int> i = d; return i.Keys.First(); } // expect pure nondeterministic
    public static object GivenKeys(ConcurrentDictionary<string,int> d) { IDictionary<string,int> i = d; return i.Keys.First(); } // expect pure nondeterministic
}
