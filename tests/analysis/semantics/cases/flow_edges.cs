// A reassigned variable keeps its old value on every path that misses the assignment.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading.Tasks;
namespace FlowEdges;

public class Cell { public int N; public Cell Next; public bool Take(Cell c) => true; }
public struct Pair { public Cell A, B; }

public static class Paths
{
    static bool Fail() => throw new Exception();
    static void Maybe(ref Cell c, bool b) { if (b) c = new Cell(); }
    static void Pick(Cell a, out Cell b) => b = a;
    [Conditional("NEVER")] static void Erased(Cell c) { }
    public static void GotoDefault(Cell c, int k) { var d = new Cell(); switch (k) { default: d.N++; break; case 1: d = c; goto default; } } // expect impure writes-argument
    public static void GotoLaterCase(Cell c, int k) { var d = new Cell(); switch (k) { case 0: d = c; goto case 1; case 1: d.N++; break; } } // expect impure writes-argument
    public static void FailedGuard(Cell c, int k) { var d = new Cell(); switch (k) { case 0 when (d = c) == null: break; default: d.N++; break; } } // expect impure writes-argument
    public static void FailedArm(Cell c, int k) { var d = new Cell(); _ = k switch { 0 when (d = c) == null => 0, _ => d.N++ }; } // expect impure writes-argument
    public static void FailedFilter(Cell c) { var d = new Cell(); try { Fail(); } catch when ((d = c) == null) { } catch { d.N++; } } // expect impure writes-argument
    public static void AfterCatch(Cell c) { try { Fail(); c = new Cell(); } catch { } c.N++; } // expect impure writes-argument
    public static void FinallyOnBreak(Cell c) { var d = new Cell(); while (true) { try { break; } finally { d = c; } } d.N++; } // expect impure writes-argument
    public static void FinallyOnReturn(Cell c, bool b) { var d = c; try { if (b) return; d = new Cell(); } finally { d.N++; } } // expect impure writes-argument
    public static void InCondition(Cell c) { var d = new Cell(); while (d.N++ < 1) d = c; } // expect impure writes-argument
    public static void InStep(Cell c) { for (var d = new Cell(); d != null; d = c) d.N++; } // expect impure writes-argument
    public static void OneArm(Cell c, bool b) { _ = b ? c = new Cell() : null; c.N++; } // expect impure writes-argument
    public static void RightOfCoalesce(Cell c, Cell e) { _ = e ?? (c = new Cell()); c.N++; } // expect impure writes-argument
    public static void ConditionalStore(Cell c, Cell e) { new List<Cell>().FirstOrDefault()?.Next = c = new Cell(); c.N++; } // expect impure writes-argument
    public static void InErasedCall(Cell c) { Erased(c = new Cell()); c.N++; } // expect impure writes-argument
    public static void InUncalledLambda(Cell c) { Action a = () => c = new Cell(); c.N++; } // expect impure writes-argument
    public static void InUncalledFunction(Cell c) { void F() => c = new Cell(); c.N++; } // expect impure writes-argument
    public static void FunctionDeclaredLater(Cell c) { F(); c = new Cell(); void F() => c.N++; } // expect impure writes-argument
    public static void InQuery(Cell c, int[] xs) { var q = from x in xs select c = new Cell(); c.N++; } // expect impure writes-argument
    public static void ByCallee(Cell c, bool b) { Maybe(ref c, b); c.N++; } // expect impure writes-argument
    public static void ByOut(Cell c) { var d = new Cell(); Pick(c, out d); d.N++; } // expect impure writes-argument
    public static void OtherField(Pair p) { p.A = new Cell(); p.B.N++; } // expect impure writes-argument
    public static void AliasTakenEarly(Cell c) { Cell d = null; ref var r = ref d; d = new Cell(); r = c; d.N++; } // expect impure writes-argument
    public static void ReadThroughAlias(Cell c) { var d = new Cell(); ref var r = ref d; d = c; r.N++; } // expect impure writes-argument
    public static void ThroughSpanOfLocal(Cell c) { var d = new Cell(); var s = new Span<Cell>(ref d); s[0] = c; d.N++; } // expect impure writes-argument
    static void First(Cell a, Cell b) => a.N++;
    public static void ArgumentOrder(Cell c) => First(c, c = new Cell()); // expect impure writes-argument
    public static void NamedOrder(Cell c) { var d = new Cell(); First(b: d = c, a: d); } // expect impure writes-argument
    static void Second(Cell a, Cell b) => b.N++;
    public static void NamedReadEarly(Cell c) => Second(b: c, a: c = new Cell()); // expect impure writes-argument
    static void Increment(ref int n, Cell b) => n++;
    public static void NamedReference(Cell c) { var d = new Cell(); Increment(b: d = c, n: ref d.N); } // expect impure writes-argument
    public static void NamedLocalReference(Cell c, int n) => Increment(b: c = c.Next, n: ref n); // expect pure
    static void Defaulted(int n = 0, Cell a = null, Action b = null, Cell e = null) { a.N++; b(); }
    public static void NamedAfterDefault(Cell c) { var d = new Cell(); Defaulted(e: d = c, b: () => { }, a: d); } // expect impure writes-argument
    public static void ValueAfterTarget(Cell c) { var d = new Cell(); var e = new Cell(); e.Next = (d = c); d.N++; } // expect impure writes-argument
    public static void RefParameter(ref Cell c) { var d = c; c = new Cell(); } // expect impure writes-argument
    static void Both(out Cell a, out Cell b, Cell c) { a = new Cell(); b = c; a.N++; }
    public static void OutAssignedByAlias(out int a) { a = 0; ref int r = ref a; r++; } // expect pure
    public static void OutThenStored(Cell c, out Cell d) { d = new Cell { Next = c }; d.Next.N++; } // expect impure writes-argument
}
