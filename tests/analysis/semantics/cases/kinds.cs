// The kinds of `io` and `nondeterministic` travel as their effects do.
using System;
using System.Collections.Generic;
using System.Data;
using System.Data.Common;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Net.Http;
using System.Threading;
using System.Threading.Tasks;

namespace Kinds;

public static class Sources
{
    public static object Query(DbCommand command) => command.ExecuteScalar(); // expect impure io io:database no-io:other
    public static void Open(IDbConnection connection) => connection.Open(); // expect impure io:database
    public static object Fetch(HttpClient client) => client.GetAsync("a"); // expect impure io:network no-io:database
    public static bool Look() => File.Exists("a"); // expect impure io:file
    public static void Say() => Console.Beep(); // expect impure io:console
    public static void Run() => Process.Start("a"); // expect impure io:process
    public static Task Pause() => Task.Delay(1); // expect impure io:wait
    public static object Idle() => new System.Timers.Timer { Interval = 5 }; // expect pure
    public static void Arm(System.Timers.Timer t) => t.Start(); // expect impure io:other no-io:wait
    public static void Halt(System.Timers.Timer t) => t.Stop(); // expect impure writes-argument no-io
    public static object Armed() => new Timer(_ => { }, null, 0, 1); // expect impure io:other no-io:wait
    public static object Tick(PeriodicTimer t) => t.WaitForNextTickAsync(); // expect impure io:wait
    public static string Above(string path) => Directory.GetParent(path).FullName; // expect pure nondeterministic:environment
    public static void Release(IDisposable given) => given.Dispose(); // expect impure io:other
    public static object Now() => DateTime.UtcNow; // expect pure nondeterministic:clock no-nondeterministic:environment
    public static int Ticks() => Environment.TickCount; // expect pure nondeterministic:clock
    public static Guid Fresh() => Guid.NewGuid(); // expect pure nondeterministic:random
    public static string Machine() => Environment.MachineName; // expect pure nondeterministic:environment
    public static int Which() => Environment.CurrentManagedThreadId; // expect pure nondeterministic:thread
    public static int Hash(string text) => text.GetHashCode(); // expect pure nondeterministic:hash
    public static object Derived() => Microsoft.VisualBasic.DateAndTime.Now; // expect pure nondeterministic:clock

    public static int Race() // expect pure nondeterministic:thread no-nondeterministic:environment
    {
        var last = 0;
        Parallel.For(0, 9, index => last = index);
        return last;
    }

    public static string First(System.Collections.Immutable.ImmutableHashSet<string> names) => names.First(); // expect pure nondeterministic:hash
}

public static class Callers
{
    public static void Both() { Sources.Say(); Sources.Look(); } // expect impure io:console io:file no-io:network
    public static void Own() { Console.Beep(); File.Delete("a"); Thread.Sleep(1); } // expect impure io:console io:file io:wait
    static void Apply(Action action) => action();
    public static void Handed() => Apply(Sources.Say); // expect impure io:console no-io:file
    public static bool Lookup(string key) => new HashSet<Key>().Contains(new Key(key)); // expect pure no-nondeterministic no-nondeterministic:hash
}

public sealed class Key(string name)
{
    public override int GetHashCode() => name.GetHashCode(); // expect pure nondeterministic:hash
}
