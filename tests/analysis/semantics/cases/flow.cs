// Whatever path control takes, a write lands on every object that the variable may hold by then.
using System;
using System.Collections.Generic;
using System.Linq;
namespace Flow;

public class Cell { public int N; public Cell Next; public Cell Link { get; set; } public List<int> Items = new(); public Cell Self() => this; }

public class Paths
{
    Cell own = new();
    int ticks;
    public static void Backwards(Cell c) { var d = new Cell(); again: d.N++; if (d != c) { d = c; goto again; } } // expect impure writes-argument
    public static void Skipped(Cell c, bool b) { var d = c; if (b) goto end; d = new Cell(); end: d.N++; } // expect impure writes-argument
    public static void GotoCase(Cell c, int k) { var d = new Cell(); switch (k) { case 0: d.N++; break; case 1: d = c; goto case 0; } } // expect impure writes-argument
    public static void NoDefault(Cell c, int k) { switch (k) { case 0: c = new Cell(); break; } c.N++; } // expect impure writes-argument
    public static void Breaks(Cell c, bool b) { do { if (b) break; c = new Cell(); } while (false); c.N++; } // expect impure writes-argument
    public static void Continues(Cell c, int[] xs) { var d = new Cell(); foreach (var x in xs) { d.N++; d = c; if (x > 0) continue; d = new Cell(); } } // expect impure writes-argument
    public static void MayNotLoop(Cell c, int n) { while (n-- > 0) c = new Cell(); c.N++; } // expect impure writes-argument
    public static void ShortCircuit(Cell c, bool b) { _ = b && (c = new Cell()) != null; c.N++; } // expect impure writes-argument
    public static void CoalescingAssignment(Cell c) { c ??= new Cell(); c.N++; } // expect impure writes-argument
    public static void ConditionalArgument(Cell c, List<Cell> xs) { xs?.Contains(c = new Cell()); c.N++; } // expect impure writes-argument
    public static void InSwitchArm(Cell c, int k) => (k switch { 0 => c, _ => new Cell() }).N++; // expect impure writes-argument
    public static void TargetFirst(Cell c) { c.Next = c = new Cell(); } // expect impure writes-argument
    public static void SwappedByTuple(Cell c) { var d = new Cell(); (c, d) = (d, c); d.N++; } // expect impure writes-argument
    public static void DefensiveCopy(int[] xs) { xs = xs.ToArray(); xs[0] = 1; } // expect pure
    public static void Replaced(Cell c) { var d = c; d = new Cell(); d.N++; } // expect pure
    public static void WrittenBeforeAliased(Cell c) { var d = new Cell(); d.N++; d = c; } // expect pure
    public static void Deep(Cell c) => c.Next.Next.Next.Next.Next.Next.Next.N++; // expect impure writes-argument
    public static void DeepInFresh(Cell c) { var d = new Cell { Next = new() { Next = new() { Next = new() { Next = new() { Next = c } } } } }; d.Next.Next.Next.Next.Next.N++; } // expect impure writes-argument
    static void Last(Cell c) { if (c.Next == null) c.N++; else Last(c.Next); }
    public static void Recursively(Cell c) => Last(new Cell { Next = new Cell { Next = new Cell { Next = c } } }); // expect impure writes-argument
    static void Two(Cell a, Cell b, Cell c) { a.Next = c; b.Next.N++; }
    public static void AliasedArguments(Cell c) { var d = new Cell(); Two(d, d, c); } // expect impure writes-argument
    public static Cell Prepends(Cell c) { var d = new Cell { Next = c }; d.N++; return d; } // expect pure
    public static void NestedInitialiser(Cell c) { _ = new Cell { Next = c, Link = c.Next }; } // expect pure
    class Wrapper(Cell c) { public Cell Inner { get; } = c; }
    public static object InitialisesOld(Cell c) => new Wrapper(c) { Inner = { N = 1 } }; // expect impure writes-argument
    public static object AddsToOld(Cell c) => new Wrapper(c) { Inner = { Items = { 1 } } }; // expect impure writes-argument
    public static object AddsToNew() => new Cell { Items = { 1 } }; // expect pure
    public static void Anonymous(Cell c) => new { c }.c.N++; // expect impure writes-argument
    public static void Jagged(int[] xs) { var g = new[] { xs }; g[0][0] = 1; } // expect impure writes-argument
    public static void Grid(int[,] g) => g[0, 0] = 1; // expect impure writes-argument
    public static void ListPattern(Cell[] cs) { if (cs is [var c, ..]) c.N++; } // expect impure writes-argument
    public static void NestedPattern(Cell c) { if (c is { Next.Link: { } d }) d.N++; } // expect impure writes-argument
    public static void Entries(Dictionary<int, Cell> d) { foreach (var (_, c) in d) c.N++; } // expect impure writes-argument
    static void Touch(params Cell[] cs) => cs[0].N++;
    static void Overwrite(params int[] xs) => xs[0] = 1;
    public static void Expanded(Cell c) => Touch(c); // expect impure writes-argument
    public static void ExpandedIsFresh(int x) => Overwrite(x); // expect pure
    public static void Unexpanded(int[] xs) => Overwrite(xs); // expect impure writes-argument
    public void FreshThenPublished() { var c = new Cell(); c.N++; own = c; } // expect impure writes-this no-writes-argument
    public int InGuard(int k) => k switch { 0 when ticks++ > 0 => 1, _ => 0 }; // expect impure writes-this
    public int InIndex(int[] xs) => xs[ticks++]; // expect impure writes-this
    public string InAlignment() => $"{ticks++,4:x}"; // expect impure writes-this
    public void InIterator() { for (int i = 0; i < 1; ticks++) i++; } // expect impure writes-this
    public int[] InSize() => new int[ticks++]; // expect impure writes-this
    public void InLock() { lock (own = new Cell()) { } } // expect impure writes-this
    public void Discarded() => _ = ticks++; // expect impure writes-this
    public void Restored() { ticks++; ticks--; } // expect impure writes-this
    public void NeverCalled() { void Tick() => ticks++; } // expect pure
    class Underscore { int _; public void NotADiscard() => _ = 1; } // expect impure writes-this
    public void OutOfScope() { { int ticks = 0; ticks++; } ticks++; } // expect impure writes-this
}
