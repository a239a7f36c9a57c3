// A lambda's effects happen where it is invoked, wherever it was kept in between.
using System;
using System.Collections.Generic;
using System.ComponentModel;
using System.Linq;
using System.Linq.Expressions;
namespace Closures;

public class Cell { public int N; public void Bump() => N++; public int Read() => N; }

public class Conditions
{
    static int hits;
    public static int One(Func<int> f, Func<int> unused) => f(); // expect conditional conditions=f level=pure strict=conditional
    public static int Both(Func<int> f, Func<int> g) => f() + g.Invoke(); // expect conditional conditions=f,g
    public static int Forwards(Func<int> h) => Both(() => 1, h); // expect conditional conditions=h
    public static int Wraps(Func<int> h) => One(() => h() + 1, null); // expect conditional conditions=h
    public static int Optional(Func<int> f = null) => f?.Invoke() ?? 0; // expect conditional conditions=f
    public static int Omits() => Optional(); // expect pure
    public static int Named() => One(unused: () => hits++, f: () => 1); // expect pure
    public static int NamedImpure() => One(unused: () => 1, f: () => hits++); // expect impure writes-static
    public static int AlsoWrites(Func<int> f) => hits = f(); // expect impure writes-static
    public static Func<int> Compose(Func<int> f) => () => f() + 1; // expect pure
    public static int Composed() => Compose(() => hits++)(); // expect impure writes-static
    public static int ToLinq(int[] xs, Func<int, bool> keep) => xs.Count(keep); // expect conditional conditions=keep
    public static IEnumerable<int> Lazily(Func<int> f) { yield return f(); } // expect conditional conditions=f
    public static void With(Cell c, Action<Cell> act) => act(c); // expect conditional conditions=act
    public static void WithFresh() => With(new Cell(), c => c.N++); // expect pure
    public static void WithGiven(Cell d) => With(d, c => c.N++); // expect impure writes-argument
    public static void WritesResult(Func<Cell> get) => get().N++; // expect not-pure
    static void Recur(int n, Action a) { if (n == 0) a(); else Recur(n - 1, () => { a(); }); }
    public static void Recursive() => Recur(3, () => hits++); // expect not-pure
    static void All(params Action[] acts) { foreach (var a in acts) a(); }
    public static void Params() => All(() => { }, () => hits++); // expect impure writes-static
    delegate void Change(ref int x);
    static void Apply(ref int x, Change c) => c(ref x);
    public static void RefThroughDelegate(Cell c) => Apply(ref c.N, (ref int x) => x++); // expect impure writes-argument
}

public class Stored
{
    static int hits;
    readonly Func<int, int> twice = x => x * 2;
    Func<int> swapped = () => 1;
    Func<int> injected;
    readonly Func<int> given;
    readonly Func<int> counter;
    readonly List<Action> queue = new() { () => hits++ };
    static readonly Dictionary<string, Func<int, int>> table = new() { ["neg"] = x => -x, ["abs"] = Math.Abs };
    static readonly Func<int> ticket = Counter();
    public static Func<int> Hook = () => 1;
    public Func<int> Property { get; set; } = () => 1;
    public Stored(Func<int> f) { given = f; int n = 0; counter = () => n++; } // expect pure
    public void Swap() => swapped = () => hits++; // expect impure writes-this no-writes-static
    public void Inject(Func<int> f) => injected = f; // expect impure writes-this
    public int Closed(int x) => twice(x); // expect pure
    public int Joined() => swapped(); // expect impure writes-static
    public int Injected() => injected(); // expect unknown
    public int Given() => given(); // expect unknown
    public int Counts() => counter(); // expect not-pure
    public static int Ticket() => ticket(); // expect not-pure
    public void Drain() { foreach (var a in queue) a(); } // expect not-pure
    public static int FromTable(string k) => table[k](1); // expect pure
    public static int OpenStatic() => Hook(); // expect unknown
    public int OpenProperty() => Property(); // expect unknown
    public static Func<int> Counter() { int n = 0; return () => n++; } // expect pure
    public static int OwnCounter() { var next = Counter(); next(); return next(); } // expect pure
    public static void BoundGroup(Cell c) { Action a = c.Bump; a(); } // expect impure writes-argument
    public static void BoundToFresh() { Action a = new Cell().Bump; a(); } // expect pure
    public static void Multicast() { Action a = () => { }; a += () => hits++; a(); } // expect impure writes-static
    public static void Combined() { var a = (Action)Delegate.Combine(new Action(() => { }), new Action(() => hits++)); a(); } // expect not-pure
    public static void Rewrapped() { Action a = () => hits++; new Action(a)(); } // expect impure writes-static
    public static void InvokeAsGroup() { Action a = () => hits++; Action b = a.Invoke; b(); } // expect not-pure
    public static void Dynamically() { Action a = () => hits++; a.DynamicInvoke(); } // expect not-pure
    public static void InTuple() { (int, Action Run) t = (1, () => hits++); t.Run(); } // expect impure writes-static
    public static void Anonymous() { Action a = delegate { hits++; }; a(); } // expect impure writes-static
    public static void CapturedLater(Cell c) { var d = new Cell(); Action a = () => d.N++; d = c; a(); } // expect impure writes-argument
    public static void AssignedInside(Cell c) { var d = new Cell(); Action a = () => d = c; a(); d.N++; } // expect impure writes-argument
    public static void AssignedByLocal(Cell c) { var d = new Cell(); void Set() => d = c; Set(); d.N++; } // expect impure writes-argument
    public static Expression<Func<int>> Quoted(Cell c) => () => Console.Read(); // expect pure no-io
    public static int Compiled() { Expression<Func<int>> e = () => Console.Read(); return e.Compile()(); } // expect not-pure
    static void Hit() => hits++;
    public static unsafe void FunctionPointer() { delegate*<void> p = &Hit; p(); } // expect not-pure
}

public class Events : INotifyPropertyChanged
{
    public event PropertyChangedEventHandler PropertyChanged;
    public event Action Changed;
    public static event Action Global;
    event Action Hidden;
    static int subscribers;
    public event Action Custom { add => subscribers++; remove => subscribers--; } // expect impure writes-static
    public void Direct() { if (Changed != null) Changed(); } // expect impure raises-event
    public void Copied() { var h = Changed; h?.Invoke(); } // expect impure raises-event
    public void Notify() => PropertyChanged?.Invoke(this, new("x")); // expect impure raises-event
    public static void Static() => Global?.Invoke(); // expect impure raises-event
    public void Private() => Hidden?.Invoke(); // expect impure raises-event
    static void Fire(Action a) => a?.Invoke();
    public void Handed() => Fire(Changed); // expect impure raises-event
    public void Each() { foreach (Action a in Changed.GetInvocationList()) a(); } // expect not-pure
    public bool Observed() => Changed != null; // expect pure no-raises-event
    public void Subscribe(Action a) => Changed += a; // expect impure writes-this no-raises-event
    public void Clear() => Changed = null; // expect impure writes-this
    public static void Unsubscribe(Action a) => Global -= a; // expect impure writes-static
    public static Events OnFresh() { var e = new Events(); e.Changed += () => Console.Beep(); return e; } // expect pure
    public static void OnFreshCustom() => new Events().Custom += () => { }; // expect impure writes-static
    public static void OnLibrary() => Console.CancelKeyPress += (_, _) => { }; // expect impure
    public static void OnInterface(INotifyPropertyChanged p) => p.PropertyChanged += (_, _) => { }; // expect impure writes-argument
}
