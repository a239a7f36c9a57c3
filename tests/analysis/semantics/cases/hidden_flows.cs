// Effects that hide behind recursion, boxing, covariance and objects that a library makes.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
namespace HiddenFlows;

public class Cell { public int N; public Cell Next; }
public abstract class Voice { public abstract void Go(); }
public class Loud : Voice { public override void Go() => Console.Beep(); }
public class Quiet : Voice { public override void Go() { } }
public static class Recursion
{
    static void Run(Voice v) => v.Go();
    static Voice Descend(int n, Cell x) { if (n > 0) Run(Descend(n - 1, x)); x.Next.Next.N++; return new Quiet(); }
    public static void Buried(Cell c) => Descend(1, new Cell { Next = new Cell { Next = c } }); // expect not-pure
}

public interface IGo { void Go(); }
public struct LoudStruct : IGo { public void Go() => Console.Beep(); }
public class QuietClass : IGo { public void Go() { } }
public static class Boxes
{
    static IGo Box<T>(T t) where T : IGo => t;
    public static void Either(bool b) => (b ? Box(new LoudStruct()) : new QuietClass()).Go(); // expect impure io
    public static void Cast() { foreach (var g in new LoudStruct[1].Cast<IGo>().Append(new QuietClass())) g.Go(); } // expect impure io
}

public class Noisy : Attribute { public virtual void Go() => Console.Beep(); }
public static class Attributes
{
    public static void Cast() => ((Noisy)Attribute.GetCustomAttribute(typeof(Cell), typeof(Noisy))).Go(); // expect impure io
    public static void Filtered() { foreach (var a in typeof(Cell).GetCustomAttributes().OfType<Noisy>()) a.Go(); } // expect impure io
}

public class Shown { public override string ToString() { Console.Beep(); return ""; } }
public static class Covariance
{
    public static string AsObjects(Shown[] xs) { object[] o = xs; return o[0].ToString(); } // expect impure io
    public static string AsSequence(List<Shown> xs) { IEnumerable<object> o = xs; return string.Join(",", o); } // expect impure io
    public static string AsParams(Shown[] xs) => string.Format("{0}", xs); // expect impure io
}

public static class AliasedTables
{
    static readonly List<Action> table = new(), alias = table;
    static readonly Action[] spanned = new Action[1];
    public static void Add(Action a) { alias.Add(a); spanned.AsSpan()[0] = a; }
    public static void Aliased() => table[0](); // expect unknown
    public static void Spanned() => spanned[0](); // expect unknown
}

public class Borrower(List<int> given)
{
    int? count;
    public int Count() => count ??= given.Count; // expect impure writes-this
}
