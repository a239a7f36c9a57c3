// A caller may narrow a virtual call only when it knows every object that can be the receiver.
using System;
using System.Collections.Generic;
using System.Linq;
namespace Receivers;

public static class Log { public static int Hits; public static int Hit() => ++Hits; }
public class Cell { public int N; }
public class Base { public Base Next; public virtual int V() => 0; public virtual Cell Get(Cell c) => new(); public virtual void Keep(Box b, Cell c) { } public virtual int Run(Func<int> f) => 0; public virtual int Risk() => 0; public int Template() => V(); }
public class Loud : Base { public override int V() => Log.Hit(); public override Cell Get(Cell c) => c; public override void Keep(Box b, Cell c) => b.Cell = c; public override int Run(Func<int> f) => f(); public override int Risk() => throw new Exception(); }
public sealed class Calm : Base { }
public class Forwarding(Base inner) : Base { public override int V() => inner.V(); }
public class Box { public Cell Cell; public Base Held = new Calm(); public int Use() => Held.V(); }
public class Generic<T> : Base { public override int V() => 0; }
public interface IShape { int Area(); }
public struct Square : IShape { public int Area() => 1; }
public class Outer<T> { public class Inner : IShape { public int Area() => Log.Hit(); } }
public interface IHandler<T> { void Handle(T x); }
public class Handler<T> : IHandler<List<T>> { public void Handle(List<T> x) => x.Clear(); }

public class Calls
{
    Base field = new Calm();
    static Base shared = new Calm();
    public void Replace() { field = new Loud(); shared = field; }
    static int Via(Base b) => b.V();
    static int Rebinds(Base b) { b = new Loud(); return b.V(); }
    static int Walks(Base b) => b is null ? 0 : b.V() + Walks(b.Next);
    static int Overwrites(Box b) { b.Held = new Loud(); return b.Use(); }
    static void Swap(ref Base b) => b = new Loud();
    static int Either(Base a, Base b, bool c) => (c ? a : b).V();
    static int Guarded(Base b) { try { return b.Risk(); } catch { return 0; } }
    static Cell Fetch(Base b, Cell c) => b.Get(c);
    static void Store(Base b, Box x, Cell c) => b.Keep(x, c);
    static int Area<T>(T s) where T : IShape => s.Area();
    public static int OneOfTwo(bool c) => Via(c ? new Calm() : new Loud()); // expect impure writes-static
    public static int FreshOrGiven(Base b) => Via(b ?? new Calm()); // expect impure writes-static
    public static int Rebound() => Rebinds(new Calm()); // expect impure writes-static
    public static int DownTheChain() => Walks(new Calm { Next = new Calm { Next = new Calm { Next = new Calm { Next = new Loud() } } } }); // expect impure writes-static
    public static int SealedHead(Calm c) => Walks(c); // expect impure writes-static
    public static int Overwritten() => Overwrites(new Box()); // expect impure writes-static
    public static int Swapped() { Base b = new Calm(); Swap(ref b); return Via(b); } // expect impure writes-static
    public static int Second() => Either(new Calm(), new Loud(), true); // expect impure writes-static
    public static int Decorated() => Via(new Forwarding(new Forwarding(new Loud()))); // expect impure writes-static
    public static int DecoratedCalm() => Via(new Forwarding(new Calm())); // expect pure
    public int FromField() => Via(field); // expect impure writes-static
    public static int FromStatic() => Via(shared); // expect impure writes-static
    public static int Elements(List<Base> bs) => bs.Sum(Via); // expect impure writes-static
    public static int TemplateOnCalm(Calm c) => c.Template(); // expect pure
    public static int TemplateOnFresh() => new Base().Template(); // expect pure
    public static int TemplateOnAny(Base b) => b.Template(); // expect impure writes-static
    public static int Caught() => Guarded(new Loud()); // expect pure no-throws
    public static int Uncaught(Base b) => b.Risk(); // expect pure throws
    public static void ResultMayBeOld(Base b, Cell c) => Fetch(b, c).N++; // expect impure writes-argument
    public static void ResultIsOld(Cell c) => Fetch(new Loud(), c).N++; // expect impure writes-argument
    public static void Linked(Cell c) { var x = new Box(); Store(new Loud(), x, c); x.Cell.N++; } // expect impure writes-argument
    public static int OverrideInvokes(Base b) => b.Run(Log.Hit); // expect impure writes-static
    public static int OverrideIsConditional(Base b, Func<int> f) => b.Run(f); // expect conditional conditions=f
    public static int NestedInGeneric(IShape s) => s.Area(); // expect impure writes-static
    public static int OnStruct(Square s) => Area(s); // expect pure
    public static void OpenImplementation(IHandler<List<int>> h, List<int> xs) => h.Handle(xs); // expect impure writes-argument
    public static int Downcast(object o) => ((Base)o).V(); // expect impure writes-static
    static int Tests(object o) => o is Loud l ? l.V() : 0;
    public static int TestedByCallee(Base b) => Tests(b); // expect impure writes-static
}
