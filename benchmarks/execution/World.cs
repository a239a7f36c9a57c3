// What every generated method may use. No reference here is ever null and no collection is ever
// empty, so that any well-typed combination runs to its end.

global using System;
global using System.Collections.Generic;
global using System.Linq;
global using System.Text;

/// <summary>The base of each generated class: the receiver's state.</summary>
abstract class Case
{
    protected Node own = new(new Node());
    protected int total;
    protected Cell state = new(new Node());
    protected readonly Cell frozen = new(new Node());
    protected ICounter Counter { get; } = new Cell(new Node());
}

static class World
{
    public static int Total;
    public static Node Shared = new(new Node());
    public static readonly Node Fixed = new(new Node());
    public static readonly int[] Table = { 1, 2, 3 };
    public static readonly List<int> Log = new() { 1, 2, 3 };
    public static readonly Dictionary<int, int> Counts = new() { [0] = 1 };
    public static readonly StringBuilder Text = new("text");
    public static readonly ICounter Counter = new Tally();
    public static Cell State = new(new Node());
    public static readonly Cell Frozen = new(new Node());

    /// <summary>Arguments for <c>Run</c>: each value of the flag, with and without aliasing.</summary>
    public static IEnumerable<object[]> Inputs()
    {
        for (var variant = 0; variant < 4; variant++)
        {
            var a = new Node(new Node());
            var b = variant < 2 ? new Node(a) : a;
            ICounter counter = variant < 2 ? new Tally() : new Cell(a);
            yield return new object[] { a, b, counter, new Cell(b), new Cell(a), new Node(), variant % 2 == 0 };
        }
    }
}

class Node
{
    public int Value;
    public Node Next;
    public Cell Cell;
    public readonly int[] Numbers = { 1, 2, 3 };
    int weight;

    public Node() { Next = this; Cell = new Cell(this); }
    public Node(Node next) : this() { Next = next; }

    public List<int> List { get; } = new() { 1, 2, 3 };
    public int Size { get; set; }
    public int Weight { get => weight; set => weight = value; }
    public int Ticket => ++weight;
    public ref int Location => ref Value;
    public int this[int index] { get => Numbers[index]; set => Numbers[index] = value; }

    public void Bump() => Value++;
    public Node Bumped() { Bump(); return this; }
    public Node Copy() => new(Next) { Value = Value };
    public void Deconstruct(out int value, out Node next) => (value, next) = (Value, Next);
    public static Node operator +(Node node, int step) { node.Value += step; return node; }
    public static explicit operator int(Node node) => node.Value++;
}

interface ICounter
{
    int Read();
    void Bump();
}

sealed class Tally : ICounter
{
    int count;
    public int Read() => count;
    void ICounter.Bump() => count++;
}

struct Depth
{
    public int Level;
    public void Deepen() => Level++;
}

struct Cell(Node node) : ICounter
{
    public int Count;
    public Depth Depth;
    public Node Node = node;

    public readonly int Read() => Count;
    public void Bump() => Count++;
    public void Restart() => this = new Cell(Node) { Count = Count + 1 };
    public readonly void BumpNode() => Node.Bump();
}

abstract class Visitor
{
    public virtual void Visit(Node node) { }
}

sealed class Idler : Visitor;

class Bumper : Visitor
{
    public override void Visit(Node node) => node.Bump();
}

sealed class Delegator : Bumper
{
    public override void Visit(Node node) => base.Visit(node);
}

interface ISource<T>
{
    T Get();
}

class Box<T>(T item) : ISource<T>
{
    public T Item = item;
    public T Content { get => Item; set => Item = value; }
    public ref T Location => ref Item;
    public virtual T Get() => Item;
    public virtual void Set(T value) => Item = value;
    public void TakeFrom(Box<T> other) => Item = other.Item;
}

sealed class Forwarder<T>(ISource<T> inner) : ISource<T>
{
    T ISource<T>.Get() => inner.Get();
}

struct Slot<T>
{
    public T Item;
    public void Set(T value) => Item = value;
}

readonly struct Sealed<T>(T item)
{
    public T Item { get; } = item;
    public static implicit operator Sealed<T>(T item) => new(item);
}

sealed record Pair<T>(T First, T Second);

sealed class Hook
{
    Action action = () => { };
    public void Set(Action value) => action = value;
    public void Fire() => action();
}

sealed class Finally(Action action) : IDisposable
{
    public void Dispose() => action();
}

static class Library
{
    public static T Same<T>(this T value) => value;
    public static T Second<T>(T first, T second) => second;
    public static T Last<T>(params T[] values) => values[^1];
    public static T Read<T>(in T value) => value;
    public static T Descend<T>(T value, int depth) => depth == 0 ? value : Descend(value, depth - 1);
    public static T Ping<T>(T near, T far, int depth) => depth == 0 ? near : Pong(far, near, depth);
    static T Pong<T>(T near, T far, int depth) => Ping(near, far, depth - 1);
    public static R Apply<T, R>(T value, Func<T, R> function) => function(value);
    public static Func<T> Constant<T>(T value) => () => value;
    public static IEnumerable<T> Once<T>(T value) { yield return value; }
    public static void Give<T>(T value, out T result) => result = value;
    public static void Assign<T>(ref T target, T value) => target = value;
    public static void Swap<T>(ref T left, ref T right) => (left, right) = (right, left);
    public static ref T Pick<T>(bool first, ref T left, ref T right) => ref first ? ref left : ref right;
    public static ref T Head<T>(T[] items) => ref items[0];

    /// <summary>Stores through one parameter and loads through another, which may be the same.</summary>
    public static T Relay<T>(Box<T> into, Box<T> from, T value) { into.Item = value; return from.Item; }

    public static void Run(Action action) => action();
    public static void Increment(ref int number) => number++;
    public static void BumpCopy<T>(T counter) where T : ICounter => counter.Bump();
    public static void BumpInPlace<T>(ref T counter) where T : ICounter => counter.Bump();
    public static void BumpView(in Cell cell) => cell.Bump();
    public static void BumpOnStack(ReadOnlySpan<int> items) { Span<int> copy = stackalloc int[3]; items.CopyTo(copy); copy[0]++; }
    public static void BumpThroughStack(Span<int> items) { Span<int> next = stackalloc[] { items[0] + 1 }; next.CopyTo(items); }
    public static void Accept(Node node, Visitor visitor) => visitor.Visit(node);
    public static void BumpAt(Node node, int depth) { if (depth == 0) node.Bump(); else BumpAt(node.Next, depth - 1); }
    public static int Sum(Node node, int depth) => depth == 0 ? 0 : node.Value + Sum(node.Next, depth - 1);
}
