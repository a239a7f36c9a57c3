// What trials use besides the framework. It is compiled into the prober, and scanned with the witnesses.

using System;
using System.Collections;
using System.Collections.Generic;

namespace Probes;

/// <summary>The mutable value of type parameters and of <c>object</c>. Touching it leaves its key alone.</summary>
public sealed class Cell(int key) : IComparable, IComparable<Cell>, IEquatable<Cell>
{
    /// <summary>How many have been made in this trial.</summary>
    internal static int Count { get; set; }

    public int Key => key;

    /// <summary>Tells it from an equal cell that has taken its place.</summary>
    public int Serial { get; } = Count++;

    public int Touches { get; private set; }

    public void Touch() => Touches++;

    public int CompareTo(Cell? other) => Key - (other?.Key ?? 0);

    public int CompareTo(object? other) => CompareTo(other as Cell);

    public bool Equals(Cell? other) => Key == other?.Key;

    public override bool Equals(object? other) => Equals(other as Cell);

    public override int GetHashCode() => Key;
}

public static class Fresh
{
    /// <summary>Stands, in a witness, for an operand that the caller made along with all that it holds.</summary>
    public static object Object()
    {
        var made = new List<object>();
        made.Add(made);
        return made;
    }
}

/// <summary>What C# does to arrays, spans and sequences by syntax, as methods that a trial can call.</summary>
public static class Elements
{
    public static void ClearInArray<T>(T[] items) => items[0] = default!;

    public static void ClearInSpan<T>(Span<T> items) => items[0] = default!;

    public static T FirstInArray<T>(T[] items) => items[0];

    public static T FirstInSpan<T>(Span<T> items) => items[0];

    public static T FirstInReadOnlySpan<T>(ReadOnlySpan<T> items) => items[0];

    public static T? First<T>(IEnumerable<T> items)
    {
        foreach (var item in items)
        {
            return item;
        }
        return default;
    }

    public static object? FirstObject(IEnumerable items)
    {
        foreach (var item in items)
        {
            return item;
        }
        return null;
    }
}
