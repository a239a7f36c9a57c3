// Ordinary application code, where a needless impure or unknown would cost the most.
using System;
using System.Collections;
using System.Collections.Frozen;
using System.Collections.Generic;
using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Net;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading.Tasks;
namespace Everyday;

public enum Status { Open, Paid }
public record Line(string Sku, int Count, decimal Price);
public class Order { public required string Id { get; init; } public List<Line> Lines { get; } = []; public Status Status { get; set; } }
public readonly record struct Result<T>(T Value, string Error)
{
    public Result<U> Map<U>(Func<T, U> f) => Error is null ? new(f(Value), null) : new(default, Error); // expect conditional conditions=f
    public static implicit operator Result<T>(T value) => new(value, null); // expect pure
}
public abstract record Expr;
public record Number(int Value) : Expr;
public record Plus(Expr Left, Expr Right) : Expr;
public interface IVisitor<T> { T Leaf(int n); T Pair(Tree a, Tree b); }
public class Tree { public int N; public Tree Left, Right; public T Accept<T>(IVisitor<T> v) => Left is null ? v.Leaf(N) : v.Pair(Left, Right); }
public class Counter : IVisitor<int> { int seen; public int Leaf(int n) => ++seen; public int Pair(Tree a, Tree b) { a.Accept(this); return b.Accept(this); } }
public class Parser(string text)
{
    int at;
    readonly List<string> errors = [];
    char Peek => at < text.Length ? text[at] : '\0'; // expect pure
    public int Term() { if (Peek == '(') { at++; return Sum(); } if (!char.IsDigit(Peek)) errors.Add("digit"); return text[at++] - '0'; } // expect impure writes-this
    public int Sum() { var n = Term(); while (Peek == '+') { at++; n += Term(); } return n; }
    public static int Parse(string s) => new Parser(s).Sum(); // expect pure level=pure
}
public class Heap<T> : IEnumerable<T>
{
    T[] items = [];
    int count;
    public void Add(T x) { if (count == items.Length) Array.Resize(ref items, count * 2 + 1); items[count++] = x; } // expect impure writes-this no-writes-argument
    public Heap<T> Copy() { var h = new Heap<T>(); foreach (var x in this) h.Add(x); return h; } // expect pure
    public IEnumerator<T> GetEnumerator() { for (var i = 0; i < count; i++) yield return items[i]; } // expect pure
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator(); // expect pure
}
public sealed class Money(decimal amount, string unit) : IEquatable<Money>, IComparable<Money>
{
    public decimal Amount { get; } = amount;
    public string Unit { get; } = unit ?? throw new ArgumentNullException(nameof(unit));
    public static Money Zero { get; } = new(0, "EUR");
    public bool Equals(Money o) => o is not null && (Amount, Unit) == (o.Amount, o.Unit); // expect pure deterministic=pure
    public override bool Equals(object o) => Equals(o as Money); // expect pure
    public override int GetHashCode() => HashCode.Combine(Amount, Unit); // expect pure nondeterministic
    public int CompareTo(Money o) => Amount.CompareTo(o.Amount); // expect pure deterministic=pure
    public static Money operator +(Money a, Money b) => new(a.Amount + b.Amount, a.Unit); // expect pure throws
    public static Money Total(IEnumerable<Money> xs) => xs.Aggregate(Zero, (a, b) => a + b); // expect pure deterministic=pure
}

public static class Code
{
    static readonly FrozenDictionary<string, int> ranks = new Dictionary<string, int> { ["a"] = 1 }.ToFrozenDictionary();
    static readonly char[] separators = [',', ';'];
    static ReadOnlySpan<byte> Digits => "0123"u8; // expect pure level=pure
    public static decimal Total(Order o) => Math.Round(o.Lines.Sum(l => l.Count * l.Price), 2); // expect pure level=pure
    public static Order Merge(Order a, Order b) { var o = new Order { Id = a.Id }; o.Lines.AddRange(a.Lines.Concat(b.Lines)); o.Lines.RemoveAll(l => l.Count == 0); return o; } // expect pure
    public static object Report(Order o) => o.Lines.GroupBy(l => l.Sku).Select(g => new { g.Key, N = g.Sum(l => l.Count) }).OrderByDescending(x => x.N).ToDictionary(x => x.Key); // expect pure deterministic=pure
    public static List<Order> Reopened(List<Order> os) { var r = os.Select(o => new Order { Id = o.Id }).ToList(); r.ForEach(o => o.Status = Status.Open); return r; } // expect pure
    public static List<Line> Sorted(Order o) { List<Line> r = [.. o.Lines]; r.Sort((a, b) => a.Count - b.Count); return r; } // expect pure
    public static int Mapped(Result<int> r) => r.Map(x => x + 1).Map(x => x * 2).Value; // expect pure
    public static int Evaluate(Expr e) => e switch { Number(var n) => n, Plus(var a, var b) => Evaluate(a) + Evaluate(b), _ => throw new UnreachableException() }; // expect pure throws
    public static int Leaves(Tree t) => t.Accept(new Counter()); // expect pure
    public static int LeavesWith(Tree t, Counter c) => t.Accept(c); // expect impure writes-argument
    public static Tree Mirror(Tree t) { if (t is null) return null; var m = new Tree { N = t.N }; m.Left = Mirror(t.Right); m.Right = Mirror(t.Left); return m; } // expect pure level=pure
    public static void MirrorThenWrite(Tree t) => Mirror(t).Left.N++; // expect pure
    static void Walk(Tree t, List<Tree> into) { if (t is null) return; into.Add(t); Walk(t.Left, into); Walk(t.Right, into); }
    public static List<Tree> Flatten(Tree t) { var r = new List<Tree>(); Walk(t, r); return r; } // expect pure level=pure
    public static int[][] Table(int n) { var t = new int[n][]; for (var i = 0; i < n; i++) { t[i] = new int[n]; t[i][i] = 1; } return t; } // expect pure level=pure
    public static Dictionary<char, int> Histogram(string s) { var d = new Dictionary<char, int>(); foreach (var c in s) d[c] = d.GetValueOrDefault(c) + 1; return d; } // expect pure level=pure
    public static long Memoised(int n) { var memo = new Dictionary<int, long>(); long F(int k) => k < 2 ? k : memo.TryGetValue(k, out var v) ? v : memo[k] = F(k - 1) + F(k - 2); return F(n); } // expect pure level=pure
    public static bool TryFind(Order o, [NotNullWhen(true)] out Line l) => (l = o.Lines.Find(x => x.Count > 0)) is not null; // expect pure level=pure
    public static string Reversed(string s) { var cs = s.ToCharArray(); Array.Reverse(cs); return new string(cs); } // expect pure level=pure
    public static string[] Fields(string s) => s.Split(separators, StringSplitOptions.TrimEntries); // expect pure level=pure
    public static int Rank(string s) => ranks.GetValueOrDefault(s); // expect pure level=pure
    public static string Slug(string s) => Regex.Replace(s.Normalize().ToLowerInvariant(), "[^a-z]+", "-").Trim('-'); // expect pure
    public static string Named(Status s) => s.ToString() + Enum.GetName(s); // expect pure deterministic=pure
    public static bool Parsed(string s) => Enum.TryParse<Status>(s, out var v) && v.HasFlag(Status.Paid); // expect pure level=pure
    public static string Encoded(string s) => Convert.ToBase64String(Encoding.UTF8.GetBytes(Uri.EscapeDataString(WebUtility.HtmlEncode(s)))); // expect pure level=pure
    public static string Host(string s) => new UriBuilder(s) { Port = 1 }.Uri.Host; // expect pure
    public static int Days(DateOnly d, DateTimeOffset t) => d.AddMonths(1).DayNumber + (t - DateTimeOffset.UnixEpoch).Days; // expect pure level=pure
    public static DateTime Exact(string s) => DateTime.ParseExact(s, "yyyy-MM-dd", CultureInfo.InvariantCulture); // expect pure no-reads-culture
    public static bool Newer(string s) => Version.Parse(s) > new Version(1, 0) || Guid.TryParse(s, out _); // expect pure
    public static string Extension(string p) => Path.ChangeExtension(Path.GetFileName(p), ".x"); // expect pure level=pure
    public static ValueTask<int> Ready(int n) => ValueTask.FromResult(n); // expect pure level=pure
    public static T Largest<T>(T a, T b) where T : IComparable<T> => a.CompareTo(b) > 0 ? a : b; // expect pure
    public static bool Same<T>(T a, T b) => EqualityComparer<T>.Default.Equals(a, b); // expect pure
    public static bool Ordered<T>(T a, T b, IComparer<T> c) => c.Compare(a, b) < 0; // expect pure
    public static List<T> Listed<T>(ICollection<T> xs) { IList<T> r = new List<T>(); foreach (var x in xs) r.Add(x); return (List<T>)r; } // expect pure
}
