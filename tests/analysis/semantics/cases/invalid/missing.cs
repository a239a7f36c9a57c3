// What a missing library does is never assumed: neither that it is harmless, nor that it is not.
using System;
using System.Collections.Generic;
using System.Linq;
using Absent;

public class Cell { public int N; }
public class Orphan : MissingBase
{
    int own;
    public Orphan() { } // expect unknown
    public int Own() => own; // expect pure
    public void Writes() => own++; // expect impure writes-this
    public int Inherited() => Size; // expect unknown
    public void Assigns() => Size = 1; // expect not-pure
    public void Calls() => Refresh(); // expect unknown no-writes-this
    public override int Measure() => base.Measure(); // expect unknown
    public string Text() => ToString(); // expect unknown
    public static object Makes() => new Orphan(); // expect unknown
    public static string Shows(Orphan o) => $"{o}"; // expect unknown
    int Put(object o) => 0;
    public int MaybeInheritedOverload() => Put(1); // expect pure
}
public class Implicit : MissingBase { }

public class Uses
{
    static int hits;
    Widget kept;
    public static Widget Passes(Widget w) => w; // expect pure
    public static int Ignores(Widget w, int n) => n + 1; // expect pure
    public static bool IsNull(Widget w) => w is null; // expect pure
    public static int Counts(List<Widget> ws) => ws.Count; // expect pure
    public static string Names() => nameof(Widget) + typeof(Widget).Name; // expect pure
    public void Keeps(Widget w) => kept = w; // expect impure writes-this
    public static int Reads(Widget w) => w.Size; // expect unknown level=unknown
    public static void Sets(Widget w) => w.Size = 1; // expect not-pure
    public static object Makes() => new Widget(); // expect unknown
    public static Widget TargetTyped() => new(); // expect unknown
    public static Widget Collected() => [1]; // expect unknown
    public static object Derived() => new Implicit(); // expect unknown
    public static Widget Adds(Widget a) => a + a; // expect unknown
    public static bool Compares(Widget a, Widget b) => a == b; // expect unknown
    public static int Converts(Widget w) => w; // expect unknown
    public static Widget ConvertsTo() => 1; // expect unknown
    public static int Casts(Widget w) => (int)w; // expect unknown
    public static int Tests(Widget w) => w ? 1 : 0; // expect unknown
    public static object Indexes(Widget w) => w[0]; // expect unknown
    public static void Invokes(Widget w) => w(); // expect unknown
    public static void Loops(Widget w) { foreach (var x in w) { } } // expect unknown
    public static void Disposes(Widget w) { using (w) { } } // expect not-pure
    public static void Unpacks(Widget w) { var (a, b) = w; } // expect unknown
    public static bool Matches(Widget w) => w is { Size: 1 }; // expect unknown
    public static async void Awaits(Widget w) => await w; // expect unknown
    public static string Formats(Widget w) => $"{w}"; // expect unknown
    public static object Hashes(Widget w) => new HashSet<Widget> { w }; // expect unknown
    public static object Copies(Widget w) => w with { }; // expect unknown
    public static object Extends(int[] xs) => xs.Shake(); // expect unknown no-writes-argument
    public static object MaybeExtension(Widget w) => w.Count(); // expect unknown
    public static void HandsOver(Cell c) => Widget.Take(c); // expect unknown no-writes-argument
    public static void HandsLambda() => Widget.Later(() => hits++); // expect not-pure
    public static void WritesResult() { Cell c = Widget.Find(); c.N++; } // expect unknown
    public static int AlsoWrites() => hits = Widget.Count(); // expect impure writes-static
    public static int AlsoThrows() => Widget.Count() > 0 ? 1 : throw new Exception(); // expect unknown throws level=impure strict=impure
    public static int AlsoCalls(Func<int> f) => f() + Widget.Count(); // expect unknown
    static int Agree(int x) => 1;
    static int Agree(string x) => 2;
    static int Differ(int x) => 1;
    static int Differ(string x) => hits++;
    static int Loud(int x) => hits++;
    static int Loud(string x) => hits--;
    public static int Disagreeing(Widget w) => Differ(w); // expect unknown no-writes-static
    public static int AllImpure(Widget w) => Loud(w); // expect impure writes-static
    public static int WrongArity() => Agree(1, 2); // expect unknown
    [Absent.Marked] public static int Attributed() => 1; // expect pure
}

public partial class Generated
{
    public partial int Made();
    public int CallsUnimplemented() => Made(); // expect unknown
    public int ReadsOtherPart() => fromOtherPart; // expect unknown
}
public class Cyclic : Cyclic { public int One() => 1; } // expect pure
