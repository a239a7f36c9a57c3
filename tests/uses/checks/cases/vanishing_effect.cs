using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;

class Vanishing
{
    readonly HashSet<int> set = new();
    static int total;
    int count;
    List<int> lazy;

    Vanishing()
    {
        Debug.Assert(set.Add(0)); // expect PUR003
    }

    int Fires(List<int> list, Dictionary<int, int> map, int[] all)
    {
        Debug.Assert(set.Add(1)); // expect PUR003 Debug.Assert has a side effect that vanishes without DEBUG
        Debug.Assert(list.Remove(1), "gone"); // expect PUR003 calls List.Remove
        Debug.Assert(count++ < 9); // expect PUR003 writes Vanishing.count
        Debug.WriteLine(Tally()); // expect PUR003 Vanishing.Tally writes Vanishing.total
        Trace.WriteLine(Console.ReadLine()); // expect PUR003 without TRACE
        Audit(all.All(x => set.Add(x))); // expect PUR003 without AUDIT
        Debug.Assert(Further() > 0); // expect PUR003
        Debug.Assert(System.Threading.Monitor.TryEnter(set)); // expect PUR003
        var i = 0;
        Debug.Assert(i++ == 0); // expect PUR003 writes i
        var found = 0;
        Debug.Assert(map.TryGetValue(1, out found)); // expect PUR003
        var alias = set;
        Debug.Assert(alias.Remove(2)); // expect PUR003
        var cursor = list.GetEnumerator();
        Debug.Assert(cursor.MoveNext()); // expect PUR003
        Action later = () => Debug.Assert(set.Add(3)); // expect PUR003
        Debug.Assert(Drop(list) > 0); // expect PUR003 calls List.Clear
        int Drop(List<int> all) { all.Clear(); return Drop(null); }
        return Drop(null) + i + found + cursor.Current;
    }

    void Silent(List<int> list, Dictionary<int, int> map, object value)
    {
        Debug.Assert(set.Contains(1) && list.All(x => x > count), $"{count} of {list.Count}");
        Debug.Assert(new List<int>(list).Remove(1));
        Debug.Assert(map.TryGetValue(1, out var only) && only > 0);
        Debug.Assert(only < 9);
        Debug.Assert(value is string text && text.Length > 0);
        Debug.Assert(Lazy.Count == 0);
        Debug.Assert(System.IO.File.Exists("a"));
        Debug.Assert(new System.IO.FileInfo("a").Length > 0);
        Debug.Assert(System.IO.Directory.GetFiles("a").Length > 0);
        Debug.WriteLine(System.IO.File.ReadAllText("a"));
        Debug.Assert(Missing.Call(list));
        var seen = new HashSet<int>();
        foreach (var each in list) Debug.Assert(seen.Add(each));
        Always(set.Add(1));
    }

    void Counted(List<int> list)
    {
        var next = 0;
        foreach (var x in list) { Debug.Assert(next++ < 9); count = next; } // expect PUR003 writes next
        foreach (var x in list) { count = next; Debug.Assert(next++ < 9); } // expect PUR003 writes next
        foreach (var x in list) Debug.Assert(next++ == x);
    }

    List<int> Lazy => lazy ??= new List<int>(set);
    static int Further() => Far();
    static int Far() => Tally();
    static int Tally() => ++total;
    static void Always(bool ok) { }
    [Conditional("AUDIT")] static void Audit(bool ok) => Debug.Assert(total++ > 0);
}
