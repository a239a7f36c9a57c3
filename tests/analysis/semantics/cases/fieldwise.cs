// Members that nobody wrote run those of the fields, and a conversion does not hide a value's type.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
namespace Fieldwise;

public sealed class Noisy
{
    int touched;
    public override int GetHashCode() => ++touched;
    public override bool Equals(object other) => ++touched > 0;
    public override string ToString() => $"{++touched}";
}
public sealed class Calm { public override int GetHashCode() => 1; public override bool Equals(object other) => true; }
public struct Loud { static int asked; public override bool Equals(object other) => asked++ > 0; public override int GetHashCode() => 0; }
public struct Holder { public Noisy Item; }
public struct Outer { public int N; public Holder Inner; }
public struct HoldsLoud { public Loud Item; }
public struct Box<T> { public T Item { get; set; } }
public struct Plain { public int N; public string Text; public Calm Item; }
public struct Overrides { public Noisy Item; public override bool Equals(object other) => true; public override int GetHashCode() => 0; }
public struct AsksBase
{
    public Noisy Item;
    public override bool Equals(object other) => base.Equals(other); // expect impure
    public override int GetHashCode() => base.GetHashCode(); // expect impure
}

public static class Anonymous
{
    public static int Hash(Noisy n) => new { n }.GetHashCode(); // expect impure writes-argument
    public static bool Equal(Noisy n) => new { n, k = 1 }.Equals(new { n, k = 2 }); // expect impure writes-argument
    public static string Text(Noisy n) => new { n }.ToString(); // expect impure writes-argument
    public static string Interpolated(Noisy n) => $"{new { n }}"; // expect impure writes-argument
    public static string Nested(Noisy n) => new { inner = new { n } }.ToString(); // expect impure writes-argument
    public static string Boxed(Noisy n) { object o = new { n }; return o.ToString(); } // expect impure writes-argument
    public static int Grouped(List<Noisy> xs) => xs.GroupBy(n => new { n }).Count(); // expect impure writes-argument
    public static int Distinct(List<Noisy> xs) => xs.Select(n => new { n }).Distinct().Count(); // expect impure writes-argument
    static string Show<T>(T value) => new { value }.ToString(); // expect pure
    public static string Generic(Noisy n) => Show(n); // expect impure writes-argument
    public static int OfTuple(Noisy n) => (n, 1).GetHashCode(); // expect impure writes-argument
    public static string OfPair(KeyValuePair<int, Noisy> pair) => pair.ToString(); // expect impure writes-argument
    public static int OfNullable(Holder? h) => h.GetHashCode(); // expect impure writes-argument

    public static string OfFresh() => new { n = new Noisy() }.ToString(); // expect pure
    public static string OfNumber(double x) => new { x }.ToString(); // expect pure reads-culture
    public static int OfCalm(Calm c) => new { c, k = 1 }.GetHashCode(); // expect pure
    public static int GroupedByText(List<string> xs) => xs.GroupBy(s => new { s, s.Length }).Count(); // expect pure no-nondeterministic
    public static int Projected(List<Noisy> xs) => xs.Select(n => new { n }).Count(); // expect pure
}

public static class Structs
{
    public static bool Equal(Holder a, Holder b) => a.Equals(b); // expect impure writes-argument
    public static int Hash(Holder a) => a.GetHashCode(); // expect impure writes-argument
    public static bool Nested(Outer a, Outer b) => a.Equals(b); // expect impure writes-argument
    public static bool WithoutReferences(HoldsLoud a) => a.Equals(a); // expect impure writes-static
    public static bool Generic(Box<Noisy> a) => a.Equals(a); // expect impure writes-argument
    public static bool Static(Holder a, Holder b) => Equals(a, b); // expect impure writes-argument
    public static bool Searched(List<Holder> xs, Holder a) => xs.Contains(a); // expect impure writes-argument
    public static bool ByDefaultComparer(Holder a) => EqualityComparer<Holder>.Default.Equals(a, a); // expect impure writes-argument

    public static string Text(Holder a) => a.ToString(); // expect pure
    public static bool OfPlain(Plain a, Plain b) => a.Equals(b); // expect pure
    public static bool OfGenericText(Box<string> a) => a.Equals(a); // expect pure
    public static bool Overridden(Overrides a) => a.Equals(a); // expect pure
    public static bool PlainKey(Dictionary<Plain, int> map, Plain a) => map.ContainsKey(a); // expect pure no-nondeterministic
}

public class Conversions
{
    static readonly List<Noisy> all = new();
    readonly Noisy own = new();
    static string Show(object o) => o.ToString(); // expect pure
    string Describe(object o) => $"{o}"; // expect pure
    Noisy Own() => own;
    static string Joined(IEnumerable<object> xs) { var text = ""; foreach (var x in xs) text += x; return text; } // expect pure
    static string JoinedAny<T>(List<T> xs) where T : class => Joined(xs); // expect pure

    public List<string> Group(List<Noisy> xs) => xs.Select(Show).ToList(); // expect impure writes-argument
    public string[] InstanceGroup(Noisy[] xs) => Array.ConvertAll(xs, Describe); // expect impure writes-argument
    public List<string> LibraryGroup(List<Noisy> xs) => xs.Select(Convert.ToString).ToList(); // expect impure writes-argument
    public List<string> LocalFunction(List<Noisy> xs) { string Local(object o) => o.ToString(); return xs.Select(Local).ToList(); } // expect impure writes-argument
    public string Assigned(Noisy n) { Func<Noisy, string> show = Show; return show(n); } // expect impure writes-argument
    public string Variant(Noisy n) { Func<object, string> any = Show; Func<Noisy, string> show = any; return show(n); } // expect impure writes-argument
    public List<string> Delegate(List<Noisy> xs) { Func<object, string> any = Show; return xs.Select(any).ToList(); } // expect impure writes-argument
    static Func<T, string> Narrowed<T>(Func<object, string> any) where T : class => any;
    public string GenericVariant(Noisy n) { string Run<T>(T x, Func<object, string> any) where T : class => ((Func<T, string>)any)(x); return Run(n, Show); } // expect impure writes-argument
    public string Returned(Noisy n) => Narrowed<Noisy>(Show)(n); // expect impure writes-argument
    public string Result() { Func<object> get = Own; return get().ToString(); } // expect impure writes-this
    public string Receiver(Noisy n) { Func<string> text = ((object)n).ToString; return text(); } // expect impure writes-argument
    public string Cast(List<Noisy> xs) => Joined(xs.Cast<object>()); // expect impure writes-argument
    public string Nested(List<List<Noisy>> xs) => Joined(((IEnumerable<IEnumerable<object>>)xs).First()); // expect impure writes-argument
    public string Pairs(List<(int, Noisy)> xs) => Joined(xs.Cast<object>()); // expect impure writes-argument
    public string OfStatic() => Joined(all); // expect impure writes-static
    public string OfGeneric(List<Noisy> xs) => JoinedAny(xs); // expect impure writes-argument
    public string Untyped(List<Noisy> xs) { foreach (var x in (IEnumerable)xs) return x.ToString(); return ""; } // expect impure writes-argument

    public List<string> GroupOnText(List<string> xs) => xs.Select(Show).ToList(); // expect pure
    public List<string> GroupOnCalm(List<Calm> xs) => xs.Select(Show).ToList(); // expect pure
    public string JoinedText(List<string> xs) => JoinedAny(xs); // expect pure
}
