using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

class Desk
{
    int issued;
    List<int> lazy;
    IEnumerable<int> kept;

    int Twice(int[] xs)
    {
        var tickets = xs.Select(x => ++issued);
        return tickets.Max() + tickets.Sum(); // expect PUR009 again after line 16, which repeats its effect
    }

    int Derived(int[] xs)
    {
        var number = 0;
        var numbered = from x in xs select x + number++;
        var large = numbered.Where(x => x > 9);
        foreach (var x in large) Console.WriteLine(x);
        return new List<int>(numbered).Count; // expect PUR009 writes number
    }

    void Looped(int[] xs)
    {
        var tickets = Tickets();
        foreach (var x in xs) Console.WriteLine(tickets.Contains(x)); // expect PUR009 in each round of a loop
    }

    async Task<int> Awaited(string[] paths)
    {
        var writes = paths.Select(path => File.WriteAllTextAsync(path, ""));
        await Task.WhenAll(writes);
        return writes.Count(task => task.IsCompleted); // expect PUR009
    }

    int Guarded(int[] xs)
    {
        var tickets = Later(xs);
        if (!tickets.Any()) return 0;
        return Add(Positive(tickets)); // expect PUR009
    }

    int Distinct(int[] xs)
    {
        var seen = new HashSet<int>();
        var firsts = xs.Where(x => seen.Add(x));
        return firsts.Count() + firsts.Sum(); // expect PUR009 calls HashSet.Add
    }

    int Scratch(string[] texts)
    {
        var number = 0;
        var numbers = texts.Where(text => int.TryParse(text, out number)).Select(_ => number);
        return numbers.Count() + numbers.Sum();
    }

    void Never(int[] xs)
    {
        var unused = xs.Select(x => ++issued); // expect PUR009 never enumerated
    }

    int EitherWay(int[] xs, int mode)
    {
        var tickets = xs.Select(x => ++issued);
        if (mode == 0) return tickets.Max();
        switch (mode) { case 1: return tickets.Min(); case 2: throw new Exception($"{tickets.Sum()}"); }
        return mode > 3 ? tickets.Sum() : tickets.First();
    }

    int Once(int[] xs)
    {
        IEnumerable<int> tickets = xs.Select(x => ++issued);
        tickets = tickets.ToList();
        foreach (var x in Tickets()) Console.WriteLine(x);
        foreach (var x in xs) { var own = Tickets(); Console.WriteLine(own.Sum()); }
        var pairs = xs.Select(x => (x, ++issued)).AsParallel();
        foreach (var (x, ticket) in pairs) Console.WriteLine(x + ticket);
        var boxed = Tickets();
        foreach (object x in boxed) Console.WriteLine(x);
        var found = Tickets();
        foreach (var x in xs) if (x > 0) { Console.WriteLine(found.Sum()); break; }
        return tickets.Max() + tickets.Sum();
    }

    int Harmless(int[] xs, string[] paths)
    {
        var doubled = Eager(xs).Select(x => x * 2);
        var present = paths.Where(File.Exists);
        var cached = xs.Select(x => (lazy ??= new()).Count);
        return doubled.Max() + doubled.Sum() + present.Count() + present.Count() + cached.Sum() + cached.Sum();
    }

    int Housekeeping(int[] xs)
    {
        var waiting = xs.Where(x => ++issued < x);
        while (waiting.Any()) Console.Beep();
        var deep = xs.Select(x => Far());
        return deep.Max() + deep.Sum();
    }

    int TwoStages(int[] xs)
    {
        var tickets = xs.Where(x => ++issued > 0).Select(x => Near());
        return tickets.Max() + tickets.Sum(); // expect PUR009
    }

    async Task<int> Fetched(System.Net.Http.HttpClient client, string[] urls)
    {
        var pages = urls.Select(url => client.GetStringAsync(url));
        await Task.WhenAll(pages);
        return pages.Sum(page => page.Result.Length); // expect PUR009 HttpClient.GetStringAsync
    }

    int Idempotent(Desk[] desks, string[] paths)
    {
        var reset = desks.Select(desk => desk.issued = 0);
        var sorted = desks.Select(desk => { desk.lazy.Sort(); return 1; });
        var loaded = paths.Select(path => System.Xml.Linq.XDocument.Load(path));
        return reset.Max() + reset.Sum() + sorted.Max() + sorted.Sum() + loaded.Count() + loaded.Count();
    }

    int Doubled(Desk[] desks)
    {
        var doubled = desks.Select(desk => desk.issued *= 2);
        return doubled.Max() + doubled.Sum(); // expect PUR009 writes Desk.issued
    }

    int Renewed(int[] xs)
    {
        var lists = xs.Select(x => new List<int>()).Select(list => { list.Add(1); return 1; });
        return lists.Max() + lists.Sum();
    }

    int Tallied(int[] xs, Dictionary<int, int> counts)
    {
        var stored = xs.Select(x => counts[x] = x);
        var counted = xs.Select(x => counts[x]++);
        _ = stored.Max() + stored.Sum();
        return counted.Max() + counted.Sum(); // expect PUR009
    }

    static int serial;

    int Numbered(int[] xs)
    {
        var serials = xs.Select(x => ++serial);
        return serials.Max() + serials.Sum(); // expect PUR009 writes Desk.serial
    }

    int Materialised()
    {
        var tickets = Tickets();
        if (tickets.TryGetNonEnumeratedCount(out var count)) return count;
        var list = tickets as IList<int> ?? tickets.ToList();
        return list.Max() + list.Sum();
    }

    void Exclusive(bool isLoud)
    {
        var tickets = Tickets();
        if (isLoud) Console.WriteLine(tickets.Max());
        if (!isLoud) Console.WriteLine(tickets.Min());
        Console.WriteLine(tickets.Sum()); // expect PUR009
    }

    int Far() => Near();
    int Near() => Next();
    int Next() => ++issued;

    Func<int> HandedOn(int[] xs)
    {
        var stored = Tickets();
        kept = stored;
        var captured = Tickets();
        var passed = Tickets();
        Keep(passed);
        Keep(passed);
        return () => captured.Sum();
    }

    void Keep(IEnumerable<int> all) => kept = all;
    IEnumerable<int> Tickets() { yield return ++issued; }
    IEnumerable<int> Later(int[] xs) => xs.Select(x => ++issued);
    IEnumerable<int> Eager(int[] xs) => Later(xs).ToList();
    static IEnumerable<int> Positive(IEnumerable<int> all) { foreach (var x in all) if (x > 0) yield return x; }
    static int Add(IEnumerable<int> all) => all.Sum();
}
