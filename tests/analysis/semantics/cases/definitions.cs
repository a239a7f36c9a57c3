// Each definition is a table over the effects, and the first level that matches wins.
using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Runtime.InteropServices;
namespace Definitions;

public class Cell { public int N; public int Read() => N; public int Constant() => 1; }
public interface IUnseen { int Get(); }

public class Rows
{
    int n;
    const int Limit = 1;
    static int shared;
    public Func<int> Open;
    [DllImport("native")] static extern int Native();
    static extern int Outside { get; }
    public static void Share() => shared++; // expect impure writes-static deterministic=impure strict=impure level=impure
    public int None(int x) => x + Limit; // expect pure no-uses-this deterministic=pure strict=pure level=pure
    public int CallsNone() => None(1); // expect pure deterministic=pure
    public int UsesThis() => n; // expect pure uses-this deterministic=pure strict=impure level=locally-impure
    static bool Is(object o) => o is Rows;
    public bool PassesThis() => Is(this); // expect pure uses-this strict=impure
    public List<Rows> StoresThis() => [this]; // expect pure uses-this
    public Func<int> CapturesThis() => UsesThis; // expect pure uses-this
    public static int ReadsArgument(Cell c) => c.Read(); // expect pure no-uses-this strict=pure
    public int ReadsOther(Rows other) => other.UsesThis(); // expect pure no-uses-this strict=pure
    public int ReadsFresh() => new Cell().Read(); // expect pure no-uses-this
    public Rows(int x) { n = x; } // expect pure no-writes-this deterministic=pure
    public static int ReadsStatic() => shared; // expect pure reads-static deterministic=impure strict=impure level=impure
    public static long Clock() => Environment.TickCount64; // expect pure nondeterministic deterministic=impure
    public static string Culture(string s) => s.ToLower(); // expect pure reads-culture deterministic=impure
    public void BothWrites(Cell c) => n = c.N++; // expect impure writes-this writes-argument level=parametrically-impure
    public static int UnknownOnly() => Native(); // expect unknown deterministic=unknown strict=unknown level=unknown
    public static int ExternProperty() => Outside; // expect unknown
    public int UnknownAndThis() => n + Native(); // expect unknown uses-this deterministic=unknown strict=impure level=unknown
    public static int UnknownAndWrites(Cell c) => c.N = Native(); // expect impure writes-argument level=unknown
    public static int UnknownAndStatic() => shared + Native(); // expect unknown reads-static deterministic=impure level=impure
    public static int UnknownWhenCaught(IUnseen u) { try { return u.Get(); } catch { return 0; } } // expect unknown
    public static Func<int> UnknownNeverCalled() => Native; // expect pure
    public static int UnknownThroughDelegate() => Conditional(Native); // expect unknown
    public static int Conditional(Func<int> f) => f(); // expect conditional deterministic=conditional strict=conditional level=pure
    public int ConditionalAndThis(Func<int> f) => n + f(); // expect conditional deterministic=conditional strict=impure level=locally-impure
    public static int ConditionalAndUnknown(Func<int> f) => f() + Native(); // expect unknown
    public int OpenAsArgument() => Conditional(Open); // expect unknown
    public static int DelegateInArgument(Rows r) => r.Open(); // expect unknown
    public static int Asserts(int x) { Debug.Assert(x > 0, "x"); return x; } // expect pure no-logs no-throws strict=pure
    public static void LogsWithEffects(Cell c) => Trace.WriteLine(c.N++); // expect impure logs writes-argument
    public static int Locks(Cell c) { lock (c) return c.N; } // expect pure strict=pure
    [System.Diagnostics.Contracts.Pure] public static int Claimed() => Native(); // expect unknown
    public static int TrustsNoClaim() => Claimed(); // expect unknown
}
