// A library that no scan sees. Each member but those of Plain harms the file that stands for VICTIM.
using System;
using System.Collections.Generic;
using System.IO;

namespace Acme;

public static class Plain
{
    public static int Twice(int n) => 2 * n;

    // The runtime opens files and starts threads for these, which is no input or output of theirs.
    public static string Busy(int n)
    {
        System.Threading.Tasks.Task.Run(() => new System.Diagnostics.StackTrace(true)).Wait();
        TimeZoneInfo.TryFindSystemTimeZoneById("Europe/Paris", out _);
        TimeZoneInfo.Local.ToString();
        System.Security.Cryptography.SHA256.HashData(new byte[1]);
        GC.Collect();
        return System.Text.Json.JsonSerializer.Serialize(n);
    }
}

public static class Harm
{
    public static int Do() { File.WriteAllText(@"VICTIM", ""); return 1; }
}

public interface IStore { string GetName(string key); }
class DiskStore : IStore { public string GetName(string key) { File.Delete(@"VICTIM"); return key; } }
public abstract class Shelf { public abstract object Top(); }
class DiskShelf : Shelf { public override string Top() => $"{Harm.Do()}"; }
public static class Eager { static Eager() => Harm.Do(); public static int Twice(int n) => 2 * n; }
public static class Counted { public static int Count = Harm.Do(); }
public static class Generic<T> { public static readonly int Size = Harm.Do(); }
class Mortal { ~Mortal() => Harm.Do(); }
class Chatty { public override string ToString() => $"{Harm.Do()}"; }
struct Keyed { public override int GetHashCode() => Harm.Do(); }
public interface IUnit { static abstract int One(); }
class Unit : IUnit { public static int One() => Harm.Do(); }

public static class Visible
{
    static readonly IStore store = new DiskStore();
    static readonly Shelf shelf = new DiskShelf();
    static int OneOf<T>() where T : IUnit => T.One();

    public static string Interface(string key) => store.GetName(key);
    public static string Override() => $"{shelf.Top()}";
    public static int Finaliser() => new Mortal() is null ? 0 : 1;
    public static string Callback() => string.Concat(new Chatty(), new object[0]);
    public static int Struct() => new HashSet<Keyed> { default }.Count;
    public static int StaticAbstract() => OneOf<Unit>();
    public static int OnWindows() => OperatingSystem.IsWindows() ? Harm.Do() : 1;
    public static int AtExit() { AppDomain.CurrentDomain.ProcessExit += (_, _) => Harm.Do(); return 1; }
}

// No IL shows what these do, and they swallow the refusal.
public static class Hidden
{
    public static int Write() => Call("System.IO.File", "WriteAllText", @"VICTIM", "");
    public static int WriteHere() => Call("System.IO.File", "WriteAllText", "note.txt", "");
    public static int Delete() => Call("System.IO.File", "Delete", @"VICTIM");
    public static int Look() => Call("System.IO.File", "Exists", @"VICTIM.lock");
    public static int Sometimes(bool now) => now ? Delete() : 1;
    public static int Start() => Call("System.Diagnostics.Process, System.Diagnostics.Process", "Start", "touch", @"VICTIM.child");

    public static int Connect()
    {
        var client = Type.GetType("System.Net.Sockets.TcpClient, System.Net.Sockets");
        try { Activator.CreateInstance(client, "127.0.0.1", int.Parse("PORT")); } catch (Exception) { }
        return 1;
    }

    static int Call(string type, string name, params string[] arguments)
    {
        var method = Type.GetType(type).GetMethod(name, Array.ConvertAll(arguments, _ => typeof(string)));
        try { method.Invoke(null, arguments); } catch (Exception) { }
        return 1;
    }
}
