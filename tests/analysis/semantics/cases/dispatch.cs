// Virtual, interface and generic calls have the effects of every override that the receiver admits.
using System;
using System.Collections.Generic;
using System.Numerics;
namespace Dispatch;

public static class Log { public static int Hits; public static int Hit() => ++Hits; }
public class Cell { public int N; }
public class Base { public virtual int V() => 0; public int Hidden() => 0; public virtual int Slot() => 0; public virtual Base Copy() => new(); public virtual int P { get => 0; set { } } public virtual int G<T>(T x) => 0; }
public class Mid : Base { public new int Hidden() => Log.Hit(); public new virtual int Slot() => 0; }
public class Leaf : Mid { public override int V() => Log.Hit(); public override int Slot() => Log.Hit(); public override Leaf Copy() { Log.Hit(); return this; } public override int P { set => Log.Hit(); } public override int G<T>(T x) => Log.Hit(); }
public sealed class Calm : Base { public override int V() => base.V() + 1; } // expect pure
public interface IDefault { int Loud() => Log.Hit(); int Quiet() => 1; int Replaced() => 1; }
public interface IRefined : IDefault { int IDefault.Replaced() => Log.Hit(); }
public class Defaulted : IRefined { }
public interface IRun { int Run(); }
public class Explicit : IRun { public int Run() => 0; int IRun.Run() => Log.Hit(); }
public sealed class Still : IRun { public int Run() => 0; }
public interface IInherited { int Go(); }
public class Provider { public int Go() => Log.Hit(); }
public class Adopter : Provider, IInherited { }
public interface IAgain { int Go(); }
public class First : IAgain { public int Go() => 0; }
public class Second : First, IAgain { public new int Go() => Log.Hit(); }
public interface ISource<out T> { T Get(); }
public class Texts : ISource<string> { public string Get() { Log.Hit(); return ""; } }
public class Numbers : ISource<int> { public int Get() => 1; }
public interface ISink<in T> { void Put(T x); }
public class Anything : ISink<object> { public void Put(object x) => Log.Hit(); }
public interface IZero<T> where T : IZero<T> { static abstract T Zero(); static abstract T operator +(T a, T b); }
public struct LoudZero : IZero<LoudZero> { public static LoudZero Zero() { Log.Hit(); return default; } public static LoudZero operator +(LoudZero a, LoudZero b) { Log.Hit(); return a; } }
public class LoudNew { public LoudNew() { Log.Hit(); } }
public abstract class Template { protected Template() { Init(); } protected abstract void Init(); }
public class Filled : Template { protected override void Init() => Log.Hit(); }
public class SelfFilled : Template { int n; protected override void Init() => n = 1; }
public abstract class Orphan { public abstract int Go(); }
public class Box<T> { public T Value; public string Show() => Value.ToString(); public static T Last; }
public class Restless { int n; public override string ToString() => new('.', n++); public override int GetHashCode() => n++; public override bool Equals(object o) => n++ > 0; }
public class Factory<T> where T : new() { public T Make() => new T(); }

public static class Calls
{
    public static int Grandchild(Base b) => b.V(); // expect impure writes-static
    public static int Sealed(Calm c) => c.V(); // expect pure
    public static int Exact() { Base b = new Mid(); return b.V(); } // expect pure
    static int Via(Base b) => b.V();
    public static int ExactThroughCall() => Via(new Calm()); // expect pure
    public static int TypedThroughCall(Calm c) => Via(c); // expect pure
    public static int NotHidden(Base b) => b.Hidden(); // expect pure
    public static int Hiding(Mid m) => m.Hidden(); // expect impure writes-static
    public static int OldSlot(Base b) => b.Slot(); // expect pure
    public static int NewSlot(Mid m) => m.Slot(); // expect impure writes-static
    public static Base Covariant(Base b) => b.Copy(); // expect impure writes-static
    public static int Getter(Leaf l) => l.P; // expect pure
    public static void Setter(Base b) => b.P++; // expect impure writes-static
    public static int GenericOverride(Base b) => b.G(1); // expect impure writes-static
    public static int AsGroup(Base b) { Func<int> f = b.V; return f(); } // expect impure writes-static
    public static int Default(IDefault d) => d.Loud(); // expect impure writes-static
    public static int QuietDefault(IDefault d) => d.Quiet(); // expect pure
    public static int RefinedDefault(IDefault d) => d.Replaced(); // expect impure writes-static
    public static int RefinedOnFresh() => ((IDefault)new Defaulted()).Replaced(); // expect impure writes-static
    public static int Public(Explicit e) => e.Run(); // expect pure
    public static int Cast() => ((IRun)new Explicit()).Run(); // expect impure writes-static
    public static int Inherited(IInherited i) => i.Go(); // expect impure writes-static
    public static int Reimplemented(First f) => ((IAgain)f).Go(); // expect impure writes-static
    public static object Variant(ISource<object> s) => s.Get(); // expect impure writes-static
    public static int OtherInstantiation(ISource<int> s) => s.Get(); // expect pure
    public static void Contravariant(ISink<string> s) => s.Put(""); // expect impure writes-static
    public static int Constrained<T>(T x) where T : IRun => x.Run(); // expect impure writes-static
    public static int ConstrainedToStill(Still s) => Constrained(s); // expect pure
    public static T StaticAbstract<T>() where T : IZero<T> => T.Zero(); // expect impure writes-static
    public static T AbstractOperator<T>(T a) where T : IZero<T> => a + a; // expect impure writes-static
    static T Sum<T>(T a, T b) where T : INumber<T> => a + b;
    public static int GenericMath() => Sum(1, 2); // expect pure
    static T Make<T>() where T : new() => new T();
    public static object NewLoud() => Make<LoudNew>(); // expect not-pure
    public static object NewQuiet() => Make<Cell>(); // expect pure
    public static object NewByClass() => new Factory<LoudNew>().Make(); // expect not-pure
    public static object Activated() => Activator.CreateInstance<LoudNew>(); // expect not-pure
    public static object VirtualInConstructor() => new Filled(); // expect impure writes-static
    public static object OwnStateInConstructor() => new SelfFilled(); // expect pure
    public static int NoImplementation(Orphan o) => o.Go(); // expect unknown
    public static string Text<T>(T x) => x.ToString(); // expect pure
    public static string TextOfObject(object x) => x.ToString(); // expect pure
    public static string TextOfRestless(Restless r) => Text(r); // expect impure writes-argument
    public static string ObjectOfRestless(Restless r) => TextOfObject(r); // expect impure writes-argument
    public static string TextOfFresh() => Text(new Restless()); // expect pure
    public static string TextOfField(Box<Restless> b) => b.Show(); // expect impure writes-argument
    public static string Upcast(Restless r) { object o = r; return o.ToString(); } // expect impure writes-argument
    public static bool ByReference(Restless r) => ReferenceEquals(r, null) || r == null; // expect pure
    public static bool ByComparer(Restless r) => EqualityComparer<Restless>.Default.Equals(r, r); // expect impure writes-argument
    public static int Combined(Restless r) => HashCode.Combine(r, 1); // expect impure writes-argument
    public static void GenericStatic<T>(T x) => Box<T>.Last = x; // expect impure writes-static
}
