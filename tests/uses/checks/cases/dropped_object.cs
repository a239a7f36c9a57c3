using System;
using System.Collections;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;

class Refusal(string why) : Exception(why) { public int Code { get; set; } }
class OddException : Missing.Failure { }
class Point(int x) { public int X => x; }
class Checked { public Checked(int x) { if (x < 0) throw new ArgumentException(); } }
class Listed { static readonly List<Listed> all = new(); public Listed() => all.Add(this); }
class Started { static Started() => Console.Beep(); }

class Objects
{
    void Fires(int age, List<int> all)
    {
        if (age < 0) new ArgumentOutOfRangeException(nameof(age)); // expect PUR002 never thrown
        new Refusal($"{age}") { Code = 1 }; // expect PUR002 a new Refusal is dropped
        new OddException(); // expect PUR002 never thrown
        try { new InvalidOperationException(); } catch { } // expect PUR002
        all.ForEach(x => new FormatException()); // expect PUR002
        new Point(age); // expect PUR002 a new Point is dropped, so making it does nothing
        new Checked(age); // expect PUR002 note can only throw
        new Uri("a:b"); // expect PUR002 note
    }

    void Expression() => new NotImplementedException(); // expect PUR002

    Exception Silent(int age)
    {
        new Listed();
        new Started();
        _ = new Point(age);
        try { new Checked(age); } catch (ArgumentException) { }
        Assert.Throws<ArgumentException>(() => new Checked(-1));
        Func<Exception> later = () => new FormatException();
        return age > 0 ? throw new FormatException() : new Refusal("") { Code = 2 };
    }

    Exception Made() => new FormatException();
}

class Chain : IEnumerable
{
    public Chain Next;
    public Chain Add(int x) => new Chain { Next = this };
    public IEnumerator GetEnumerator() => null;
}

class Fluent : IEnumerable
{
    int count;
    public Fluent Add(int x) { count++; return this; }
    public IEnumerator GetEnumerator() => null;
}

class Menu
{
    public ImmutableList<int> Prices { get; } = [];
    public ImmutableDictionary<int, int> Rates { get; } = ImmutableDictionary<int, int>.Empty;
    public HashSet<int> Tags { get; } = [];

    static readonly Menu Dinner = new() { Prices = { 9 } }; // expect PUR002 the element is not added
    static Menu Lunch() => new Menu { Prices = { 4 } }; // expect PUR002 ImmutableList.Add
    static Menu Tea() => new Menu { Rates = { { 1, 2 } } }; // expect PUR002 ImmutableDictionary.Add
    static object Array() => new ImmutableArray<int> { 1 }; // expect PUR002 ImmutableArray.Add
    static object Own() => new Chain { 1 }; // expect PUR002 Chain.Add
    static object[] Silent() => [new Menu { Tags = { 1 } }, new Fluent { 1 }, new ArrayList { 1 }];
    static ImmutableList<int> Literal() => [1, 2];
}

class Queries
{
    int issued;

    void Fires(int[] all, Func<int, int> given)
    {
        all.Select(x => ++issued); // expect PUR002 so its code never runs
        all.Where(x => x > 0).Select(Issue); // expect PUR002 Queries.Issue writes Queries.issued
        all.Select(x => Missing.Send(x)); // expect PUR002 never runs
        Tickets(); // expect PUR002 the result of Queries.Tickets is dropped
        Coroutine(); // expect PUR002
        Later(all); // expect PUR002
        Map(all, x => ++issued); // expect PUR002
    }

    void Silent(int[] all)
    {
        all.Select(x => ++issued).ToList();
        Eager(all);
        Both(all, x => ++issued);
    }

    int Issue(int x) => ++issued;
    IEnumerable<int> Tickets() { yield return ++issued; }
    IEnumerator Coroutine() { Console.Beep(); yield return null; }
    IEnumerable<int> Later(int[] all) => all.Select(Issue).Take(2);
    IEnumerable<int> Eager(int[] all) => all.Select(Issue).ToList();
    static IEnumerable<int> Map(int[] all, Func<int, int> f) { ArgumentNullException.ThrowIfNull(f); return all.Select(f); }
    static IEnumerable<int> Both(int[] all, Func<int, int> f) { f(0); return all.Select(f); }
}

static class Assert { public static void Throws<T>(Action code) { } }
