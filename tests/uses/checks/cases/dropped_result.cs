using System;
using System.Collections.Generic;
using System.Collections.Immutable;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

readonly record struct Sum(int Amount)
{
    public Sum Plus(int more) => new(Amount + more);
}

interface IShape { int Area(); int Touch(); }
class Square : IShape { public int Area() => 4; public int Touch() => 0; }
class Circle : IShape { int n; public int Area() => 3; public int Touch() => ++n; }

class Dropped
{
    int count;
    string name;
    readonly int[] table = new int[4];
    int[] squares;

    void Fires(ImmutableList<int> list, string text, Sum sum, IShape shape, List<string> all)
    {
        list.Add(1); // expect PUR002 the result of ImmutableList.Add is dropped
        text.Trim(); // expect PUR002
        text?.Replace("a", "b"); // expect PUR002
        sum.Plus(Next()); // expect PUR002 Sum.Plus
        shape.Area(); // expect PUR002 IShape.Area
        all.OrderBy(x => x.Length); // expect PUR002
        all.Select(x => { var n = x.Length; n++; return n; }); // expect PUR002
        all.ForEach(x => x.Trim()); // expect PUR002 String.Trim
        if (count > 0) Math.Abs(count); // expect PUR002
        for (var day = DateTime.MinValue; day.Year < 5; day.AddDays(1)) { } // expect PUR002
        try { text.ToUpperInvariant(); } catch (FormatException) { } // expect PUR002
        text
            .Trim()
            .ToLowerInvariant(); // expect PUR002 ToLowerInvariant
        int.Parse(text); // expect PUR002 note so the call can only throw
        Half(count); // expect PUR002 note
        Local();
        void Local() => text.TrimEnd(); // expect PUR002
    }

    void Expression() => name.Trim(); // expect PUR002

    void Used(string text, ImmutableList<int> list)
    {
        _ = text.Trim();
        list = list.Add(1);
        while (text.StartsWith('a')) { }
        switch (count) { case 1 when text.EndsWith('a'): break; }
        Func<string> later = () => text.Trim();
    }

    void HasAnEffect(List<int> list, StringBuilder builder, IShape shape, Func<int, int> unknown)
    {
        list.Remove(1);
        builder.Append('a');
        shape.Touch();
        Next();
        list.Select(x => count++).ToList();
        var seen = 0;
        list.Any(x => (seen += x) > 9);
        list.Sum(unknown);
        count = seen;
        new List<List<int>> { list }.All(x => x.Remove(1));
        Missing.Call();
    }

    void HasAPurpose(string text, IEnumerable<int> lazy, Task task, Dictionary<int, int> map)
    {
        NotNull(text);
        CheckRange(count);
        int.TryParse(text, out count);
        map.TryGetValue(1, out count);
        try { int.Parse(text); } catch (FormatException) { }
        Assert.Throws<FormatException>(() => text.Substring(9));
        Xunit.Record.Exception(() => { text.Substring(9); });
        Action act = () => text.Substring(9);
        lazy.ToList();
        task.Wait(10);
        LengthAsync();
        Squares();
        Ignore(Next());
    }

    [Benchmark] void Measured() => name.Trim();

    static Nothing Ignore(int value) => Nothing.Value;
    struct Nothing { public static readonly Nothing Value; }
    static long Half(int n) => n % 2 == 0 ? n / 2 : throw new ArgumentException();
    int Next() => ++count;
    int[] Squares() => squares ??= new[] { 1, 4 };
    async Task<int> LengthAsync() => 1;
    static T NotNull<T>(T value) where T : class => value ?? throw new ArgumentNullException();
    static int CheckRange(int n) => n < 0 ? throw new ArgumentException() : n * 2;
}

static class Assert
{
    public static void Throws<T>(Action code) { }
}

class Grid { public Grid Scaled(int by) => by > 0 ? new Grid() : throw new ArgumentException(); }

class DenseGrid : Grid
{
    void Double() => Scaled(2); // expect PUR002 does nothing
}

public interface IStore { bool Save(int x); [Pure] bool Has(int x); IStore With(int x); }

public class NullStore : IStore
{
    public bool Save(int x) => x > 0;
    public bool Has(int x) => x > 0;
    public IStore With(int x) => new NullStore();
    static bool Keep(IStore store) => store.Save(1);

    static void Use(IStore store)
    {
        store.Save(1); // expect PUR002 note an override that was not scanned
        Keep(store); // expect PUR002 note an override that was not scanned
        store.Has(1); // expect PUR002
        store.With(1); // expect PUR002
    }
}
