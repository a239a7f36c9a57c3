/*
members = ["Rules"]
forbid = ["writes-this", "writes-argument", "throws", "reads-static"]
through = ["Meter"]
*/
using System;
using System.Collections.Generic;

class Meter { int n; public void Tick() => n++; public static void Add(List<int> xs) => xs.Add(1); }
static class Outside
{
    public static int Mode;
    public static void Fail() => throw new Exception();
    public static void Set() => Mode = 1;
}

class Rules
{
    int total;
    readonly Meter meter = new();
    Rules() { total = 1; }
    void Writes() => total++; // expect writes-this
    void Calls() => Writes();
    void InLambda(List<int> xs) => xs.ForEach(x =>
        total += x); // expect writes-this
    static void Adds(List<int> xs) => xs.Add(1); // expect writes-argument
    static void AddsToNew() => Adds(new List<int>());
    static void Result(out int x) => x = 1;
    string name;
    string Cached() => name ??= "a".Trim();
    void CachesAndWrites() { Cached();
        total--; } // expect writes-this
    void Ticks() => meter.Tick();
    void TicksAndWrites() { meter.Tick();
        total++; } // expect writes-this
    void Behind(List<int> xs) => Meter.Add(xs);

    void Throws() => Outside.Fail(); // expect throws
    void Catches() { try { Outside.Fail(); } catch { } }
    void CatchesLambda(List<int> xs) { try { xs.ForEach(x => Outside.Fail()); } catch { } }
    int Reads() => Outside.Mode; // expect reads-static
}
