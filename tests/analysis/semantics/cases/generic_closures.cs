// Local functions and closures are judged with the types that their `T` stands for.
using System;
using System.Collections.Generic;
using System.Linq;
namespace GenericClosures;

public interface IStep { int Step(); static abstract int Next(); }
public sealed class Noisy : IStep
{
    static int count;
    int asked;
    public int Step() => asked++;
    public static int Next() => count++;
    public override string ToString() => $"{asked++}";
}
public sealed class Calm : IStep { public int Step() => 0; public static int Next() => 0; }
public sealed class Announced { public Announced() => Console.WriteLine(); }
public struct Loud { static int asked; public override string ToString() => $"{asked++}"; }

public static class Locals
{
    public static string Shown(Noisy n) { string Show<T>(T x) => x.ToString(); return Show(n); } // expect impure writes-argument
    public static string OfElement(Noisy[] xs) { string Show<T>(T x) => x.ToString(); return Show(xs[0]); } // expect impure writes-argument
    public static string OfStruct() { string Show<T>(T x) => x.ToString(); return Show(new Loud()); } // expect impure writes-static
    public static string OfList(List<Noisy> xs) { string Show<T>(List<T> all) => all[0].ToString(); return Show(xs); } // expect impure writes-argument
    public static string AsGroup(List<Noisy> xs) { string Show<T>(T x) => x.ToString(); return xs.Select(Show).First(); } // expect impure writes-argument
    public static void ByReference(Calm c, int[] xs) { void Set<T>(T x, ref int n) => n = 1; Set(c, ref xs[0]); } // expect impure writes-argument
    public static int Advances(List<Calm> xs) { T Read<T>(ref IEnumerator<T> e) => e.MoveNext() ? e.Current : default; var e = ((IEnumerable<Calm>)xs).GetEnumerator(); return Read(ref e).Step(); } // expect pure
    public static string OfCalm(Calm c) { string Show<T>(T x) => x.ToString(); return Show(c); } // expect pure

    // The local function's `T` is not the first type parameter of the method around it.
    static int Steps<U>(U unused, Noisy n) { int Run<T>(T x) where T : IStep => x.Step(); return Run(n); }
    static int Nexts<U>() { int Run<T>() where T : IStep => T.Next(); return Run<Noisy>(); }
    static object Makes<U>() { T Make<T>() where T : new() => new T(); return Make<Announced>(); }
    public static int Stepped(Noisy n) => Steps(new Calm(), n); // expect impure writes-argument
    public static int Advanced() => Nexts<Calm>(); // expect impure writes-static
    public static object Made() => Makes<Calm>(); // expect not-pure
}

public static class Closures
{
    static Func<T, string> Shower<T>() => x => x.ToString();
    static Func<T> Maker<T>() where T : new() => () => new T();
    public static string Shown(Noisy n) => Shower<Noisy>()(n); // expect impure writes-argument
    public static string OfElement(Noisy[] xs) => Shower<Noisy>()(xs[0]); // expect impure writes-argument
    public static string Selected(Noisy[] xs) => xs.Select(Shower<Noisy>()).First(); // expect impure writes-argument
    public static string OfStruct() => Shower<Loud>()(default); // expect impure writes-static
    public static object Made() => Maker<Announced>()(); // expect not-pure
    public static string OfCalm(Calm c) => Shower<Calm>()(c); // expect pure
}
