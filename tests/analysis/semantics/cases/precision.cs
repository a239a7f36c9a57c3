// What a caller knows about its arguments spares it the effects of overrides that it cannot reach.
using System;
using System.Collections.Generic;
namespace Precision;

public class Grid
{
    readonly int[] cells = new int[4];
    public void ScaleInto(Grid result) // expect impure writes-argument no-writes-this
    {
        if (ReferenceEquals(this, result)) cells[0] *= 2;
        else result.cells[0] = cells[0] * 2;
    }
    public Grid Scaled() { var result = new Grid(); ScaleInto(result); return result; } // expect pure
    public void Scale() => ScaleInto(this); // expect impure writes-this
    public void UnlessSame(Grid other) { if (this != other) cells[0] = 1; } // expect impure writes-this
    public void FreshIsNeverThis() => UnlessSame(new Grid()); // expect impure writes-this
}

public interface IZero<T> { static abstract T Zero(); }
public class Calm : IZero<int> { public static int Zero() => 0; }
public class Loud : IZero<int> { static int n; public static int Zero() => n++; }
public static class Generic
{
    public static int Any<T>() where T : IZero<int> => T.Zero(); // expect impure writes-static
    public static int OfCalm() => Any<Calm>(); // expect pure
    public static int OfLoud() => Any<Loud>(); // expect impure writes-static
}

sealed class Finally(Action action) : IDisposable { public void Dispose() => action(); }
static class Scopes
{
    static int closed;
    static void Counting() { using (new Finally(() => closed++)) { } } // expect impure writes-static
    static void Idle() { using (new Finally(() => { })) { } } // expect pure
    static void Given(Finally scope) => scope.Dispose(); // expect impure writes-static
}

public static class Tables
{
    static int hits;
    static readonly Dictionary<int, Func<int>> closed = new() { [1] = () => 1 };
    static readonly Dictionary<int, Func<int>> extended = new() { [1] = () => 1 };
    static readonly List<Func<int>> open = [];
    static void Put(Dictionary<int, Func<int>> table) => table[2] = () => hits++;
    public static void Extend() => Put(extended);
    public static void Register(Func<int> f) => open.Add(f);
    public static int FromClosed(int k) => closed[k](); // expect pure
    public static int FromExtended(int k) => extended[k](); // expect impure writes-static
    public static int FromOpen() => open[0](); // expect unknown
}
