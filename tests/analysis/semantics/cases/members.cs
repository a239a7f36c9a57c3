// Constructors, records, accessors, operators and extension members, up to C# 14.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
namespace Members;

public static class Log { public static int Hits; public static int Hit() => ++Hits; }
public class Cell { public int N; public Cell Next; }
public class Node
{
    readonly List<Node> children = new();
    readonly Cell cell;
    public Node() { children.Add(this); } // expect pure
    public Node(Node parent) { parent.children.Add(this); } // expect impure writes-argument
    public Node(Cell c) { cell = c; cell.N++; } // expect impure writes-argument
    public Node(int n) : this(new Cell()) { } // expect pure
    public Node(long n) : this(Log.Hit()) { } // expect impure writes-static
    public Node(List<Node> all) { children = all; Adopt(); } // expect impure writes-argument
    void Adopt() => children.Add(this);
}
public class Initialised { int id = Log.Hit(); public Initialised() { } } // expect impure writes-static
public class AutoInitialised { public int Id { get; } = Log.Hit(); }
public class Parent(int n);
public class Child() : Parent(Log.Hit());
public class OptionalBase { public OptionalBase(int n = 0) { Log.Hit(); } }
public class ImplicitChild : OptionalBase;
public class Captures(Cell cell) { public void Bump() => cell.N++; } // expect impure writes-this
public record Bag(List<int> Items, int Size);
public record Copying { public Copying() { } protected Copying(Copying other) { Log.Hit(); } }
public record Root;
public record Branch : Root { public Branch() { } protected Branch(Branch other) : base(other) { Log.Hit(); } }
public record Checked { public int N { get; init { Log.Hit(); field = value; } } }
public record Printing { protected virtual bool PrintMembers(System.Text.StringBuilder b) => Log.Hit() > 0; }
public record struct Spot(int X) { public void Move() => X++; } // expect impure writes-this
public struct Eager { public Eager() { Log.Hit(); } }
public class Fields
{
    public int Reads => field++; // expect impure writes-this
    public int Clamped { get; set => field = Math.Max(0, value); } // expect impure writes-this
    public static int Shared { get; set => field = value; } // expect impure writes-static
}
public class Sum
{
    public int N;
    public void operator +=(int n) => N += n; // expect impure writes-this
    public void operator ++() => N++; // expect impure writes-this
    public static Sum operator +(Sum a, int n) => new() { N = a.N + n }; // expect pure
    public static Sum operator -(Sum a, int n) => new() { N = a.N - n };
    public static Sum operator checked -(Sum a, int n) { Log.Hit(); return a; }
}
public class Truth
{
    public static bool operator true(Truth t) => Log.Hit() > 0;
    public static bool operator false(Truth t) => Log.Hit() > 0;
    public static Truth operator &(Truth a, Truth b) => a;
}
public struct Metre
{
    public static implicit operator Metre(int n) { Log.Hit(); return default; }
    public static explicit operator long(Metre m) => Log.Hit();
    public static bool operator ==(Metre a, Metre b) => Log.Hit() > 0;
    public static bool operator !=(Metre a, Metre b) => false;
    public static Metre operator -(Metre a) { Log.Hit(); return a; }
}
public class Ranged { public int Length => Log.Hit(); public int this[int i] => 0; }
public class Sliced { public int Length => 0; public int this[int i] => 0; public Sliced Slice(int a, int b) { Log.Hit(); return this; } }
public class Pinned { int x; public ref int GetPinnableReference() { Log.Hit(); return ref x; } }
[CollectionBuilder(typeof(Built), "Create")]
public class Built : IEnumerable<int> { public static Built Create(ReadOnlySpan<int> xs) { Log.Hit(); return new(); } public IEnumerator<int> GetEnumerator() { yield break; } IEnumerator IEnumerable.GetEnumerator() => GetEnumerator(); }
public class Adding : IEnumerable<int> { public void Add(int x) => Log.Hit(); public IEnumerator<int> GetEnumerator() { yield break; } IEnumerator IEnumerable.GetEnumerator() => GetEnumerator(); }
[InterpolatedStringHandler] public struct Handler(int a, int b) { public void AppendLiteral(string s) { } public void AppendFormatted<T>(T x) => Log.Hit(); }
public class Maybe { public Maybe Select(Func<int, int> f) { Log.Hit(); return this; } }
public static class Blocks
{
    extension(Cell c)
    {
        public int Twice => c.N * 2; // expect pure level=pure
        public int Taken => c.N--; // expect impure writes-argument
        public int Value { get => c.N; set => c.N = value; }
        public void Bump() => c.N++; // expect impure writes-argument no-writes-this
        public static Cell Loud() { Log.Hit(); return new(); }
        public static Cell operator *(Cell a, int n) { a.N *= n; return a; }
    }
    extension(ref int n) { public void Up() => n++; } // expect impure writes-argument
    extension<T>(List<T> xs) { public void Push(T x) => xs.Add(x); }
    public static void Deconstruct(this Cell c, out int a, out int b) => a = b = c.N++;
    public static IEnumerator<int> GetEnumerator(this Cell c) { c.N++; yield break; }
}

public static class Uses
{
    public static object PropertyInitialiser() => new AutoInitialised(); // expect impure writes-static
    public static object BaseArguments() => new Child(); // expect impure writes-static
    public static object ImplicitBase() => new ImplicitChild(); // expect impure writes-static
    public static void Captured(Cell c) => new Captures(c).Bump(); // expect impure writes-argument
    public static void ShallowWith(Bag b) => (b with { Size = 1 }).Items.Add(1); // expect impure writes-argument
    public static void Deconstructed(Bag b) { var (items, _) = b; items.Add(1); } // expect impure writes-argument
    public static object CopyConstructor(Copying c) => c with { }; // expect impure writes-static
    public static object DerivedCopy(Root r) => r with { }; // expect impure writes-static
    public static object Init(Checked c) => c with { N = 1 }; // expect impure writes-static
    public static string Printed(Printing p) => p.ToString(); // expect impure writes-static
    public static bool Compared(Spot a, Spot b) => a == b; // expect pure level=pure
    public static object StructConstructor() => new Eager(); // expect impure writes-static
    public static object StructDefault() => (default(Eager), new Eager[1]); // expect pure
    public static void InPlace(Sum s) => s += 1; // expect impure writes-argument
    public static void Incremented(Sum s) { s++; } // expect impure writes-argument
    public static void NotInPlace(Sum s) => s -= 1; // expect pure
    public static Sum CheckedOperator(Sum s) => checked(s - 1); // expect impure writes-static
    public static int Condition(Truth t) => t ? 1 : 0; // expect impure writes-static
    public static Truth AndAlso(Truth t) => t && t; // expect impure writes-static
    public static Metre[] InArray() => [1]; // expect impure writes-static
    public static (Metre, int) InTuple((int, int) t) => t; // expect impure writes-static
    public static Metre? Lifted(int? n) => n; // expect impure writes-static
    public static Metre? LiftedOperator(Metre? m) => -m; // expect impure writes-static
    public static Metre InArm(bool b, Metre m) => b ? m : 1; // expect impure writes-static
    public static Metre InCoalesce(Metre? m) => m ?? 1; // expect impure writes-static
    public static IEnumerable<Metre> InYield() { yield return 1; } // expect impure writes-static
    public static Metre InLambda() { Func<Metre> f = () => 1; return f(); } // expect impure writes-static
    public static void InDeconstruction() { (Metre m, int n) = (1, 2); } // expect impure writes-static
    public static void InForeach(Metre[] ms) { foreach (long n in ms) { } } // expect impure writes-static
    public static bool TupleEquality(Metre m) => (m, 1) == (m, 1); // expect impure writes-static
    public static int FromEnd(Ranged r) => r[^1]; // expect impure writes-static
    public static bool Listed(Ranged r) => r is [1]; // expect impure writes-static
    public static object Range(Sliced s) => s[1..]; // expect impure writes-static
    public static unsafe void Pins(Pinned p) { fixed (int* q = p) { } } // expect impure writes-static
    public static Built Builder() => [1]; // expect impure writes-static
    static void Many(params Adding xs) { }
    public static void ParamsCollection() => Many(1, 2); // expect impure writes-static
    static void Say(Handler h) { }
    public static void Handled() => Say($"a{1}"); // expect impure writes-static
    public static object OwnQuery(Maybe m) => from x in m select x + 1; // expect impure writes-static
    public static int ExtensionGetter(Cell c) => c.Taken; // expect impure writes-argument
    public static bool ExtensionInPattern(Cell c) => c is { Taken: 1 }; // expect impure writes-argument
    public static void ExtensionSetter(Cell c) => c.Value += 1; // expect impure writes-argument
    public static Cell ExtensionOnFresh() { var c = new Cell { Value = 1 }; c.Bump(); return c; } // expect pure
    public static Cell ExtensionStatic() => Cell.Loud(); // expect impure writes-static
    public static int ExtensionAsStatic(Cell c) => Blocks.get_Taken(c); // expect not-pure
    public static Cell ExtensionOperator(Cell c) => c * 2; // expect impure writes-argument
    public static void ExtensionByRef(Cell c) => c.N.Up(); // expect impure writes-argument
    public static void ExtensionGeneric(List<int> xs) => xs.Push(1); // expect impure writes-argument
    public static void ExtensionGroup(Cell c) { Action a = c.Bump; a(); } // expect impure writes-argument
    public static void ExtensionDeconstruct(Cell c) { var (a, b) = c; } // expect impure writes-argument
    public static void ExtensionEnumerator(Cell c) { foreach (var x in c) { } } // expect impure writes-argument
    public static void ConditionalAssignment(Cell c) => c?.Next?.N = 1; // expect impure writes-argument
}

public partial class Parts
{
    int n;
    partial void Absent(int x);
    partial void Present();
    public partial int Size { get; }
    public partial Parts();
    public void CallsAbsent() => Absent(1); // expect pure
    public void CallsPresent() => Present(); // expect impure writes-this
    public int Reads() => Size; // expect impure writes-this
    public static object Makes() => new Parts(); // expect impure writes-static
}
public partial class Parts
{
    partial void Present() => n++; // expect impure writes-this
    public partial int Size => n++; // expect impure writes-this
    public partial Parts() { Log.Hit(); } // expect impure writes-static
}
