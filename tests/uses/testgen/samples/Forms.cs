using System;
using System.Collections.Generic;
using System.Linq;

public class Is { public int Length => 1; }

namespace Forms
{
    [Flags] public enum Sides { None = 0, Left = 1, Right = 2, @default = 4 }

    public static class Literals
    {
        public static double NaN() => double.NaN;
        public static double Third() => 1.0 / 3;
        public static double NegativeZero() => -0.0;
        public static float Falling() => float.NegativeInfinity;
        public static float Tiny() => float.Epsilon;
        public static decimal Price() => 1.50m;
        public static long Least() => long.MinValue;
        public static ulong Most() => ulong.MaxValue;
        public static sbyte Small() => -3;
        public static char Quote() => '\'';
        public static string Text() => "a\"b\\c\n\0\u2028\ud800{0}*/";
        public static Sides Both() => Sides.Left | Sides.@default;
        public static Sides Neither() => (Sides)(-8);
        public static int? Nothing() => null;
        public static IReadOnlyList<short> Shorts() => new short[] { 1, -2 };
        public static List<string> Words() => [];
    }

    public static class Overloads
    {
        public static string Of(object value) => "object";
        public static string Of(string value) => "string";
        public static string Of(IEnumerable<int> value) => "sequence";
        public static string Of(int[] value) => "array";
        public static string Of(long? value) => "nullable";
        public static string Of(Func<int, int> value) => "function";
        public static T First<T>(List<T> items) => items.First();
        public static T Never<T>() => throw new InvalidOperationException();
        public static bool TryHalve(int number, out int half) => (half = number / 2) * 2 == number;
        public static double Trace(double[,] square) => square.Cast<double>().Sum();
        public static void Reverse(int[] numbers) => Array.Reverse(numbers);
        [Obsolete("Gone", true)] public static int Old() => 1;
        public static int Span(ReadOnlySpan<int> numbers) => numbers.Length;
    }

    public struct Counter
    {
        public Counter(int start) => Count = start;
        public int Count { get; private set; }
        public void Bump() => Count++;
        public static Counter operator -(Counter counter) => new(-counter.Count);
        public static explicit operator long(Counter counter) => counter.Count;
        public static int BumpCopy(Counter counter) { counter.Bump(); return counter.Count; }
    }

    public class Box<T>
    {
        readonly List<T> items = [];
        int peeks;
        public int Size => items.Count;
        public bool IsEmpty => Size == 0;
        public T this[int index] { get => items[index]; set => items[index] = value; }
        public void Put(T item) => items.Add(item);
        public int Peek() => ++peeks;
        public int Spare => Fickle.Capacity - Size;
    }

    public class Slot<T> where T : struct
    {
        static readonly T Blank = default;
        internal static void Disturb() => (Blank as IList<int>)?.Clear();
        public bool IsBlank => Blank is 0.0;
    }

    public class Base { public virtual string Name => "base"; public int Rank() => 1; }
    public class Derived : Base { public override string Name => "derived"; public new int Rank() => 2; }
    public class Record { public int Length => 1; }
    public class Assert { public int Length => 1; }
    public class RecordTests { public int Length => 1; }

    public class Label
    {
        int notes;
        public int Notes => notes;
        public int Width => 3;
        [System.Diagnostics.Conditional("DEBUG")] public void Note() => notes++;
    }

    public static class Fickle
    {
        static int calls;
        internal static int Capacity => calls;
        public static int Next() => ++calls;
        public static int Year() => DateTime.Now.Year;
        public static string Half() => 0.5.ToString();
        public static int Steady() => 1;
    }
}

namespace Forms.Other
{
    public class Base(Forms.Base inner) { public int Depth => inner is null ? 0 : 1; }
}
