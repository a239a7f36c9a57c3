// A cache is state if any input can change, however the filler comes by it or a writer gets at it.
using System;
using System.Collections.Generic;
using System.Linq;
namespace CacheInputs;

public sealed class ThroughNewObjects
{
    readonly int seed = 1;
    int count;
    int? wrapped, captured, summed, local, steady;
    sealed class View { internal ThroughNewObjects Owner; internal int Count() => Owner.count; }
    static int Run(Func<int> read) => read();
    public void Bump() => count++;

    public int Wrapped() => wrapped ??= new View { Owner = this }.Count(); // expect impure writes-this
    public int Captured() => captured ??= Run(() => count); // expect impure writes-this
    public int Summed() => summed ??= Enumerable.Range(0, 3).Sum(n => n + count); // expect impure writes-this
    public int Local() { int Read() => count; return local ??= Read(); } // expect impure writes-this
    public int Steady() => steady ??= Run(() => seed); // expect pure fills-cache
}

public sealed class Options
{
    public static readonly Options Shared = new();
    public readonly int Fixed = 1;
    public int Width { get; set; }
}

public sealed class ThroughStatics
{
    int? width, fetched, steady;
    static Options Current() => Options.Shared;
    static int ReadWidth() => Options.Shared.Width;
    static int FetchWidth() => Current().Width;
    static int ReadFixed() => Options.Shared.Fixed;

    public int Width() => width ??= ReadWidth(); // expect impure writes-this reads-static
    public int Fetched() => fetched ??= FetchWidth(); // expect impure writes-this reads-static
    public int Steady() => steady ??= ReadFixed(); // expect pure fills-cache reads-static
}

public sealed class Leaf
{
    internal readonly List<int> Far = new(), Held = new(), Untouched = new();
    int? far, held, untouched;
    public int FarCount() => far ??= Far.Count; // expect impure writes-this
    public int HeldCount() => held ??= Held.Count; // expect impure writes-this
    public int UntouchedCount() => untouched ??= Untouched.Count; // expect pure fills-cache
}

public sealed class Tree
{
    sealed class Twig { internal readonly Leaf Leaf = new(); }
    sealed class Branch { internal readonly Twig Twig = new(); }
    readonly Branch branch = new();
    static readonly Leaf only = new();
    public void AddFar() => branch.Twig.Leaf.Far.Add(1); // expect impure writes-this
    public static void AddHeld() => only.Held.Add(1); // expect impure writes-static
}
