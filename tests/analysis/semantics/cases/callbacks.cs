// The library calls back into scanned code: comparers, hash codes, enumerators and overrides.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.IO;
using System.Linq;
using System.Text;
namespace Callbacks;

public static class Log { public static int Hits; public static int Hit() => ++Hits; }
public class Key { public override int GetHashCode() => Log.Hit(); public override bool Equals(object o) => Log.Hit() > 0; }
public class Typed : IEquatable<Typed> { public bool Equals(Typed o) => Log.Hit() > 0; }
public class Rank : IComparable<Rank> { public int CompareTo(Rank o) => Log.Hit(); }
public class Shown { public override string ToString() { Log.Hit(); return ""; } }
public class Formatted : IFormattable { public string ToString(string f, IFormatProvider p) { Log.Hit(); return ""; } }
public class Order : IComparer<int> { public int Compare(int a, int b) => Log.Hit(); }
public class Sameness : EqualityComparer<long> { public override bool Equals(long a, long b) => Log.Hit() > 0; public override int GetHashCode(long a) => 0; }
public class Feed : IEnumerable<byte> { public IEnumerator<byte> GetEnumerator() { Log.Hit(); yield break; } IEnumerator IEnumerable.GetEnumerator() => GetEnumerator(); }
public class Watched : Collection<short> { protected override void InsertItem(int i, short x) { Log.Hit(); base.InsertItem(i, x); } }
public class ByName : KeyedCollection<int, string> { protected override int GetKeyForItem(string s) => Log.Hit(); }
public class Tap : TextWriter { public override Encoding Encoding => Encoding.UTF8; public override void Write(char c) => Log.Hit(); }
public class Spy : MemoryStream { public override void Write(byte[] b, int i, int n) => Log.Hit(); }
public class Chatty : Exception { public override string Message { get { Log.Hit(); return ""; } } }
public class Dice : Random { protected override double Sample() => Log.Hit(); }
public class Ints : List<int> { public void Twice(int x) { Add(x); Add(x); } } // expect impure writes-this
public record Wrapped(Key Key, Shown Shown);
public struct Plain { public Key Key; }

public static class Calls
{
    public static object InSet(Key k) => new HashSet<Key> { k }; // expect impure writes-static
    public static bool LookedUp(Dictionary<Key, int> d, Key k) => d.ContainsKey(k); // expect impure writes-static
    public static bool AsValue(Dictionary<int, Key> d) => d.ContainsKey(1); // expect pure
    public static bool Contains(List<Typed> xs, Typed x) => xs.Contains(x); // expect impure writes-static
    public static int IndexOf(Key[] xs, Key x) => Array.IndexOf(xs, x); // expect impure writes-static
    public static int Distinct(Key[] xs) => xs.Distinct().Count(); // expect impure writes-static
    public static int Grouped(int[] xs) => xs.GroupBy(_ => new Key()).Count(); // expect impure writes-static
    public static object Keyed(Key[] xs) => xs.ToDictionary(x => x); // expect impure writes-static
    public static bool Sequences(Key[] a, List<Key> b) => b.SequenceEqual(a); // expect impure writes-static
    public static object Joined(Key[] a) => from x in a join y in a on x equals y select 1; // expect impure writes-static
    public static int OnlyFiltered(Key[] xs) => xs.Where(x => x != null).Count(); // expect pure
    public static object Ordered(Rank[] xs) => xs.OrderBy(x => x).ToList(); // expect impure writes-static
    public static Rank Max(Rank[] xs) => xs.Max(); // expect impure writes-static
    public static void SortedCopy(Rank[] xs) => xs.ToList().Sort(); // expect impure writes-static
    public static object InSortedSet(Rank r) => new SortedSet<Rank> { r, r }; // expect impure writes-static
    public static void Prioritised(Rank r) { var q = new PriorityQueue<int, Rank>(); q.Enqueue(1, r); q.Enqueue(2, r); } // expect impure writes-static
    public static object WithComparer(int[] xs) => xs.OrderBy(x => x, new Order()).ToList(); // expect impure writes-static
    public static void StoredComparer() { var s = new SortedSet<int>(new Order()); s.Add(1); s.Add(2); } // expect impure writes-static
    public static void StoredEquality() { var d = new Dictionary<long, int>(new Sameness()); d[1] = 1; d[2] = 2; } // expect impure writes-static
    static readonly HashSet<long> known = new(new Sameness()) { 1 };
    public static int CreatedComparer() => Comparer<int>.Create((a, b) => Log.Hit()).Compare(1, 2); // expect impure writes-static
    public static bool InTuple(Key k) => (k, 1).Equals((k, 2)); // expect impure writes-static
    public static bool InRecord(Wrapped a, Wrapped b) => a == b; // expect impure writes-static
    public static string RecordText(Wrapped a) => a.ToString(); // expect impure writes-static
    public static string Format(Shown s) => string.Format("{0}", s); // expect impure writes-static
    public static string FormatMany(Shown s) => string.Format("{0}{1}{2}{3}", 1, 2, 3, s); // expect impure writes-static
    public static string Join(List<Shown> s) => string.Join(",", s); // expect impure writes-static
    public static string Appended(Shown s) => new StringBuilder().Append(s).ToString(); // expect impure writes-static
    public static string AppendedHole(Shown s) => new StringBuilder().Append($"{s}").ToString(); // expect impure writes-static
    public static string Converted(Shown s) => Convert.ToString(s); // expect impure writes-static
    public static string Formattable(Formatted f) => $"{f:x}"; // expect impure writes-static
    public static string Invariant(Shown s) => FormattableString.Invariant($"{s}"); // expect impure writes-static
    public static string TupleText(Shown s) => (s, 1).ToString(); // expect impure writes-static
    public static int Counted(Feed f) => f.Count(); // expect impure writes-static
    public static object Copied(Feed f) => new List<byte>(f); // expect impure writes-static
    public static byte[] Spread(Feed f) => [.. f]; // expect impure writes-static
    public static object Flattened(Feed[] fs) => fs.SelectMany(f => f).ToList(); // expect impure writes-static
    public static void Inserted() => new Watched().Add(1); // expect impure writes-static
    public static void KeyForItem() => new ByName().Add("a"); // expect impure writes-static
    public static void Written() => new Tap().WriteLine("a"); // expect impure writes-static
    public static void CopiedTo() => new MemoryStream(new byte[1]).CopyTo(new Spy()); // expect impure writes-static
    public static void ThroughWriter() => new BinaryWriter(new Spy()).Write(new byte[1]); // expect impure writes-static
    public static string Described() => new Chatty().ToString(); // expect impure writes-static
    public static double Rolled() => new Dice().NextDouble(); // expect impure writes-static
    public static int FreshSubclass() { var xs = new Ints(); xs.Twice(1); return xs.Count; } // expect pure
}

public class Postponed
{
    readonly FormattableString loud = $"{new Shown()}";
    readonly FormattableString quiet = $"{1} {"a"}";
    FormattableString assigned;
    public void Keep(Shown s) { assigned = $"{s}"; }
    public string Later() => loud.ToString(); // expect impure writes-static
    public string Assigned() => assigned.ToString(null); // expect impure writes-static
    public string Invariant() => FormattableString.Invariant(loud); // expect impure writes-static
    public string Hole() => $"{loud}"; // expect impure writes-static
    public string Quiet() => quiet.ToString(); // expect pure
}
