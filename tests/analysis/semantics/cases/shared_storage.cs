// Storage that has two names, though nothing is assigned from one to the other.
using System;
using System.Diagnostics.CodeAnalysis;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
namespace SharedStorage;

public sealed class Cell { public int N; }
public struct Wrapper { public Cell Item; }

[StructLayout(LayoutKind.Explicit)]
public struct Union { [FieldOffset(0)] public Cell A; [FieldOffset(0)] public Cell B; [FieldOffset(8)] public Cell Apart; }
[StructLayout(LayoutKind.Explicit)]
public class Punned { [FieldOffset(0)] public byte[] Bytes; [FieldOffset(0)] public int[] Numbers; }
[StructLayout(LayoutKind.Explicit)]
public struct Nested { [FieldOffset(0)] public Cell A; [FieldOffset(0)] public Wrapper B; }
[StructLayout(LayoutKind.Explicit)]
public unsafe struct Address { [FieldOffset(0)] public long Number; [FieldOffset(0)] public int* Pointer; }
[StructLayout(LayoutKind.Explicit)]
public struct Bits { [FieldOffset(0)] public float Real; [FieldOffset(0)] public int Whole; }
[StructLayout(LayoutKind.Sequential)]
public struct Pair { public Cell A; public Cell B; }

public static class Unions
{
    public static void Overlaid(Cell c) { var u = new Union { B = new Cell() }; u.A = c; u.B.N = 1; } // expect impure writes-argument
    public static void ByReference(Cell c) { var u = new Union { A = c }; ref Cell b = ref u.B; b.N = 1; } // expect impure writes-argument
    public static void InClass(byte[] bytes) => new Punned { Bytes = bytes }.Numbers[0] = 1; // expect impure writes-argument
    public static void InStruct(Cell c) { var u = new Nested { A = c }; u.B.Item.N = 1; } // expect not-pure
    public static unsafe void Forged(long n) { var u = new Address { Number = n }; *u.Pointer = 1; } // expect unknown

    public static void Apart(Cell c) { var u = new Union { A = c, Apart = new Cell() }; u.Apart.N = 1; } // expect pure
    public static int Read(Cell c) => new Union { A = c }.B.N; // expect pure
    public static int ToBits(float x) => new Bits { Real = x }.Whole; // expect pure strict=pure
    public static void InSequence(Cell c) { var p = new Pair { A = c, B = new Cell() }; p.B.N = 1; } // expect pure
}

public class Outs
{
    Cell kept;
    static void Both(Cell c, out Cell a, out Cell b) { a = new Cell(); b = c; a.N = 1; } // expect pure
    static void Mixed(Cell c, out Cell a, ref Cell b) { a = new Cell(); b = c; a.N = 1; }
    static void Refs(Cell c, ref Cell a, ref Cell b) { b = c; a.N = 1; }
    static void Reads(Cell c, in Cell a, out Cell b) { b = c; a.N = 1; }
    static void Passes(Cell c, out Cell a, out Cell b) => Both(c, out a, out b); // expect pure
    static void Numbers(out int a, out int b) { a = 1; b = a; }
    public virtual void Virtual(Cell c, out Cell a, out Cell b) { a = new Cell(); b = c; a.N = 1; }
    void Keeps(Cell c, out Cell a) { a = new Cell(); kept = c; a.N = 1; }

    public static void Twice(Cell c) { Cell x; Both(c, out x, out x); } // expect impure writes-argument
    public static void OutAndRef(Cell c) { Cell x = null; Mixed(c, out x, ref x); } // expect impure writes-argument
    public static void RefAndRef(Cell c) { var x = new Cell(); Refs(c, ref x, ref x); } // expect impure writes-argument
    public static void InAndOut(Cell c) { var x = new Cell(); Reads(c, x, out x); } // expect impure writes-argument
    public static void PassedOn(Cell c) { Cell x; Passes(c, out x, out x); } // expect impure writes-argument
    public static void Elements(Cell c, int i) { var xs = new Cell[1]; Both(c, out xs[0], out xs[i]); } // expect impure writes-argument
    public static void RefLocal(Cell c) { Cell x = null; ref Cell y = ref x; Both(c, out x, out y); } // expect impure writes-argument
    public static void OwnField(Cell c) { var o = new Outs(); o.Keeps(c, out o.kept); } // expect impure writes-argument
    public static void InStruct(Cell c) { Wrapper w; Both(c, out w.Item, out w.Item); } // expect impure writes-argument
    public void Dispatched(Cell c) { Cell x; Virtual(c, out x, out x); } // expect not-pure
    public static void Local(Cell c) { void F(out Cell a, out Cell b) { a = new Cell(); b = c; a.N = 1; } Cell x; F(out x, out x); } // expect not-pure

    public static void Distinct(Cell c) => Both(c, out var x, out var y); // expect pure
    public static void Discarded(Cell c) => Both(c, out _, out _); // expect pure
    public static void Reused(Cell c) { var x = c; Both(c, out x, out var y); } // expect pure
    public static int OfNumbers() { int x; Numbers(out x, out x); return x; } // expect pure
}

public struct Slot
{
    public Cell Item;
    [UnscopedRef] public ref Cell Get() => ref Item;
    [UnscopedRef] public ref Cell Property => ref Item;
    [UnscopedRef] public readonly ref readonly Cell Peek() => ref Item;
    [UnscopedRef] public Span<Cell> AsSpan() => new(ref Item);
}

public static class Unscoped
{
    static ref Cell Make([UnscopedRef] out Cell made) { made = new Cell(); return ref made; }
    static ref readonly Cell Same(in Cell c) => ref c;

    public static void AssignedLater(Cell c) { var s = new Slot(); ref Cell r = ref s.Get(); s = new Slot { Item = c }; r.N = 1; } // expect impure writes-argument
    public static void AssignedThrough(Cell c) { var s = new Slot(); ref Cell r = ref s.Property; s = default; r = c; s.Item.N = 1; } // expect impure writes-argument
    public static void ReadOnly(Cell c) { var s = new Slot(); ref readonly Cell r = ref s.Peek(); s.Item = c; r.N = 1; } // expect impure writes-argument
    public static void InSpan(Cell c) { var s = new Slot(); var span = s.AsSpan(); s = new Slot { Item = c }; span[0].N = 1; } // expect impure writes-argument
    public static void Out(Cell c) { ref Cell r = ref Make(out var x); x = c; r.N = 1; } // expect impure writes-argument
    public static void In(Cell c) { var x = new Cell(); ref readonly Cell r = ref Same(x); x = c; r.N = 1; } // expect impure writes-argument

    public static void OfFresh() { var s = new Slot(); s.Get() = new Cell(); s.Item.N = 1; } // expect pure
    public static int OnlyRead(Cell c) { var s = new Slot { Item = c }; return s.Get().N; } // expect pure
}

public sealed class Link { public Cell Next; }
public sealed class Other { public Cell Item; }

public static unsafe class Punning
{
    static void Stale(out Cell x) { Unsafe.SkipInit(out x); x.N = 1; }

    public static void ReadAsPointer(long n) => **(int**)&n = 1; // expect unknown
    public static void WrittenAsNumber(long n) { int* p = null; *(long*)&p = n; *p = 1; } // expect unknown
    public static void AsOtherClass(Cell c) => Unsafe.As<Link>(new Other { Item = c }).Next.N = 1; // expect not-pure
    public static void AsOtherStruct(Cell c) { var w = new Wrapper { Item = c }; Unsafe.As<Wrapper, Cell>(ref w).N = 1; } // expect not-pure
    public static void NotInitialised(Cell c) { var x = c; Stale(out x); } // expect not-pure

    public static int Bits(float x) => *(int*)&x; // expect pure
    public static void Bytes() { long n = 0; ((byte*)&n)[1] = 1; } // expect pure
    public static void QuickCast() { object o = new Cell(); Unsafe.As<Cell>(o).N = 1; } // expect pure
    public static int SkipsLocal() { Unsafe.SkipInit(out Pair p); p.A = new Cell(); return p.A.N = 1; } // expect pure
}
