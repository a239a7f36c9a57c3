using System;
using System.Collections.Generic;
using System.Diagnostics.Contracts;

class Inner
{
    int n;
    static int total;
    Func<int> stored = [Pure] () => total++; // expect PUR001 a lambda in

    int Functions(List<int> given, int count)
    {
        var made = new List<int>();
        int seen = 0;
        [Pure] int Own() => n++; // expect PUR001 Own in Inner.Functions is [Pure], but it changes its own object
        [Pure] int Unused() => total++; // expect PUR001 changes static state
        [Pure] int Captured() => seen++; // expect PUR001
        [Pure] int Parameter() => count++; // expect PUR001
        [Pure] bool Held() => made.Remove(1); // expect PUR001
        [Pure] static int Argument(int[] a) => a[0]++; // expect PUR001 changes an argument
        [Pure] static int Reference(ref int a) => a++; // expect PUR001 changes an argument
        [Pure] int Indirect() => Plain(); // expect PUR001 does input or output
        Func<int, int> lambda = [Pure] (int x) => n += x; // expect PUR001 a lambda in Inner.Functions

        int Plain() => Console.Read();
        [Pure] int Reads(int x) { x++; var list = new List<int> { seen }; list.Add(n); return x + given.Count; }
        [Pure] static int Recurses(int x) => x < 2 ? 1 : x * Recurses(x - 1);
        [Pure] static bool Gives(out int x) { x = 1; return true; }
        [Pure] int Nests() { int own = 0; Action add = () => own++; add(); return own; }
        return Own() + Captured() + Reads(1) + Recurses(2) + Nests() + lambda(1);
    }

    void Alone()
    {
        [Pure] int Never() => n++; // expect PUR001
    }
}

[method: Pure] class Takes(int[] a) // expect PUR001 changes an argument
{
    int first = a[0]++;
}

[method: Pure] class Keeps(int[] a)
{
    int first = a[0];
    public void Change() => first++;
}
