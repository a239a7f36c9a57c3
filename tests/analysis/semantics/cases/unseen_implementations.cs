// Calls whose real code is native, is left to a library's users, or is hidden behind an interface.
using System;
using System.Collections;
using System.Collections.Generic;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Threading;
using System.Threading.Tasks;
namespace UnseenImplementations;

[ComImport, Guid("00021401-0000-0000-C000-000000000046")] public class Link { }
[ComImport, Guid("000214F9-0000-0000-C000-000000000046"), CoClass(typeof(Link))] public interface ILink { int Size(); }
public class ManagedLink : ILink { public int Size() => 0; }
[Guid("00021402-0000-0000-C000-000000000046")] public class Managed { }

public static class Com
{
    static T Make<T>() where T : new() => new T();
    public static object OfClass() => new Link(); // expect unknown
    public static object OfInterface() => new ILink(); // expect unknown
    public static object OfGeneric() => Make<Link>(); // expect unknown
    public static int Call(ILink link) => link.Size(); // expect unknown
    public static int CallOwn() => ((ILink)new ManagedLink()).Size(); // expect pure
    public static object OfManaged() => new Managed(); // expect pure
}

public interface IMailer { void Send(string to); Task SendAsync(string to); ValueTask Flush(); Task Close(); string Name { get; set; } void Later(); int Count(); }
public sealed class NullMailer : IMailer
{
    public void Send(string to) { }
    public Task SendAsync(string to) => Task.CompletedTask;
    public ValueTask Flush() => default;
    public async Task Close() { await Task.CompletedTask; }
    public string Name { get => ""; set { } }
    public void Later() => throw new NotImplementedException();
    public int Count() => 0;
}
public interface IHook { void Run() { } }
public class Hook : IHook { }
public interface ICheck { void Check(int n); }
public class NoCheck : ICheck { public void Check(int n) { } }
public class Positive : ICheck { public void Check(int n) { if (n < 0) throw new ArgumentException(); } }
interface IInternal { void Run(); }
class Internal : IInternal { public void Run() { } }
public class Template { public virtual void OnRun() { } }

public static class Placeholders
{
    public static void Send(IMailer mailer) => mailer.Send("a"); // expect unknown
    public static Task SendAsync(IMailer mailer) => mailer.SendAsync("a"); // expect unknown
    public static ValueTask Flush(IMailer mailer) => mailer.Flush(); // expect unknown
    public static Task Close(IMailer mailer) => mailer.Close(); // expect unknown
    public static void Rename(IMailer mailer) => mailer.Name = "a"; // expect unknown
    public static void Later(IMailer mailer) => mailer.Later(); // expect unknown
    public static void Default(IHook hook) => hook.Run(); // expect unknown
    public static void Generic<T>(T mailer) where T : IMailer => mailer.Send("a"); // expect unknown

    public static void Known() => Send(new NullMailer()); // expect pure
    public static void OfClass(NullMailer mailer) => mailer.Send("a"); // expect pure
    public static int WithResult(IMailer mailer) => mailer.Count(); // expect pure
    public static void OneIsReal(ICheck check) => check.Check(1); // expect pure throws
    static void NotPublic(IInternal hook) => hook.Run(); // expect pure
    public static void Virtual(Template template) => template.OnRun(); // expect pure
}

class Cursor : IEnumerator<int>, IAsyncEnumerator<int>
{
    static int closed;
    public int Current => 0;
    object IEnumerator.Current => 0;
    public bool MoveNext() => false;
    public ValueTask<bool> MoveNextAsync() => new(false);
    public void Reset() { }
    void IDisposable.Dispose() => closed++;
    public ValueTask DisposeAsync() { closed++; return default; }
}
class Pages : IEnumerable<int>
{
    public IEnumerator<int> GetEnumerator() => new Cursor();
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}
class Untyped { public IEnumerator GetEnumerator() => new Cursor(); }
class Streamed : IAsyncEnumerable<int> { public IAsyncEnumerator<int> GetAsyncEnumerator(CancellationToken token = default) => new Cursor(); }
class Step { public int Current => 0; public bool MoveNext() => false; }
class ClosingStep : Step, IDisposable { public void Dispose() => Console.WriteLine(); }
class Steps { public Step GetEnumerator() => new ClosingStep(); }
class Yields { public IEnumerator<int> GetEnumerator() { yield return 1; } }
class Forwards { readonly List<int> items = new(); public IEnumerator<int> GetEnumerator() => items.GetEnumerator(); }

static class Enumerators
{
    static int Sum(IEnumerable<int> xs) { var n = 0; foreach (var x in xs) n += x; return n; } // expect pure
    static async Task<int> SumAsync(IAsyncEnumerable<int> xs) { var n = 0; await foreach (var x in xs) n += x; return n; } // expect pure
    static void Loop(Pages pages) { foreach (var x in pages) { } } // expect impure writes-static
    static int[] Spread(Pages pages) => [.. pages]; // expect impure writes-static
    static int AsInterface(Pages pages) => Sum(pages); // expect impure writes-static
    static void OfUntyped(Untyped xs) { foreach (var x in xs) { } } // expect impure writes-static
    static async Task Awaited(Streamed xs) { await foreach (var x in xs) { } } // expect impure writes-static
    static Task<int> AwaitedAsInterface(Streamed xs) => SumAsync(xs); // expect impure writes-static
    static async Task Configured(Streamed xs) { await foreach (var x in xs.ConfigureAwait(false)) { } } // expect impure writes-static
    static void OfSubclass(Steps xs) { foreach (var x in xs) { } } // expect impure io

    static void OfIterator(Yields xs) { foreach (var x in xs) { } } // expect pure
    static void OfList(Forwards xs) { foreach (var x in xs) { } } // expect pure
    static bool NotDisposed(Pages pages) => pages.GetEnumerator().MoveNext(); // expect pure
}
