using System;
using System.Collections.Generic;
using System.Runtime.InteropServices;
using System.Threading.Tasks;

namespace Acme;

public class Cell { public int N; public Cell Next; }

public struct Point
{
    public int X;
    public void Move() => X++;
    public readonly int Twice() => 2 * X;
}

public class Lazily
{
    string name;
    int visits;
    readonly Dictionary<int, int> squares = new();
    public string Name { get { if (string.IsNullOrEmpty(name)) name = "x"; return name; } }
    public int Square(int n) => squares.TryGetValue(n, out var s) ? s : squares[n] = n * n;
    public int Visit(int n) { visits = n; return visits != 0 ? 1 : 2; }
}

public abstract class Shape
{
    public virtual int Area() => 0;
    public virtual int Sides() => 0;
}

class Noisy : Shape
{
    public override int Area() { Console.WriteLine(); return 1; }
    public override int Sides() => 3;
}

public record Counted(int N)
{
    protected Counted(Counted original) => N = Tools.Count++;
}

public record Plain(int N);

public interface IPlugin { int Run(); }

public class Source
{
    string text;
    public event Action Changed;
    public string Text => text ??= "text";
    public void Raise() => Changed?.Invoke();
}

public static class Tools
{
    public static int Count;
    static readonly int Scale = 3;
    static readonly object Gate = new();

    public static int Add(int a, int b) => a + b;
    public static int Read() => Count;
    public static int Scaled(int n) => n * Scale;
    public static void Bump(Cell c) => c.N++;
    public static Cell Last(Cell c) { while (c.Next != null) c = c.Next; return c; }
    public static Cell Make() => new Cell();
    public static int Apply(Func<int, int> f) => f(1);
    public static int Cached() => Apply(x => x + 1);
    public static int Captured(int n) { Apply(x => n += x); return n; }
    public static void Fail() => throw new InvalidOperationException();
    public static void Swallow() { try { Fail(); } catch { } }
    public static int Locked() { lock (Gate) return 1; }
    public static IEnumerable<Cell> Chain(Cell c) { for (; c != null; c = c.Next) yield return c; }
    public static IEnumerable<int> Ticks() { while (true) yield return Count++; }
    public static async Task<Cell> Later(Cell c) { await Task.CompletedTask; return c; }
    public static string Show<T>(T value) => value.ToString();
    public static int Unsupported() => throw new PlatformNotSupportedException();
    public static int Doubled(this int n) => 2 * n;
    [DllImport("native")] public static extern int Native();

    extension(Cell c) { public int Size => c.N; }
}
