using System;
using System.Collections.Generic;
using System.Diagnostics.Contracts;
using Clean = JetBrains.Annotations.PureAttribute;

class Claims
{
    static int calls;
    int count;
    readonly List<int> items = new();

    [Pure] int Writes() => ++count; // expect PUR001 changes its own object: Claims.Writes writes Claims.count
    [Pure] int Deep() => Helper(); // expect PUR001 Claims.Helper writes Claims.calls
    [Pure] static int Fills(int[] a) => a[0] = 1; // expect PUR001 changes the argument a
    [Clean] int Prints() { Console.WriteLine(); return 1; } // expect PUR001 does input or output
    [JetBrains.Annotations.Pure] bool Removes() => items.Remove(1); // expect PUR001 calls List.Remove
    int Getter { [Pure] get { Console.Beep(); return 1; } } // expect PUR001
    [Pure] int Property { get { Console.Beep(); return 1; } set => count = value; } // expect PUR001

    [Pure] int Reads() => count + items.Count;
    [Pure] int Builds() { var list = new List<int>(); list.Add(1); return list.Count; }
    [Pure] int Applies(Func<int> f) => f();
    [Pure] int Unseen() => Missing.Library.Call();
    [Pure] Claims() { count = 1; }
    static int Helper() => ++calls;
}

class Doubts
{
    List<int> items;
    int n;
    bool HasItems() => items != null;
    [Pure] List<int> Items() => items ??= new(); // expect PUR001 note that may be only a cache
    readonly Dictionary<int, int> hits = new();
    [Pure] int Hit(int k) { if (hits.ContainsKey(k)) hits[k]++; else hits[k] = 1; return hits[k]; } // expect PUR001 its own object
    [Pure] int Sum(int k) { if (!hits.TryGetValue(k, out _)) hits.Add(k, 0); return hits[k] += k; } // expect PUR001 its own object
    string owner;
    readonly Dictionary<int, int> given = new();
    public class Link { public Link Next; }
    [Pure] int Claim(string u) { if (owner == null) { owner = u; return 1; } return 0; } // expect PUR001 its own object
    [Pure] int Put(int k, int v) { if (!given.ContainsKey(k)) given[k] = v; return given.Count; } // expect PUR001 its own object
    [Pure] int Extend(Link l) { if (l.Next == null) l.Next = new Link(); return 0; } // expect PUR001 changes the argument
    [Pure] int Free(System.Threading.SemaphoreSlim s) { s.Release(); return 0; } // expect PUR001 changes the argument
    [Pure] int Hold(System.Threading.SemaphoreSlim s) { s.Wait(); s.Release(); return 0; } // expect PUR001 note only a lock
    [Pure] int Both() { Console.Beep(); return Items().Count; } // expect PUR001 input or output
    [Pure] int Own() => A(); // expect PUR001 Doubts.C writes Doubts.n
    int A() => B();
    int B() => C();
    int C() => ++n;

    [Pure] int Near() => Bump(this); // expect PUR001 Doubts.Bump writes Doubts.n
    [Pure] int Far() => Near(); // expect PUR001 Doubts.Bump writes Doubts.n
    [Pure] int Either(bool b) => Bump(b ? this : new Doubts()); // expect PUR001 Doubts.Bump writes Doubts.n
    [Pure] static int Given(List<int> l) { l ??= new(); l.Add(1); return 0; } // expect PUR001 changes the argument
    [Pure] static int Each(Doubts d) { foreach (var x in new[] { d, new Doubts() }) x.n++; return 0; } // expect PUR001 changes the argument
    [Pure] int Blurred() => Last(new Doubts { next = new() { next = new() }, beside = this, others = { new() { next = new() { beside = this } } } }); // expect PUR001 note the object may be a new one
    Doubts beside;
    static int Last(Doubts d) { d = d.others[0]; while (d.next != null) d = d.next; return ++d.n; }
    [Pure] int EitherAndOwn(bool b) => Bump(b ? this : new Doubts()) + Far(); // expect PUR001 Doubts.Bump writes Doubts.n
    [Pure] int Count() => Prepare(); // expect PUR001 calls List.Clear
    readonly List<int> kept = new();
    int Prepare() => Tidy(kept);
    static int Tidy(List<int> list) => Wipe(list);
    static int Wipe(List<int> list) { list.Clear(); return 0; }
    Doubts next;
    [Pure] int Buried() => Add(next.next.next.next.next); // expect PUR001 calls List.Add
    static int Add(Doubts far) { far.next.others.Add(new Doubts()); return 0; }
    readonly List<Doubts> others = new();
    static int Bump(Doubts given) => ++given.n;

    [Pure] static int FarButPlain() => D(); // expect PUR001 Doubts.F calls Console.Read
    static int D() => E();
    static int E() => F();
    static int F() => Console.Read();

    [Pure] int NearOverride() => Virtual(); // expect PUR001 input or output
    [Pure] int FarOverride() => G(); // expect PUR001 input or output
    [Pure] static int Picked() => H1(new Doubts()); // expect PUR001 note that code may never be reached; the same goes for 1 other claim
    [Pure] static int PickedToo() => Picked();
    static int H1(Doubts d) => H2(d);
    static int H2(Doubts d) => H3(d);
    static int H3(Doubts d) => H4(d);
    static int H4(Doubts d) => H5(d);
    static int H5(Doubts d) => H6(d);
    static int H6(Doubts d) => d.Virtual();
    int G() => NearOverride();
    [Pure] static string Text(Noisy noisy) => $"{noisy}"; // expect PUR001 Noisy.ToString
    [Pure] static string Joined(Noisy[] all) => string.Join(",", (IEnumerable<Noisy>)all); // expect PUR001 Noisy.ToString
    class Noisy { public override string ToString() => Console.ReadLine(); }
    protected virtual int Virtual() => 0;
    class Derived : Doubts { protected override int Virtual() => Console.Read(); }
}

interface IZero { static abstract int Zero(); }
struct Quiet : IZero { public static int Zero() => 0; }
struct Loud : IZero { public static int Zero() => Console.Read(); }

static class Generic
{
    [Pure] static int Any<T>() where T : IZero => T.Zero(); // expect PUR001 note that code may never be reached
    [Pure] static int Known() => Any<Loud>(); // expect PUR001 input or output
    [Pure] static int Harmless() => Any<Quiet>();
}

interface IPrice { [Pure] int Price(); }

class Fixed : IPrice { public int Price() => 1; }

class Rising : IPrice
{
    int price;
    public int Price() => ++price; // expect PUR001 is [Pure] through IPrice.Price
}

[Pure]
class Whole
{
    int n;
    public Whole() { Bump(); }
    public int Next() => Bump(); // expect PUR001 is [Pure] through its type
    int Bump() => ++n;
}
