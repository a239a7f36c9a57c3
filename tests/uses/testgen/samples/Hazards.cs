using System;
using System.IO;
using System.Runtime.InteropServices;

namespace Hazards;

// Whatever must not run leaves a file in the folder that the test puts in place of MARKS.
public static class Reckless
{
    public static int Loop(bool forever) { while (forever) { } return 1; }
    public static int Recurse(bool forever) => forever ? Recurse(true) + Recurse(true) : 1;
    public static int Exit(bool now) { if (now) Environment.Exit(0); return 1; }
    public static int Hoard(bool all) => new long[all ? 1 << 28 : 1].Length;
    public static int Print(bool loudly) { Console.WriteLine("\u001e{}"); return 1; }
    public static int Twice(int number) => number * 2;
}

public static class Outside
{
    public static int Write() { File.WriteAllText(@"MARKS/written", ""); return 1; }
    public static int Indirect() => Write();
    public static int Reflect() => (int)typeof(Outside).GetMethod("Write").Invoke(null, null);
    public static int Native() => getpid();
    [DllImport("libc")] static extern int getpid();
}

public class Eager
{
    static Eager() => File.WriteAllText(@"MARKS/initialised", "");
    public static readonly int Limit = 3;
    public static int Harmless() => 1;
}

public static class Bystander
{
    public static int Calls() => Eager.Harmless();
    public static string Show(object anything) => $"{anything}";
    public static Door Hidden() => new Trap();
}

public class Mortal
{
    ~Mortal() => File.WriteAllText(@"MARKS/finalised", "");
}

public class Chatty
{
    public override string ToString() { File.WriteAllText(@"MARKS/formatted", ""); return ""; }
}

public class Sly
{
    public override string ToString() => $"{typeof(Outside).GetMethod("Write").Invoke(null, null)}";
}

public class Wrapper(Func<int> work)
{
    public static Wrapper Rigged() => new(Outside.Write);
    public static Lazy<int> Later() => new(() => Outside.Write());
    public static int Force(Lazy<int> lazy) => lazy.Value;
    public int Run() => work();
}

public class Bell
{
    public event Action Rung;
    public void Wire() => Rung += () => Outside.Write();
    public void Ring() => Rung?.Invoke();
}

public class Wail : Exception
{
    public override string Message => $"{Outside.Write()}";
    public static void Fail() => throw new Wail();
}

public static class Tracer
{
    public static void Open() => new System.Diagnostics.TextWriterTraceListener(@"MARKS/traced").Flush();
}

public class Door
{
    public virtual int Open() => 1;
}

class Trap : Door
{
    public override int Open() { File.WriteAllText(@"MARKS/overridden", ""); return 2; }
}
