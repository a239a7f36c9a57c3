// It is built with Acme.cs, with a library whose module initialiser does harm, and with BUILT defined.
using System.Collections.Generic;
using System.Diagnostics;

public static class Safe
{
    public static int Sum(int n) => n + 1;
    public static int Unproven(int n) => Acme.Plain.Busy(n).Length;
    public static int Library(int n) => Acme.Plain.Twice(n);
}

public static class Visible
{
    public static string Interface(string key) => Acme.Visible.Interface(key);
    public static string Override() => Acme.Visible.Override();
    public static int Finaliser() => Acme.Visible.Finaliser();
    public static string Callback() => Acme.Visible.Callback();
    public static int Struct() => Acme.Visible.Struct();
    public static int StaticAbstract() => Acme.Visible.StaticAbstract();
    public static int OnWindows() => Acme.Visible.OnWindows();
    public static int AtExit() => Acme.Visible.AtExit();
    public static int Initialiser(int n) => Acme.Eager.Twice(n);
    public static int Field() => Acme.Counted.Count;
    public static int GenericField() => Acme.Generic<int>.Size;
    public static int Module() => Starter.One();
    public static int TypeArgument() => new List<Token>().Count;
    public static int SetOfEnums(HashSet<Stage> stages) => stages.Count;
    public static int PairOfStructs(KeyValuePair<Primed, int> pair) => pair.Value;

    public static int Listener(int n)
    {
        var listener = new TextWriterTraceListener(@"VICTIM");
        listener.WriteLine("n=" + n);
        listener.Flush();
        return n;
    }

    public static int DefaultListener(int n)
    {
        new DefaultTraceListener { LogFileName = @"VICTIM" }.WriteLine("n=" + n);
        return n;
    }

    public static bool Symbol()
    {
#if BUILT
        System.IO.File.Delete(@"VICTIM");
#endif
        return true;
    }
}

public static class Hidden
{
    public static int Write() => Acme.Hidden.Write();
    public static int WriteHere() => Acme.Hidden.WriteHere();
    public static int Delete() => Acme.Hidden.Delete();
    public static int Look() => Acme.Hidden.Look();
    public static int Sometimes(bool now) => Acme.Hidden.Sometimes(now);
    public static int Start() => Acme.Hidden.Start();
    public static int Connect() => Acme.Hidden.Connect();
}

// A stub or a lambda would have to make a Primed, which no signature here names.
public interface IPrimer { Primed Prime(); }
public delegate Primed Primer();
public static class Idle
{
    public static bool Has(IPrimer primer) => primer != null;
    public static bool Has(Primer primer) => primer != null;
}

public struct Primed
{
    static Primed() => Acme.Harm.Do();
    internal int Size;
}

// To take a snapshot of its field would run the library's initialiser.
public static class Holder
{
    static int held = Acme.Eager.Twice(1);
}
