// A lazy sequence in a field runs again each time that the field is enumerated.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace StoredSequences;

public static class Statics
{
    static int hits;
    static IEnumerable<int> Loud() { while (true) yield return hits++; }
    static IEnumerable<int> Quiet() { yield return 1; }
    static IEnumerable<int> Map(IEnumerable<int> xs, Func<int, int> f) { return Run(xs, f); }
    static IEnumerable<int> Run(IEnumerable<int> xs, Func<int, int> f) { foreach (var x in xs) yield return f(x); }
    static IEnumerable<int> Copy(IEnumerable<int> xs) => xs.ToList();
    static IEnumerable<int> Local() { return Inner(); IEnumerable<int> Inner() { yield return hits++; } }

    static readonly IEnumerable<int> loud = Loud(), quiet = Quiet(), local = Local();
    static readonly IEnumerable<int> filtered = loud.Where(x => x > 0).Take(2);
    static readonly IEnumerable<int> listed = Loud().Take(2).ToList().Where(x => x > 0), copied = Copy(Loud().Take(2));
    static readonly IEnumerable<int> mapped = Map(Quiet(), x => hits++), doubled = Map(Quiet(), x => 2 * x);
    static readonly Dictionary<int, IEnumerable<int>> table = new() { [0] = Loud() };
    static readonly IEnumerable<int> picked = new List<IEnumerable<int>> { Loud() }[0];
    static readonly IEnumerable<int> flat = new[] { Loud() }.SelectMany(xs => xs);
    static readonly Box<IEnumerable<int>> box = new(Loud()), quietBox = new(Quiet());
    class Box<T>(T value) { public readonly T Value = value; }

    public static int Picked() => picked.First(); // expect impure writes-static
    public static int Flat() => flat.First(); // expect impure writes-static
    public static int Boxed() => box.Value.First(); // expect impure writes-static
    public static int QuietlyBoxed() => quietBox.Value.First(); // expect pure
    public static int First() => loud.First(); // expect impure writes-static
    public static int Loop() { foreach (var x in loud) return x; return 0; } // expect impure writes-static
    public static int Filtered() => filtered.Sum(); // expect impure writes-static
    public static int FromLocal() => local.Sum(); // expect impure writes-static
    public static int Mapped() => mapped.Sum(); // expect impure writes-static
    public static int InTable() => table[0].First(); // expect impure writes-static
    public static bool NotRun() => loud != null; // expect pure
    public static int Harmless() => quiet.Sum() + doubled.Sum(); // expect pure
    public static int WorkedOut() => listed.Sum() + copied.Sum(); // expect pure
}

public class Instances
{
    int n;
    readonly IEnumerable<int> counting, reading, given, chosen;
    readonly IEnumerable<string> lines = File.ReadLines("a"), read = File.ReadAllLines("a");

    public Instances(IEnumerable<int> xs, Func<int, int> f)
    {
        counting = Enumerable.Range(0, 3).Select(x => n++);
        reading = Enumerable.Range(0, 3).Select(x => n + x);
        given = xs;
        chosen = xs.Select(f);
    }

    public int Counting() => counting.Sum(); // expect impure writes-this
    public int Reading() => reading.Sum(); // expect pure
    public int Given() => given.Sum(); // expect pure
    public int Chosen() => chosen.Sum(); // expect unknown
    public int Lines() => lines.Count(); // expect impure io:file
    public int Read() => read.Count(); // expect pure
}
