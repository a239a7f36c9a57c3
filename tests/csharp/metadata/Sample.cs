using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;

namespace Sample;

internal interface IHidden;

public enum Small : byte { One = 1, Two }

public delegate ref readonly T Reader<in K, T>(K key) where T : class, new();

public interface IShape<T> where T : IShape<T>
{
    static abstract T operator +(T left, T right);
    int Sides => 0;
    event Action Changed;
}

public abstract class Base
{
    public const decimal Price = -1.25m;
    public const string Greeting = "hé";
    protected internal volatile int count;
    protected Base() { }
    public abstract Base Copy();
    public virtual int Size { get => 0; init { } }
    internal void Internal() { }
}

public unsafe class Outer<T> : Base, IDisposable, IHidden
{
    public override Outer<T> Copy() => this;
    public sealed override int Size { get => 1; init { } }
    [IndexerName("At")] public T this[int row, string column = "a"] { set { } }
    void IDisposable.Dispose() { }
    public void Pass(ref int a, in int b, out int c, ref readonly int d, params ReadOnlySpan<T> e) => c = 0;
    public void Shapes(int[,][] a, void* b, delegate*<int, T> c, dynamic d, Small e = Small.Two) { }
    public List<(int A, (T B, T) C)> Names((int A, int, int, int, int, int, int, int H) wide) => null;
    public static explicit operator int(Outer<T> value) => 0;

    public struct Inner<U> where U : struct, IComparable<T>
    {
        public readonly V Get<V>(T t, U u) where V : T => default;
    }
}

public readonly ref struct Handler;

public static class Extensions
{
    public static int Classic<T>(this T[] items) => 0;

    extension<K, V, W>(Dictionary<K, (V, W[])> pairs) where V : unmanaged, IComparable<V>
    {
        public void Prune() { }
    }

    extension<T>(List<T> list)
    {
        public T Top { get => default; set { } }
        public void Put<U>(U value, T other) { }
        public static List<T> Empty() => null;
        public static List<T> operator -(List<T> operand) => operand;
    }
}

[CollectionBuilder(typeof(Marked), "Create"), InlineArray(4)]
public struct Marked
{
    private int first;
    [Conditional("A"), Conditional("B")] public static void Trace() { }
    [DoesNotReturn, OverloadResolutionPriority(-1)] public static void Fail() => throw null;
    [Obsolete("", true)] public static void Removed() { }
    [Obsolete("")] public static void Discouraged() { }
}
