// Iterators, queries, awaits and disposal run code that the source does not name.
using System;
using System.Collections;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading;
using System.Threading.Tasks;
namespace Sequences;

public static class Log { public static int Hits; public static int Hit() => ++Hits; }
public class Cell { public int N; public List<Cell> Children = new(); }
public class Draining { public int Left; public Draining GetEnumerator() => this; public int Current => 0; public bool MoveNext() => Left-- > 0; }
public class Walked { public int Size; public Walker GetEnumerator() => new() { Of = this }; public struct Walker { public Walked Of; int at; public int Current => at; public bool MoveNext() => at++ < Of.Size; } }
public class Closing { public Closer GetEnumerator() => new(); public class Closer : IDisposable { public int Current => 0; public bool MoveNext() => false; public void Dispose() => Log.Hit(); } }
public class Awaited : INotifyCompletion { public Awaited GetAwaiter() => this; public bool IsCompleted => true; public void GetResult() => Log.Hit(); public void OnCompleted(Action a) { } }
public class Lease : IAsyncDisposable { public ValueTask DisposeAsync() { Log.Hit(); return default; } }
public ref struct Scope(Cell c) { public void Dispose() => c.N++; }
public sealed class Harmless : IDisposable { bool done; public void Dispose() => done = true; }

public static class Uses
{
    public static void Drains(Draining d) { foreach (var x in d) { } } // expect impure writes-argument
    public static void Walks(Walked w) { foreach (var x in w) { } } // expect pure
    public static void Closes(Closing c) { foreach (var x in c) { } } // expect impure writes-static
    public static bool ByHand(IEnumerable<int> xs) { using var e = xs.GetEnumerator(); return e.MoveNext(); } // expect pure
    public static void Untyped(IEnumerable xs) { foreach (Cell c in xs) c.N++; } // expect impure writes-argument
    static IEnumerable<Cell> All(Cell c) { yield return c; foreach (var d in c.Children) foreach (var e in All(d)) yield return e; }
    public static int Counts(Cell c) => All(c).Count(); // expect pure
    public static void Yielded(Cell c) { foreach (var d in All(c)) d.N++; } // expect impure writes-argument
    static IEnumerable<Cell> Made() { yield return new Cell(); }
    public static void YieldedFresh() { foreach (var d in Made()) d.N++; } // expect pure
    public static void Projected(int[] xs) { foreach (var c in xs.Select(x => new Cell())) c.N++; } // expect pure
    public static void ProjectedOld(int[] xs, Cell c) { foreach (var d in xs.Select(x => c)) d.N++; } // expect impure writes-argument
    public static void Grouped(Cell[] cs) { foreach (var g in cs.GroupBy(c => c.N)) g.First().N++; } // expect impure writes-argument
    public static void GroupKey(Cell[] cs) => cs.GroupBy(c => c).First().Key.N++; // expect impure writes-argument
    public static void Zipped(Cell[] cs) => new[] { 1 }.Zip(cs).First().Second.N++; // expect impure writes-argument
    public static void Chunked(Cell[] cs) => cs.Chunk(2).First()[0].N++; // expect impure writes-argument
    public static void Fallback(Cell c) => new List<Cell>().FirstOrDefault(c).N++; // expect impure writes-argument
    public static void Repeated(Cell c) => Enumerable.Repeat(c, 2).Last().N++; // expect impure writes-argument
    public static void Concatenated(Cell[] cs) => new List<Cell>().Concat(cs).First().N++; // expect impure writes-argument
    public static void SameObject(List<int> xs) => ((List<int>)xs.AsEnumerable()).Clear(); // expect impure writes-argument
    public static void CastIsSameObject(List<int> xs) => ((List<int>)xs.Cast<int>()).Clear(); // expect impure writes-argument
    public static void Let(Cell[] cs) { foreach (var d in from c in cs let k = c.Children from e in k select e) d.N++; } // expect impure writes-argument
    public static object FoldsIntoFresh(int[] xs) => xs.Aggregate(new List<int>(), (a, x) => { a.Add(x); return a; }); // expect pure
    public static object FoldsIntoOld(Cell[] cs) => cs.Aggregate((a, c) => { a.N += c.N; return a; }); // expect impure writes-argument
    public static object SeenSet(int[] xs) { var seen = new HashSet<int>(); return xs.Where(seen.Add).ToList(); } // expect pure
    public static object GivenSet(int[] xs, HashSet<int> seen) => xs.Where(seen.Add).ToList(); // expect impure writes-argument
    public static object Shuffled(int[] xs) => xs.OrderBy(_ => Guid.NewGuid()).ToList(); // expect pure nondeterministic
    public static async Task Awaits(Awaited a) => await a; // expect impure writes-static
    public static async Task AwaitUsing() { await using var l = new Lease(); } // expect impure writes-static
    static async Task<Cell> Later(Cell c) { await Task.Yield(); return c; }
    public static async Task AwaitedResult(Cell c) => (await Later(c).ConfigureAwait(false)).N++; // expect impure writes-argument
    public static void BlockedResult(Cell c) => Later(c).GetAwaiter().GetResult().N++; // expect impure writes-argument
    public static async Task AllResults(Cell c) => (await Task.WhenAll(Later(c), Later(c)))[0].N++; // expect impure writes-argument
    public static async Task FreshResult() => (await Later(new Cell())).N++; // expect pure
    static async IAsyncEnumerable<Cell> Stream(Cell c) { yield return await Later(c); }
    public static async Task AwaitForeach(Cell c) { await foreach (var d in Stream(c)) d.N++; } // expect impure writes-argument
    public static Task Run(Cell c) => Task.Run(() => c.N++); // expect impure writes-argument
    public static Task Continued(Cell c) => Later(c).ContinueWith(t => t.Result.N++); // expect impure writes-argument
    public static Task WithState(Cell c) => Task.Factory.StartNew(o => ((Cell)o).N++, c); // expect impure writes-argument
    public static void Started(Cell c) => new Task(() => c.N++).Start(); // expect not-pure
    public static void Threaded(Cell c) => new Thread(() => c.N++).Start(); // expect not-pure
    public static void Queued(Cell c) => ThreadPool.QueueUserWorkItem(_ => c.N++); // expect not-pure
    public static object Timed(Cell c) => new Timer(_ => c.N++, null, 0, 1); // expect not-pure
    public static void Registered(CancellationToken t) => t.Register(() => Log.Hit()); // expect not-pure
    public static void Completes(TaskCompletionSource<int> s) => s.SetResult(1); // expect impure writes-argument
    public static void Cancels(CancellationTokenSource s) => s.Cancel(); // expect impure
    public static void Checks(CancellationToken t) => t.ThrowIfCancellationRequested(); // expect pure throws
    public static int[] ParallelFresh(int n) { var r = new int[n]; Parallel.For(0, n, i => r[i] = i); return r; } // expect pure
    public static void ParallelOld(Cell[] cs) => Parallel.ForEach(cs, c => c.N++); // expect impure writes-argument
    public static void ParallelInvoke() => Parallel.Invoke(() => { }, () => Log.Hit()); // expect impure writes-static
    public static void ParallelQuery(Cell[] cs) => cs.AsParallel().ForAll(c => c.N++); // expect impure writes-argument
    public static void Scoped(Cell c) { using (new Scope(c)) { } } // expect impure writes-argument
    public static void DisposesOwn() { using var h = new Harmless(); } // expect pure
    public static void DisposesGiven(Stream s) { using (s) { } } // expect impure io
    public static void DisposesWrapped(Stream s) { using var r = new BinaryReader(s); } // expect impure
}
