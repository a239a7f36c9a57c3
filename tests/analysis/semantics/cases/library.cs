// The everyday library: what each call changes, what it shares, and what it depends on.
using System;
using System.Buffers;
using System.Buffers.Binary;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Collections.ObjectModel;
using System.Diagnostics;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Security.Cryptography;
using System.Text;
using System.Text.Json;
using System.Text.RegularExpressions;
using System.Threading;
using System.Xml;
using System.Xml.Linq;
namespace Library;

public class Cell { public int N; }
public class Loud { public int Size => Console.Read(); }

public static class Collections
{
    public static void Reversed(List<int> xs) => xs.Reverse(); // expect impure writes-argument
    public static object ReversedLazily(IList<int> xs) => xs.Reverse(); // expect pure
    public static void Capacity(List<int> xs) => xs.Capacity = 9; // expect impure writes-argument
    public static void IntoArgument(int[] xs) => new List<int> { 1 }.CopyTo(xs); // expect impure writes-argument
    public static void RangeIsACopy(List<int> xs) => xs.GetRange(0, 1).Clear(); // expect pure
    public static void RangeShares(List<Cell> xs) => xs.GetRange(0, 1)[0].N++; // expect impure writes-argument
    public static void AddedRange(Cell[] xs) { var ys = new List<Cell>(); ys.AddRange(xs); ys[0].N++; } // expect impure writes-argument
    public static void CopiedElements(Cell[] xs) { var ys = new Cell[1]; Array.Copy(xs, ys, 1); ys[0].N++; } // expect impure writes-argument
    public static void Resized(int[] xs) { Array.Resize(ref xs, 9); } // expect pure
    public static void ResizedToSameSize(int[] xs) { Array.Resize(ref xs, xs.Length); xs[0] = 1; } // expect impure writes-argument
    public static void SortsItems(int[] xs) => Array.Sort(new int[1], xs); // expect impure writes-argument
    public static void Wrapper(List<int> xs) => new Collection<int>(xs).Add(1); // expect impure writes-argument
    public static void ObservableCopies(List<int> xs) => new ObservableCollection<int>(xs).Add(1); // expect pure
    public static void View(SortedSet<int> xs) => xs.GetViewBetween(1, 2).Clear(); // expect impure writes-argument
    public static void Adapter(IList xs) => ArrayList.Adapter(xs).Clear(); // expect not-pure
    public static void Blocking(ConcurrentQueue<int> q) => new BlockingCollection<int>(q).Add(1); // expect not-pure
    public static void LinkedNode(LinkedList<int> xs) => xs.First.Value = 1; // expect impure writes-argument
    public static void AdoptsNode(LinkedListNode<int> n) => new LinkedList<int>().AddLast(n); // expect impure writes-argument
    public static void Values(Dictionary<int, Cell> d) => d.Values.First().N++; // expect impure writes-argument
    public static void InKeys(Cell c) => new Dictionary<Cell, int> { [c] = 1 }.Keys.First().N++; // expect impure writes-argument
    public static void Multimap(int[] xs) { var d = new Dictionary<int, List<int>>(); foreach (var x in xs) { if (!d.TryGetValue(x, out var l)) d[x] = l = new(); l.Add(x); } } // expect pure
    public static void GroupsOld(Cell[] xs) { var d = new Dictionary<int, List<Cell>>(); foreach (var x in xs) { if (!d.TryGetValue(x.N, out var l)) d[x.N] = l = new(); l.Add(x); } } // expect pure
    public static void KeyedByOld(Cell c) { var d = new Dictionary<Cell, List<int>> { [c] = new() }; d[c].Add(1); } // expect pure
    public static void ExtensionAdds(IDictionary<int, int> d) => d.TryAdd(1, 1); // expect impure writes-argument
    public static void Union(HashSet<int> xs) => new HashSet<int>().UnionWith(xs); // expect pure
    public static void Bits(BitArray b) => b.Not(); // expect impure writes-argument
    public static void ImmutableShares(ImmutableArray<Cell> xs) => xs.Add(null)[0].N++; // expect impure writes-argument
    public static object Builder(ImmutableList<int> xs) { var b = xs.ToBuilder(); b.Add(1); return b.ToImmutable(); } // expect pure
    public static object Moves(ImmutableArray<int>.Builder b) => b.MoveToImmutable(); // expect impure writes-argument
    public static void Weakly(Cell c) { if (new WeakReference<Cell>(c).TryGetTarget(out var d)) d.N++; } // expect impure writes-argument
    public static void Returned(byte[] b) => ArrayPool<byte>.Shared.Return(b, true); // expect not-pure
}

public static class Texts
{
    static readonly Regex word = new(@"\w+");
    public static void Truncates(StringBuilder b) => b.Length = 0; // expect impure writes-argument
    public static string Reads(StringBuilder b) => new StringBuilder().Append(b).ToString(); // expect pure
    public static void Interpolates(StringBuilder b, int n) => b.Append($"{n}"); // expect impure writes-argument
    public static void WriterOverBuilder(StringBuilder b) => new StringWriter(b).Write("a"); // expect impure
    public static string OwnWriter() { using var w = new StringWriter(); w.Write("a"); return w.ToString(); } // expect pure no-io
    public static string OwnReader(string s) => new StringReader(s).ReadLine(); // expect pure no-io
    public static byte[] OwnStream() { using var m = new MemoryStream(); using var w = new BinaryWriter(m); w.Write(1); return m.ToArray(); } // expect pure no-io
    public static void WritesBuffer(byte[] b) => new MemoryStream(b).WriteByte(1); // expect impure writes-argument
    public static void FillsBuffer(byte[] b) => new MemoryStream(new byte[1]).Read(b, 0, 1); // expect impure writes-argument
    public static string ReadsGiven(Stream s) => new StreamReader(s).ReadToEnd(); // expect impure
    public static object OpensFile(string p) => new StreamReader(p); // expect impure io
    public static void ToConsole() { TextWriter w = Console.Out; w.Write("a"); } // expect impure io
    public static byte[] Encodes(string s) => Encoding.UTF8.GetBytes(s); // expect pure level=pure
    public static int EncodesInto(string s, byte[] b) => Encoding.UTF8.GetBytes(s, 0, 1, b, 0); // expect impure writes-argument
    public static bool FormatsInto(Span<char> s) => 1.TryFormat(s, out _); // expect impure writes-argument
    public static bool WritesInto(Span<char> s) => s.TryWrite($"{1}", out _); // expect impure writes-argument
    public static void Primitive(byte[] b) => BinaryPrimitives.WriteInt32BigEndian(b, 1); // expect impure writes-argument
    public static string Created(int n) => string.Create(n, 'x', (s, c) => s.Fill(c)); // expect pure
    public static string CreatedWithState(Cell c) => string.Create(1, c, (s, d) => d.N++); // expect impure writes-argument
    public static string Matched(string s) => word.Match(s).Groups[0].Value; // expect pure deterministic=pure
    public static string Evaluated(string s, Cell c) => word.Replace(s, m => $"{c.N++}"); // expect impure writes-argument
    public static byte[] Hashed(byte[] b) { using var h = SHA256.Create(); return h.ComputeHash(b); } // expect pure
    public static object BuildsXml(string s) { var e = new XElement("a", new XAttribute("b", s)); e.Add(new XElement("c")); return e; } // expect pure
    public static object AdoptsXml(XElement e) => new XElement("a", e); // expect impure writes-argument
    public static void EditsXml(XElement e) => e.Elements().First().Value = "x"; // expect impure writes-argument
    public static string ReadsXml(XElement e) => (string)e.Attribute("a"); // expect pure
    public static object LoadsXml(string p) => XDocument.Load(p); // expect impure io
    public static void WritesXml(StringBuilder b) => XmlWriter.Create(b).WriteElementString("a", "b"); // expect impure
    public static string Serialises(Loud l) => JsonSerializer.Serialize(l); // expect not-pure
}

public static class Ambient
{
    public static double Parses(string s) => double.Parse(s); // expect pure reads-culture deterministic=impure
    public static string Invariantly(double d) => d.ToString(CultureInfo.InvariantCulture); // expect pure no-reads-culture
    public static string NullProvider(double d) => d.ToString("F", null); // expect pure reads-culture
    public static string Currently(double d) => d.ToString(CultureInfo.CurrentCulture); // expect pure reads-culture
    public static string InvariantHole(double d) => string.Create(CultureInfo.InvariantCulture, $"{d}"); // expect pure no-reads-culture
    public static string InvariantFormat(double d) => string.Format(CultureInfo.InvariantCulture, "{0}", d); // expect pure no-reads-culture
    public static string Formats(double d) => string.Format("{0}", d); // expect pure reads-culture
    public static string Concatenates(double d) => "a" + d; // expect pure reads-culture
    public static string OnlyText(string s, char c) => $"{s}{c}"; // expect pure level=pure
    public static bool Prefix(string s) => s.StartsWith("a"); // expect pure reads-culture
    public static bool OrdinalPrefix(string s) => s.StartsWith("a", StringComparison.Ordinal); // expect pure level=pure
    public static bool CulturePrefix(string s) => s.Equals("a", StringComparison.CurrentCulture); // expect pure reads-culture
    public static object SortsText(string[] xs) => xs.OrderBy(x => x).ToList(); // expect pure reads-culture
    public static object SortsOrdinally(string[] xs) => xs.OrderBy(x => x, StringComparer.Ordinal).ToList(); // expect pure no-reads-culture
    public static bool LooksUpText(HashSet<string> xs) => xs.Contains("a"); // expect pure deterministic=pure
    public static void SetsCulture() => Thread.CurrentThread.CurrentCulture = CultureInfo.InvariantCulture; // expect impure
    public static void EditsCulture() => CultureInfo.CurrentCulture.NumberFormat.NegativeSign = "~"; // expect impure
    public static int Seeded() => new Random(1).Next(); // expect pure nondeterministic
    public static int SharedRandom() => Random.Shared.Next(); // expect pure nondeterministic
    public static void Shuffles(int[] xs) => Random.Shared.Shuffle(xs); // expect impure writes-argument
    public static long Elapsed() => Stopwatch.StartNew().ElapsedTicks; // expect pure nondeterministic
    public static int ThreadId() => Environment.CurrentManagedThreadId; // expect pure nondeterministic
    public static DateTime Local(DateTime d) => d.ToLocalTime(); // expect pure nondeterministic
    public static int Combined(int a) => HashCode.Combine(a, 1); // expect pure nondeterministic
    public static int Identity(Cell c) => c.GetHashCode(); // expect pure nondeterministic
    public static int OfNumber(int n) => n.GetHashCode(); // expect pure level=pure
    public static string FullPath(string p) => Path.GetFullPath(p); // expect pure deterministic=impure
    public static string TempFile() => Path.GetTempFileName(); // expect impure io
    public static void SetsVariable() => Environment.SetEnvironmentVariable("a", "b"); // expect impure
    public static void Exits() => Environment.Exit(1); // expect impure
    public static void Debugs() => Debug.WriteLine("a"); // expect impure logs no-io
    public static void Asserts(Cell c) => Debug.Assert(c.N++ > 0); // expect impure writes-argument no-logs
    [Conditional("NEVER")] static void Check(Cell c) => c.N++;
    public static void Checks(Cell c) => Check(c); // expect impure writes-argument
    public static void Waits(SemaphoreSlim s) => s.Wait(); // expect impure
    public static BigInteger Big(BigInteger n) => BigInteger.Pow(n, 2) + 1; // expect pure level=pure
    public static string Metadata(object o) => o.GetType().GetProperties()[0].Name; // expect pure
    public static object Reflects(object o) => o.GetType().GetProperties()[0].GetValue(o); // expect unknown
    public static int Dynamic(dynamic d) => d + 1; // expect unknown
    public static int DynamicConversion(dynamic d) => d; // expect unknown
    public static object DynamicHeld(dynamic d) => d; // expect pure
}
