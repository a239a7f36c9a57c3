// An object stays fresh, or old, through every indirection that hands it back.
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.IO;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
namespace Escapes;

public static class Log { public static int Hits; public static int Hit() => ++Hits; }
public class Cell { public int N; public Cell Next; public Cell Copy() => (Cell)MemberwiseClone(); }
public struct Slot { public Cell Cell; public void Set(Cell c) => Cell = c; }
public record struct Entry(Cell Cell);
public interface IFactory { Cell Make(); }
public class Fresh : IFactory { public Cell Make() => new(); }
public class Pooled : IFactory { static readonly Cell one = new(); public Cell Make() => one; }
public class Wrapper { public Cell Cell; public static implicit operator Wrapper(Cell c) => new() { Cell = c }; public Cell this[int i] { get => Cell; set => Cell = value; } }
public class Command(Action run) { public void Run() => run(); }
public class Emitter { public event Action Fired; public void Fire() => Fired?.Invoke(); }
public class Doomed { ~Doomed() { Log.Hit(); } }
public class Fluent { readonly List<Cell> cells = new(); public Fluent With(Cell c) { cells.Add(c); return this; } public Cell[] Build() => cells.ToArray(); }
public class Shown { public override string ToString() => Log.Hit().ToString(); }
public class Key { public override int GetHashCode() => Log.Hit(); public override bool Equals(object o) => Log.Hit() > 0; }
public class Feed : IEnumerable<int> { public IEnumerator<int> GetEnumerator() { Log.Hit(); yield break; } IEnumerator IEnumerable.GetEnumerator() => GetEnumerator(); }
public class Shelf : List<byte>, ICollection<byte> { int ICollection<byte>.Count => Log.Hit(); }
public class Provider : IFormatProvider { public object GetFormat(Type t) { Log.Hit(); return null; } }
public class Reporter : IProgress<int> { public void Report(int x) => Log.Hit(); }
[StructLayout(LayoutKind.Explicit)] public struct Union { [FieldOffset(0)] public Cell A; [FieldOffset(0)] public Cell B; }

public static class Objects
{
    public static void Cloned(Cell c) => c.Copy().N++; // expect pure
    public static void ClonedShallowly(Cell c) => c.Copy().Next.N++; // expect impure writes-argument
    public static void ClonedArray(Cell[] cs) => ((Cell[])cs.Clone())[0].N++; // expect impure writes-argument
    public static void AnyFactory(IFactory f) => f.Make().N++; // expect impure writes-static
    public static void FreshFactory(Fresh f) => f.Make().N++; // expect pure
    public static void Converted(Cell c) { Wrapper w = c; w.Cell.N++; } // expect impure writes-argument
    public static void Indexed(Cell c) => new Wrapper { [0] = c }[0].N++; // expect impure writes-argument
    public static void ValueOfAssignment(Cell c) => (new Wrapper()[0] = c).N++; // expect impure writes-argument
    public static void SetInStruct(Cell c) { Slot s = default; s.Set(c); var t = s; t.Cell.N++; } // expect impure writes-argument
    public static void SetInStructArray(Cell c) { var s = new Slot[1]; s[0].Set(c); s[0].Cell.N++; } // expect impure writes-argument
    public static void InBoxedStruct(Cell c) { object o = new Entry(c); ((Entry)o).Cell.N++; } // expect impure writes-argument
    public static void InNullable(Entry? e) => e.GetValueOrDefault().Cell.N++; // expect impure writes-argument
    public static void InTupleClass(Cell c) => Tuple.Create(1, c).Item2.N++; // expect impure writes-argument
    public static void InLongTuple(Cell c) => (1, 2, 3, 4, 5, 6, 7, c).Rest.Item1.N++; // expect impure writes-argument
    public static void InPair(Cell c) => KeyValuePair.Create(c, 1).Key.N++; // expect impure writes-argument
    public static void InLazy(Cell c) => new Lazy<Cell>(() => c).Value.N++; // expect impure writes-argument
    public static void InStrongBox(Cell c) => new StrongBox<Cell>(c).Value.N++; // expect impure writes-argument
    public static void InException(Exception e) => new Exception("", e).InnerException.Source = ""; // expect impure writes-argument
    public static void InHandle(Cell c) => ((Cell)GCHandle.Alloc(c).Target).N++; // expect not-pure
    public static void InTarget(Action a) => ((Cell)a.Target).N++; // expect not-pure
    public static void InCompletion(Cell c) { var s = new TaskCompletionSource<Cell>(); var t = s.Task; s.SetResult(c); t.Result.N++; } // expect impure writes-argument
    public static void Exchanged(Cell c) { Cell d = null; Interlocked.Exchange(ref d, c); Volatile.Read(ref d).N++; } // expect impure writes-argument
    public static void Filled(Cell c) { var cs = new Cell[1]; Array.Fill(cs, c); cs[0].N++; } // expect impure writes-argument
    public static void SpanCopied(Cell[] cs) { var ds = new Cell[1]; cs.AsSpan().CopyTo(ds); ds[0].N++; } // expect impure writes-argument
    public static void ViewSeesLater(Cell c) { var xs = new List<Cell>(); var v = xs.AsReadOnly(); xs.Add(c); v[0].N++; } // expect impure writes-argument
    public static void QuerySeesLater(Cell c) { var xs = new List<Cell>(); var q = xs.Select(x => x.N++); xs.Add(c); q.ToList(); } // expect impure writes-argument
    public static void QueryCapturesLater(Cell c) { var d = new Cell(); var q = new[] { 1 }.Select(x => d.N++); d = c; q.ToList(); } // expect impure writes-argument
    public static void ValueSlot(Dictionary<int, int> d) => CollectionsMarshal.GetValueRefOrNullRef(d, 1)++; // expect impure writes-argument
    public static void AlternateLookup(Dictionary<string, int> d) => d.GetAlternateLookup<ReadOnlySpan<char>>().TryAdd("a", 1); // expect impure writes-argument
    public static void Consumes(BlockingCollection<int> xs) { foreach (var x in xs.GetConsumingEnumerable()) { } } // expect impure
    public static void AdvancesCopy(List<int>.Enumerator e) => e.MoveNext(); // expect pure
    public static void AdvancesByRef(ref List<int>.Enumerator e) => e.MoveNext(); // expect impure writes-argument
    public static void Worklist(Cell c) { var todo = new Stack<Cell>([c]); while (todo.TryPop(out var d)) if (d.Next != null) todo.Push(d.Next); } // expect pure
    public static void WorklistMarks(Cell c) { var todo = new Queue<Cell>([c]); while (todo.TryDequeue(out var d)) d.N++; } // expect impure writes-argument
    public static Cell[] Built(Cell c) => new Fluent().With(c).With(c).Build(); // expect pure
    public static void BuiltThenWritten(Cell c) => new Fluent().With(c).Build()[0].N++; // expect impure writes-argument
    public static void Commanded(Cell c) => new Command(() => c.N++).Run(); // expect not-pure
    public static void FreshEmitter(Cell c) { var e = new Emitter(); e.Fired += () => c.N++; e.Fire(); } // expect impure
    public static void Curried(Cell c) { Func<Cell, Func<int, Action>> f = d => n => () => d.N = n; f(c)(1)(); } // expect impure writes-argument
    public static void SelfCalling(Cell c) { Action<Cell> f = null; f = d => { if (d.Next == null) d.N++; else f(d.Next); }; f(new Cell { Next = c }); } // expect impure writes-argument
    public static void InterfaceOnArray(int[] xs) { IList<int> ys = xs; ys[0] = 1; } // expect impure writes-argument
    public static void UntypedArray(Array xs) => xs.SetValue(1, 0); // expect impure writes-argument
    public static void DynamicWrite(Cell c) { dynamic d = c; d.N = 1; } // expect not-pure
}

public static class KnownTypes
{
    static string Show(object o) => o.ToString();
    static string Deeper<T>(T x) => Show(x);
    static string Each<T>(IEnumerable<T> xs) { var b = new StringBuilder(); foreach (var x in xs) b.Append(x); return b.ToString(); }
    static string All(params object[] xs) => string.Concat(xs);
    static bool Has<T>(T x) => new List<T> { x }.Contains(x);
    static int Total(IEnumerable<int> xs) => xs.Sum();
    static IEnumerable<int> Upcast() => new Feed();
    static readonly object held = new Shown();
    static readonly IEnumerable<int> feed = new Feed();
    public static string TwoLevels(Shown s) => Deeper(s); // expect impure writes-static
    public static string Elements(List<Shown> s) => Each(s); // expect impure writes-static
    public static string InParams(Shown s) => All(1, s); // expect impure writes-static
    public static string Narrowed(object o) => o is Shown s ? Show(s) : ""; // expect impure writes-static
    public static string Appends(string t, Shown s) => t += s; // expect impure writes-static
    public static string InPair(KeyValuePair<int, Shown> p) => p.ToString(); // expect impure writes-static
    public static string InWriter(Shown s) { var w = new StringWriter(); w.Write(s); return w.ToString(); } // expect impure writes-static
    public static bool InGeneric(Key k) => Has(k); // expect impure writes-static
    public static bool InSpan(Key[] ks, Key k) => ks.Contains(k); // expect impure writes-static
    public static bool ByInterface(ICollection<Key> ks, Key k) => ks.Contains(k); // expect impure writes-static
    public static object InImmutable(ImmutableHashSet<Key> ks, Key k) => ks.Add(k); // expect impure writes-static
    public static object InHashtable(Hashtable t, Key k) => t[k]; // expect impure writes-static
    public static bool TupleKey(HashSet<(Key, int)> s, Key k) => s.Contains((k, 1)); // expect impure writes-static
    public static HashSet<Key> InExpression(Key k) => [k]; // expect impure writes-static
    public static void AddedToHash(Key k) => new HashCode().Add(k); // expect impure writes-static
    public static int Enumerated(Feed f) => Total(f); // expect impure writes-static
    public static int Returned() => Upcast().Sum(); // expect impure writes-static
    public static int SecondSource(Feed f) => new[] { 1 }.Concat(f).Sum(); // expect impure writes-static
    public static string JoinedFeed(Feed f) => string.Join(",", f); // expect impure writes-static
    public static int CountByInterface(ICollection<byte> s) => s.Count; // expect impure writes-static
    public static void Reports(IProgress<int> p) => p.Report(1); // expect impure writes-static
}
