// Names and overloads bind as the compiler binds them; each has a quiet twin and a loud one.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Threading.Tasks;
using static Binding.Imported;
using Pair = (Binding.Cell Cell, int N);
namespace Binding;

public static class Log { public static int Hits; public static int Hit() => ++Hits; }
public static class Imported { public static int Shadowed() => Log.Hit(); public static int Reached() => Log.Hit(); public static int Count; }
public static class Math { public static int Abs(int x) => Log.Hit(); }
public class Cell { public int N; public int Get(long x) => 0; int Private() => 0; public int Named => 0; }
public class Base { public int Put(int x) => 0; public virtual int Over(int x) => 0; }
public class Derived : Base { public int Put(object x) => Log.Hit(); public override int Over(int x) => 0; public int Over(double x) => Log.Hit(); }
public class Colour { public static int Make() => Log.Hit(); public int Shade() => 0; }
public class Generic { public static int Go() => 0; }
public class Generic<T> { public static int Go() => Log.Hit(); public int Put(T x) => Log.Hit(); public int Put(int x) => 0; public int Any(T x) => Put(x); }
public enum Gear { Low }
public static class Extensions
{
    public static int Get(this Cell c, int x) => Log.Hit();
    public static int Get(this Cell c, string x) => Log.Hit();
    public static int Private(this Cell c) => Log.Hit();
    public static int Named(this Cell c) => Log.Hit();
    public static int Sum(this IEnumerable<short> xs) => Log.Hit();
    public static Cell First(this IEnumerable<Cell> xs) { Log.Hit(); return null; }
    public static void Add(this Stack<int> s, int x) => Log.Hit();
}

public class Calls
{
    Colour Colour { get; } = new();
    static int Shadowed() => 0;
    static int Width(int x) => 0; static int Width(long x) => Log.Hit();
    static int Sign(int x) => Log.Hit(); static int Sign(uint x) => 0;
    static int Null(object x) => 0; static int Null(string x) => Log.Hit();
    static int Open<T>(T x) => Log.Hit(); static int Open(object x) => 0;
    static int Rest(params int[] x) => 0; static int Rest(params ReadOnlySpan<int> x) => Log.Hit();
    static int Optional(int x) => 0; static int Optional(int x, int y = 0) => Log.Hit();
    static int Lambda(Action f) => 0; static int Lambda(Func<int> f) => Log.Hit();
    static int Async(Action f) => 0; static int Async(Func<Task> f) => Log.Hit();
    static int Result(Func<int> f) => 0; static int Result(Func<double> f) => Log.Hit();
    static int Zero(Gear g) => Log.Hit(); static int Zero(object o) => 0;
    static int Spans(IEnumerable<int> x) => 0; static int Spans(ReadOnlySpan<int> x) => Log.Hit();
    static int Text(string s) => 0; static int Text(FormattableString s) => Log.Hit();
    static int Passing(int x) => 0; static int Passing(in int x) => Log.Hit();
    static int Ranked(int x) => 0; [OverloadResolutionPriority(1)] static int Ranked(long x) => Log.Hit();
    static int Bounded<T>(T x) where T : struct => 0; static int Bounded(object x) => Log.Hit();
    public static int OwnBeforeImported() => Shadowed(); // expect pure
    public static int ImportedMethod() => Reached(); // expect impure writes-static
    public static void ImportedField() => Count++; // expect impure writes-static
    public static int OwnMath() => Math.Abs(1); // expect impure writes-static
    public static int GlobalMath() => global::System.Math.Abs(1); // expect pure
    public static int InstanceFirst(Cell c) => c.Get(1); // expect pure
    public static int Inapplicable(Cell c) => c.Get(""); // expect impure writes-static
    public static int Inaccessible(Cell c) => c.Private(); // expect impure writes-static
    public static int NotInvocable(Cell c) => c.Named(); // expect impure writes-static
    public static Cell NearerExtension(Cell[] cs) => cs.First(); // expect impure writes-static
    public static int FartherExtension(int[] xs) => xs.Sum(); // expect pure
    public static object ExtensionAdd() => new Stack<int> { 1 }; // expect impure writes-static
    public static int DerivedFirst(Derived d) => d.Put(1); // expect impure writes-static
    public static int OverrideIgnored(Derived d) => d.Over(1); // expect impure writes-static
    public int SameNameStatic() => Colour.Make(); // expect impure writes-static
    public int SameNameInstance() => Colour.Shade(); // expect pure
    public static int NoArity() => Generic.Go(); // expect pure
    public static int Arity() => Generic<int>.Go(); // expect impure writes-static
    public static int MoreSpecific(Generic<int> g) => g.Put(1); // expect pure
    public static int BoundOnce(Generic<int> g) => g.Any(1); // expect impure writes-static
    public static int Promoted(byte b) => Width(b + b); // expect pure
    public static int Widened(uint a, int b) => Width(a + b); // expect impure writes-static
    public static int BigLiteral() => Width(3000000000); // expect impure writes-static
    public static int Signed(ushort x) => Sign(x); // expect impure writes-static
    public static int NullLiteral() => Null(null); // expect impure writes-static
    public static int GenericIsExact() => Open(""); // expect impure writes-static
    public static int PlainOnTie(object o) => Open(o); // expect pure
    public static int ParamsSpan() => Rest(1, 2); // expect impure writes-static
    public static int NoDefaults() => Optional(1); // expect pure
    public static int ByName() => Optional(y: 1, x: 1); // expect impure writes-static
    public static int Valued() => Lambda(() => Shadowed()); // expect impure writes-static
    public static int Awaitable() => Async(async () => { }); // expect impure writes-static
    public static int ByResult() => Result(() => 1); // expect pure
    public static int ZeroIsAnEnum() => Zero(0); // expect impure writes-static
    public static int OneIsNot() => Zero(1); // expect pure
    public static int ArrayToSpan(int[] xs) => Spans(xs); // expect impure writes-static
    public static int Interpolated() => Text($"{1}"); // expect pure
    public static int ByValue(int x) => Passing(x); // expect pure
    public static int ByIn(int x) => Passing(in x); // expect impure writes-static
    public static int Priority() => Ranked(1); // expect impure writes-static
    public static int ConstraintFails() => Bounded(""); // expect impure writes-static
    public static int GroupOverload(long[] xs) => xs.Select(Width).Sum(); // expect impure writes-static
    public static void AliasedTuple(Pair p) => p.Cell.N++; // expect impure writes-argument
    public static int LocalFunctionFirst() { return Shadowed(); int Shadowed() => Log.Hit(); } // expect impure writes-static
    public static int AtRunTime(dynamic d) => Width(d); // expect unknown
    public static int CastToDynamic(int x) => Sign((dynamic)x); // expect not-pure
    static int nameof(int x) => Log.Hit();
    public static int NotTheOperator(int x) => nameof(x); // expect impure writes-static
    public static int Escaped() => @Re\u0061ched(); // expect impure writes-static
}
