// Scanned code that the compiler, the runtime or the library calls of its own accord.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
namespace RuntimeCalls;

public class Spanned : ISpanFormattable
{
    int asked;
    public string ToString(string format, IFormatProvider provider) => "";
    public bool TryFormat(Span<char> to, out int n, ReadOnlySpan<char> format, IFormatProvider provider) { n = asked++; return true; }
}
public class CalmSpanned : ISpanFormattable
{
    public string ToString(string format, IFormatProvider provider) => "a";
    public bool TryFormat(Span<char> to, out int n, ReadOnlySpan<char> format, IFormatProvider provider) { to[0] = 'a'; n = 1; return true; }
}
public class Counted : Exception { static int asked; public override string Message => $"{asked++}"; }
public class Plain : Exception { public override string Message => "a"; }

public class Bag : ICollection<int>
{
    public virtual int Count => 0;
    public bool IsReadOnly => true;
    public void Add(int x) { }
    public void Clear() { }
    public bool Contains(int x) => false;
    public virtual void CopyTo(int[] to, int at) => to[at] = 1;
    public bool Remove(int x) => false;
    public IEnumerator<int> GetEnumerator() { yield break; }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
public sealed class Lazily : Bag { int loaded; public override int Count => ++loaded; }
public sealed class Copying : Bag { public override void CopyTo(int[] to, int at) => Console.WriteLine(); }
public sealed class Calm : Bag { }

public class Castable : IDynamicInterfaceCastable
{
    int asked;
    public bool IsInterfaceImplemented(RuntimeTypeHandle type, bool throws) => asked++ > 0;
    public RuntimeTypeHandle GetInterfaceImplementation(RuntimeTypeHandle type) => default;
}

[AsyncMethodBuilder(typeof(PooledBuilder))] public class Pooled { }
public struct PooledBuilder
{
    static int rented;
    public static PooledBuilder Create() { rented++; return default; }
    public Pooled Task => null;
    public void Start<T>(ref T machine) where T : IAsyncStateMachine => machine.MoveNext();
    public void SetStateMachine(IAsyncStateMachine machine) { }
    public void SetResult() { }
    public void SetException(Exception error) { }
    public void AwaitOnCompleted<A, T>(ref A awaiter, ref T machine) where A : INotifyCompletion where T : IAsyncStateMachine { }
    public void AwaitUnsafeOnCompleted<A, T>(ref A awaiter, ref T machine) where A : ICriticalNotifyCompletion where T : IAsyncStateMachine { }
}

public static class Calls
{
    public static string Interpolated(Spanned x) => $"{x}"; // expect impure writes-argument
    public static string Described(Counted error) => error.ToString(); // expect impure writes-static
    public static int Count(Lazily xs) => xs.Count(); // expect impure writes-argument
    public static List<int> Copy(Copying xs) => new(xs); // expect impure io
    public static bool Test(Castable x) => x is IDisposable; // expect unknown
    public static IDisposable Cast(Castable x) => (IDisposable)x; // expect unknown
    public static async Pooled OnPool() { } // expect impure writes-static

    public static string CalmInterpolated(CalmSpanned x) => $"{x}" + string.Format("{0}", x); // expect pure
    public static string CalmDescribed(Plain error) => error.ToString(); // expect pure
    public static int[] CalmCopy(Calm xs) => xs.ToArray(); // expect pure
    public static object Upcast(Castable x) => x; // expect pure
    public static async System.Threading.Tasks.Task OnLibraryBuilder() { } // expect pure
}
