// What cannot be read or found may still use the members that can.
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnseenUses;

static class Log { static int hits; public static int Hit() => hits++; }

sealed class Finally(Action action) { public void Run() => action(); } // expect unknown

static class Scopes
{
    static object Idle() => new Finally(() => { });
    static void Broken() { new Finally(() => Log.Hit()); int x = ; } // expect unknown
}

static class Tables
{
    static readonly List<Action> table = new();
    public static void Add(Action a) => table.MissingExtension(a);
    public static void Run() => table[0](); // expect unknown
}

class Order : IMissingComparer { public int Compare(int a, int b) => Log.Hit(); }

static class Comparers
{
    static object Sorted(int[] xs) => xs.OrderBy(x => x, new Order()).ToList(); // expect unknown
}
