// Structs are copied, but references, spans and pointers reach the original.
using System;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
namespace Values;

public class Cell { public int N; }
public interface IBump { void Bump(); }
public struct Counter : IBump
{
    public int N;
    public Counter(int n) { this = default; N = n; } // expect pure
    public void Bump() => N++; // expect impure writes-this
    public void Reset() => this = default; // expect impure writes-this
    public Counter Next() { var c = this; c.N++; return c; } // expect pure
    public readonly int OnCopy() { Bump(); return N; } // expect pure
}
public struct Outer { public Counter Inner; public int[] Items; }
public ref struct Cursor { public ref int At; public Cursor(ref int at) { At = ref at; } public void Set() => At = 1; }
public ref struct Writer(Span<int> target) { Span<int> rest = target; public void Put(int x) { rest[0] = x; rest = rest[1..]; } public void Skip() => rest = rest[1..]; }
[InlineArray(4)] public struct Four { int first; }
public unsafe struct Fixed { public fixed int Items[4]; }
public static class Extensions { public static void Up(this ref Counter c) => c.N++; public static void UpCopy(this Counter c) => c.N++; }

public class Uses
{
    Counter mutable;
    readonly Counter frozen;
    Counter Property { get; set; }
    Counter? optional;
    Four four;
    (int A, int B) pair;
    readonly IBump boxed = new Counter();
    static Counter shared;
    public void ReadonlyField() => frozen.Bump(); // expect pure
    public void ThroughProperty() => Property.Bump(); // expect pure
    public void ThroughNullable() => optional?.Bump(); // expect pure
    public void Parenthesised() => (mutable).Bump(); // expect impure writes-this
    public static void InParameter(in Counter c) => c.Bump(); // expect pure
    public static void ArrayElement(Counter[] cs) => cs[0].Bump(); // expect impure writes-argument
    public static void ListElement(List<Counter> cs) => cs[0].Bump(); // expect pure
    public static void LoopVariable(Counter[] cs) { foreach (var c in cs) c.Bump(); } // expect pure
    public static void RefLoopVariable(Span<Counter> cs) { foreach (ref var c in cs) c.Bump(); } // expect impure writes-argument
    public static void NestedByValue(Outer o) => o.Inner.Bump(); // expect pure
    public static void ArrayInStruct(Outer o) { var p = o; p.Items[0] = 1; } // expect impure writes-argument
    public void BoxesACopy() => ((IBump)mutable).Bump(); // expect pure
    public void InTheBox() => boxed.Bump(); // expect impure writes-this
    public static void Unboxed(object o) => ((Counter)o).Bump(); // expect pure
    public static void UnboxedInPlace(object o) => Unsafe.Unbox<Counter>(o).Bump(); // expect not-pure
    static void ByRef<T>(ref T x) where T : IBump => x.Bump();
    static void ByValue<T>(T x) where T : IBump => x.Bump();
    public void GenericByRef() => ByRef(ref mutable); // expect impure writes-this
    public void GenericByValue() => ByValue(mutable); // expect pure
    public void GenericOnBox() => ByValue(boxed); // expect impure writes-this
    public void RefExtension() => mutable.Up(); // expect impure writes-this
    public void ValueExtension() => mutable.UpCopy(); // expect pure
    public static void Static() => shared.Bump(); // expect impure writes-static
    public void TupleField() => pair.A++; // expect impure writes-this
    public static void RefConditional(bool b, Cell c) { int x = 0; (b ? ref x : ref c.N) = 1; } // expect impure writes-argument
    public static void RefReassigned(Cell c) { int x = 0; ref int r = ref x; r = ref c.N; r = 1; } // expect impure writes-argument
    public static void RefToLocalReference(Cell c) { var d = new Cell(); ref var r = ref d; r = c; d.N++; } // expect impure writes-argument
    static void Swap<T>(ref T a, ref T b) => (a, b) = (b, a);
    public static void SwappedIn(Cell c) { var d = new Cell(); Swap(ref c, ref d); d.N++; } // expect impure writes-argument
    public static int SwapsOwnParameters(int a, int b) { Swap(ref a, ref b); return a; } // expect pure
    public static void OutThenWrite(Cell c, out Cell d) { d = c; d.N++; } // expect impure writes-argument
    public static void OutFresh(out Cell d) { d = new Cell(); d.N++; } // expect pure
    public static void OutStruct(out Counter d) { d.N = 0; d.Bump(); } // expect pure
    public static void OutIntoArray(int[] xs) => int.TryParse("1", out xs[0]); // expect impure writes-argument
    public static void RefField(Cell c) => new Cursor(ref c.N).Set(); // expect impure writes-argument
    public static void RefFieldByValue(Cursor c) => c.Set(); // expect impure writes-argument
    public static int RefFieldToLocal() { int x = 0; new Cursor(ref x).Set(); return x; } // expect pure
    public static void WriterOverArgument(int[] xs) => new Writer(xs).Put(1); // expect impure writes-argument
    public static void WriterOverStack() => new Writer(stackalloc int[2]).Put(1); // expect pure
    public static void WriterSkips(int[] xs) => new Writer(xs).Skip(); // expect pure
    public static void SpanRange(Span<int> s) => s[1..][^1] = 0; // expect impure writes-argument
    public static void ArrayRangeCopies(int[] xs) => xs[1..][0] = 0; // expect pure
    public static void SpanOfOne(Cell c) => new Span<int>(ref c.N)[0] = 1; // expect impure writes-argument
    public static void ThroughMemory(Memory<int> m) => m.Span[0] = 1; // expect impure writes-argument
    public static void Segment(int[] xs) { var s = new ArraySegment<int>(xs); s[0] = 1; } // expect impure writes-argument
    public static void SlicePattern(Span<int> s) { if (s is [_, .. var rest]) rest[0] = 1; } // expect impure writes-argument
    public static void Reinterpreted(int[] xs) => MemoryMarshal.AsBytes(xs.AsSpan())[0] = 1; // expect impure writes-argument
    public static void ListAsSpan(List<int> xs) => CollectionsMarshal.AsSpan(xs)[0] = 1; // expect impure writes-argument
    public static void CastAwayReadonly(in int x) => Unsafe.AsRef(in x) = 1; // expect not-pure
    public static void Offset(ReadOnlySpan<int> s) => Unsafe.Add(ref MemoryMarshal.GetReference(s), 1) = 1; // expect not-pure
    public void Inline() => four[1] = 1; // expect impure writes-this
    public void InlineAsSpan() { Span<int> s = four; s.Clear(); } // expect impure writes-this
    public static int InlineCopy(Four f) { f[1] = 1; return f[1]; } // expect pure
    public static unsafe void FixedBuffer(Fixed* f) => f->Items[0] = 1; // expect impure writes-argument
    public static unsafe int AddressOfLocal() { int x = 0; int* p = &x; *p = 1; return x; } // expect pure
    public static unsafe void FromInteger(long address) => *(int*)address = 1; // expect not-pure
    public static unsafe void ThroughInteger(int* p) { var n = (nint)p + 4; *(int*)n = 1; } // expect not-pure
    public static unsafe void IntoString(string s) { fixed (char* p = s) p[0] = 'x'; } // expect not-pure
    public static unsafe void SpanOverPointer(void* p) => new Span<int>(p, 1).Clear(); // expect not-pure
}

struct Components
{
    float x, y;
    float Get(int i) => At(in this, i); // expect pure uses-this
    void Set(int i, float value) => At(in this, i) = value; // expect unknown
    static void Reset(in Components c) => Unsafe.AsRef(in c.x) = 0; // expect unknown
    static ref float At(in Components c, int i) => ref Unsafe.Add(ref Unsafe.AsRef(in c.x), i); // expect pure
}
