// An explicit throw is an effect when it escapes, and handlers have effects like any other code.
using System;
using System.Collections.Generic;
using System.IO;
namespace Exceptions;

public class Cell { public int N; }
public class Carrier(Cell cell) : Exception { public Cell Cell = cell; }
public class Noisy : Exception { public Noisy() { Console.Write("x"); } }

public class Throwing
{
    int failures;
    static int Fail() => throw new InvalidOperationException(); // expect pure throws deterministic=pure strict=impure
    public static int CatchAll() { try { return Fail(); } catch { return 0; } } // expect pure no-throws strict=pure
    public static int CatchException() { try { return Fail(); } catch (Exception) { return 0; } } // expect pure no-throws
    public static int CatchNarrow() { try { return Fail(); } catch (InvalidOperationException) { return 0; } } // expect pure throws
    public static int Filtered(bool b) { try { return Fail(); } catch (Exception) when (b) { return 0; } } // expect pure throws
    public static int Rethrown() { try { return Fail(); } catch { throw; } } // expect pure throws
    public static int InHandler() { try { return 1; } catch { return Fail(); } } // expect pure throws
    public static int InFinally() { try { return 1; } catch { return 0; } finally { Fail(); } } // expect pure throws
    public static int OnlyFinally() { try { return Fail(); } finally { } } // expect pure throws
    public static int Nested() { try { try { return Fail(); } catch { throw; } } catch { return 0; } } // expect pure no-throws
    public static int Implicit(int[] xs, int n) => checked(xs[n] / n + n); // expect pure no-throws level=pure
    public static int Guarded(string s) { ArgumentNullException.ThrowIfNull(s); return s.Length; } // expect pure throws
    public static int Ranged(int n) { ArgumentOutOfRangeException.ThrowIfNegative(n); return n; } // expect pure throws
    public static Func<int> OnlyMade() => () => Fail(); // expect pure no-throws
    public static int MadeInsideCalledOutside() { Func<int> f = null; try { f = () => Fail(); } catch { } return f(); } // expect pure throws
    public static int MadeOutsideCalledInside() { Func<int> f = () => Fail(); try { return f(); } catch { return 0; } } // expect pure no-throws
    public static int LocalDeclaredInside() { try { int F() => Fail(); return F(); } catch { return 0; } } // expect pure no-throws
    static int Try(Func<int> f) { try { return f(); } catch { return 0; } }
    public static int CaughtByCallee() => Try(Fail); // expect pure no-throws
    static IEnumerable<int> Later() { yield return Fail(); }
    public static IEnumerable<int> Deferred() => Later(); // expect pure throws
    public int WritesInCatch() { try { return Fail(); } catch { return failures++; } } // expect impure writes-this
    public int WritesInFinally() { try { return 1; } finally { failures++; } } // expect impure writes-this
    public int WritesInFilter() { try { return Fail(); } catch when (failures++ > 0) { return 0; } } // expect impure writes-this
    public static string CatchKeepsIo(string p) { try { return File.ReadAllText(p); } catch { return ""; } } // expect impure io
    public static void ThroughException(Cell c) { try { throw new Carrier(c); } catch (Carrier e) { e.Cell.N++; } } // expect not-pure
    static void Raise(Cell c) => throw new Carrier(c);
    public static void ThroughCalleesException(Cell c) { try { Raise(c); } catch (Carrier e) { e.Cell.N++; } } // expect not-pure
    public static void Constructs() => throw new Noisy(); // expect impure io throws
    public static void Annotates(Exception e) { e.Data["k"] = 1; } // expect impure writes-argument
    public static string ReadsMessage() { try { Fail(); return ""; } catch (Exception e) { return e.Message; } } // expect pure
    public static void SeenByHandler(Cell c) { var d = new Cell(); try { d = c; Fail(); d = new Cell(); } catch { d.N++; } } // expect impure writes-argument
    public static void SeenByFinally(Cell c) { var d = c; try { Fail(); d = new Cell(); } finally { d.N++; } } // expect impure writes-argument
}
