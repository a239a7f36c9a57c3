// A collection runs the comparer that it was made with, wherever scanned code shows which that is.
using System;
using System.Collections;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
namespace KeptComparers;

public sealed class Counting : IEqualityComparer<string>
{
    int calls;
    public bool Equals(string a, string b) { calls++; return a == b; }
    public int GetHashCode(string s) => s.Length;
}
public class Talking : Comparer<int> { public override int Compare(int a, int b) { Console.WriteLine(a); return a - b; } }
public sealed class ByLength : IEqualityComparer<string>
{
    public bool Equals(string a, string b) => a.Length == b.Length;
    public int GetHashCode(string s) => s.GetHashCode();
}
public class Names : HashSet<string> { public Names() : base(new Counting()) { } }

public class Fields
{
    static int compared;
    static readonly Counting shared = new();
    static readonly Dictionary<string, int> table = new(shared);
    readonly HashSet<string> set = new(new Counting());
    readonly HashSet<string> calm = new(new ByLength());
    readonly HashSet<string> ordinal = new(StringComparer.Ordinal);
    readonly HashSet<string> plain = new();
    readonly HashSet<string> copy;
    readonly SortedDictionary<int, int> sorted = new(new Talking());
    readonly SortedSet<int> byLambda = new(Comparer<int>.Create((a, b) => { compared++; return a - b; }));
    readonly SortedSet<int> byCalmLambda = new(Comparer<int>.Create((a, b) => b - a));
    readonly ImmutableDictionary<string, int> immutable = ImmutableDictionary.Create<string, int>(new Counting()).Add("a", 1);
    readonly IReadOnlyDictionary<string, int> wrapped = new Dictionary<string, int>(new Counting()).AsReadOnly();
    readonly ConcurrentDictionary<string, int> concurrent;
    readonly ISet<string> built;
    readonly HashSet<string> derived = new Names();
    readonly Dictionary<int, HashSet<string>> nested = new();
    readonly IComparer<int> comparer = new Talking();
    readonly ILookup<string, string> lookup = new[] { "a" }.ToLookup(s => s, new Counting());
    readonly HashSet<string> picked = new(Pick(() => new Counting()));
    static IEqualityComparer<string> Pick(Func<IEqualityComparer<string>> make) => make();
    HashSet<string> Automatic { get; } = new(new Counting());

    public Fields() : this(new Counting()) { }
    Fields(IEqualityComparer<string> given)
    {
        concurrent = new(given);
        built = Checked(Build());
        copy = Checked(new HashSet<string>(set));
        nested[0] = new(given);
    }
    static HashSet<string> Build() => new[] { "a" }.ToHashSet(new Counting());
    static T Checked<T>(T value) => value ?? throw new ArgumentNullException();
    static bool Has(HashSet<string> xs, string s) => xs.Contains(s); // expect pure
    HashSet<string> Getter => set; // expect pure

    public bool InSet(string s) => set.Contains(s); // expect impure writes-this
    public int InTable(string s) => table[s]; // expect impure writes-static
    public int OrDefault(string s) => table.GetValueOrDefault(s); // expect impure writes-static
    public bool InSorted(int n) => sorted.ContainsKey(n); // expect impure io
    public bool ByLambda(int n) => byLambda.Contains(n); // expect impure writes-static
    public bool InImmutable(string s) => immutable.ContainsKey(s); // expect impure
    public bool InWrapped(string s) => wrapped.ContainsKey(s); // expect impure
    public bool InConcurrent(string s) => concurrent.TryGetValue(s, out _); // expect impure
    public bool InBuilt(string s) => built.Contains(s); // expect impure
    public bool InDerived(string s) => derived.Contains(s); // expect impure
    public bool InNested(string s) => nested[0].Contains(s); // expect impure
    public bool InLookup(string s) => lookup.Contains(s); // expect impure
    public bool InPicked(string s) => picked.Contains(s); // expect impure
    public bool InAutomatic(string s) => Automatic.Contains(s); // expect impure
    public bool ThroughGetter(string s) => Getter.Contains(s); // expect impure
    public bool ThroughHelper(string s) => Has(set, s); // expect impure
    public bool ThroughLambda(string[] xs) { var own = set; return xs.Any(s => own.Contains(s)); } // expect impure
    public bool ThroughLinq(string s) => Enumerable.Contains(set, s); // expect impure
    public bool ThroughComparer(string s) => set.Comparer.Equals(s, s); // expect impure
    public static bool InSubclass(Names names, string s) => names.Contains(s); // expect impure writes-argument
    public int Compared(int a, int b) => comparer.Compare(a, b); // expect impure io
    public int[] Ordered(int[] xs) => xs.Order(comparer).ToArray(); // expect impure io

    public int Count() => set.Count; // expect pure
    public int Lengths() => set.Sum(s => s.Length); // expect pure
    public bool InCalm(string s) => calm.Contains(s); // expect pure no-nondeterministic
    public bool InOrdinal(string s) => ordinal.Contains(s); // expect pure
    public bool InCopy(string s) => copy.Contains(s); // expect pure
    public bool ByCalmLambda(int n) => byCalmLambda.Contains(n); // expect pure
    public bool PlainThroughHelper(string s) => Has(plain, s); // expect pure
    public bool InOuter(int n) => nested.ContainsKey(n); // expect pure
}

public sealed class Noisy { int asked; public override string ToString() => $"{asked++}"; }
public sealed class Feed : IEnumerable<int>
{
    public IEnumerator<int> GetEnumerator() { yield return Console.Read(); }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

public class Vague(object given)
{
    readonly object tag = new Noisy();
    readonly object text = "a";
    readonly IEnumerable<int> feed = new Feed();
    readonly IEnumerable<int> list = new List<int>();
    readonly List<object> things = [new Noisy()], numbers = [1];
    readonly object[] array = { new Noisy() };
    public string Thing() => things[0].ToString(); // expect impure writes-this
    public string InArray() => $"{array[0]}"; // expect impure writes-this
    public string Number() => numbers[0].ToString(); // expect pure
    public int CountOfThings() => things.Count; // expect pure
    public string Tag() => tag.ToString(); // expect impure writes-this
    public int Fed() => feed.Sum(); // expect impure io
    public string Text() => text.ToString(); // expect pure
    public string Given() => given.ToString(); // expect pure
    public int Listed() => list.Sum(); // expect pure
}
