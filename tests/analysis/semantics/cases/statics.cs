// A static is mutable unless only type initialisers write to it, or to what it reaches.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
namespace Statics;

public class Cell { public int N; public void Bump() => N++; public int Read() => N; }
public static class Tables
{
    static int setOnce = 3;
    public static int Open = 3;
    static readonly int[] built = new int[4], refilled = new int[4], handed = new int[4], viaGetter = new int[4], viaLambda = new int[4], viaObject = new int[4], viaSpan = new int[4], copied = new int[4];
    static readonly Cell[] deep = [new()];
    static readonly Cell bumped = new(), calm = new();
    static readonly Dictionary<string, int> names = new() { ["a"] = 1 };
    static int viaRef, viaOut;
    [ThreadStatic] static int perThread;
    static readonly AsyncLocal<int> ambient = new();
    static readonly ThreadLocal<int> local = new();
    static readonly Random random = new(1);
    public static int Auto { get; set; }
    public static int Fixed { get; } = 3;
    static Tables() { Build(); Refill(); } // expect pure
    static void Build() => built[0] = 1;
    public static void Refill() => refilled[0]++; // expect impure writes-static
    static void Fill(int[] xs) => xs[0] = 1;
    public static void Hand() => Fill(handed); // expect impure writes-static
    static int[] Getter => viaGetter;
    public static void ThroughGetter() => Getter[0] = 1; // expect impure writes-static
    public static Action Later() => () => viaLambda[0]++; // expect pure
    class Holder(int[] xs) { public void Poke() => xs[0]++; }
    public static void ThroughObject() => new Holder(viaObject).Poke(); // expect impure writes-static
    public static void ThroughSpan() => viaSpan.AsSpan().Clear(); // expect impure writes-static
    public static void OnCopy() => copied.ToArray()[0] = 1; // expect pure
    public static void Deep() => deep[0].Bump(); // expect impure writes-static
    public static void Bump() => bumped.Bump(); // expect impure writes-static
    public static void Atomically() => Interlocked.Increment(ref viaRef); // expect impure writes-static
    public static void Parse() => int.TryParse("1", out viaOut); // expect impure writes-static
    public static void SetAuto() => Auto = 1; // expect impure writes-static
    public static void SetPerThread() => perThread = 1; // expect impure writes-static
    public static void SetAmbient() => ambient.Value = 1; // expect impure writes-static
    public static void SetLocal() => local.Value = 1; // expect impure writes-static
    public static int Roll() => random.Next(); // expect impure writes-static nondeterministic
    public static int ReadOpen() => Open; // expect pure reads-static deterministic=impure
    public static int ReadBuilt() => built[0]; // expect pure no-reads-static strict=pure
    public static int ReadRefilled() => refilled[0]; // expect pure reads-static deterministic=impure
    public static int ReadHanded() => handed[0]; // expect pure reads-static
    public static int ReadViaGetter() => viaGetter[0]; // expect pure reads-static
    public static int ReadViaLambda() => viaLambda[0]; // expect pure reads-static
    public static int ReadViaObject() => viaObject[0]; // expect pure reads-static
    public static int ReadViaSpan() => viaSpan[0]; // expect pure reads-static
    public static int ReadCopied() => copied[0]; // expect pure no-reads-static
    public static int ReadDeep() => deep[0].Read(); // expect pure reads-static
    public static int ReadBumped() => bumped.Read(); // expect pure reads-static
    public static int ReadCalm() => calm.Read(); // expect pure no-reads-static
    public static int ReadNames() => names["a"]; // expect pure no-reads-static
    public static int ReadViaRef() => viaRef; // expect pure reads-static
    public static int ReadViaOut() => viaOut; // expect pure reads-static
    public static int ReadAuto() => Auto; // expect pure reads-static
    public static int ReadFixed() => Fixed; // expect pure level=pure
    public static int ReadSetOnce() => setOnce; // expect pure
}

public class Retained
{
    static readonly int[] shared = new int[1];
    readonly int[] mine = shared;
    public void Poke() => mine[0]++; // expect impure
    public static void PokeFresh() => new Retained().Poke(); // expect impure writes-static
    static readonly int[] aliased = new int[1];
    int[] kept;
    public void Keep() => kept = aliased;
    public void PokeKept() => kept[0]++;
    public static int ReadAliased() => aliased[0]; // expect pure reads-static
}

public static class Registry { public static int Count; }
public class Announces { static Announces() { Console.WriteLine("x"); } } // expect impure io
public class Registers { static Registers() { Registry.Count++; } } // expect impure writes-static
public class Users
{
    static readonly string input = Console.ReadLine();
    static int instances;
    public Users() { instances++; } // expect impure writes-static
    ~Users() { instances--; } // expect impure writes-static
    public static object Makes() => new Announces(); // expect pure level=pure
    public static object MakesToo() => new Registers(); // expect pure level=pure
    public static int Length() => input.Length; // expect pure no-io
}
