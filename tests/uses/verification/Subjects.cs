// Each class has one method named Try. Its comment names the first change to witness, or none.
using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;
using System.Threading;

namespace Subjects;

// Only ever gets null, since making its argument would write a file.
public class Journalled { public static void Try(Vendor.Journal journal) => journal.ToString(); }

// Mutations

public class PublicField { public int N; public void Try() => N = 1; } // this.N
public class Counter { int n; public int Try() { n++; return 0; } } // this.n
public class Setter { int n; public int N => n; public void Try() => n = 7; } // this.n
public class OneShot { bool spent; public bool Try() { var was = spent; spent = true; return was; } } // this.spent
public class ThenThrows { int n; public void Try() { n++; throw new InvalidOperationException(); } } // this.n
public struct Cursor(int at) { int at = at; public void Try() => at++; } // this.at
public class Element { public static void Try(int[] xs) => xs[0] = 12345; } // xs[0]
public class Square { public static void Try(double[,] xs) => xs[1, 0] = 12345; } // xs[1, 0]
public class Cleared { public static void Try(List<int> xs) => xs.Clear(); } // xs._version
public class Appended { public static void Try(StringBuilder text) => text.Append('x'); } // text.m_ChunkLength
public class Drawn { public static int Try(Random random) => random.Next(); } // random._impl._prng._inext
public class ByReference { public static void Try(ref int n) => n++; } // n
public class Deferred { public static IEnumerable<int> Try(int[] xs) { yield return xs[0]++; } } // xs[0]
public class Captured { readonly Func<int> next; public Captured() { var n = 0; next = () => ++n; } public int Try() => next(); } // this.next._target.n
public class LateCounter { int[] box; public void Try() { if (box is null) box = [0]; else box[0]++; } } // this.box[0]
public class Keyed { readonly HashSet<int> set = [-99]; public bool Has(int n) => set.Contains(n); public void Try(int n) => set.Add(n); } // this.set._count
public class Seeded { int state; public int Next() => state++; public void Try() => state = 5; } // this.state
public class Tagged { readonly Exception error = new(); public Exception Error => error; public void Try() => error.Data["k"] = 1; } // this.error._data
public class Localised { readonly CultureInfo culture = new(""); public CultureInfo Culture => culture; public void Try() => culture.NumberFormat.NaNSymbol = "?"; } // this.culture._numInfo
public class Link { public Link Next { get; init; } public int N { get; set; } }
public class Distant { public Link Head { get; } = new() { Next = new() { Next = new() { Next = new() } } }; public void Try() => Head.Next.Next.Next.N = 1; } // this.Head.Next.Next.Next.N
public class Switch { static bool on; public static bool On => on; public static void Try() => on = true; } // Switch.on
public class PerThread { static readonly ThreadLocal<int[]> box = new(() => [0]); public static int Try() => box.Value[0]++; } // PerThread.box.Value[0]
public class Flowing { static readonly AsyncLocal<string> user = new(); public static string User => user.Value; public static void Try() => user.Value = "x"; } // Flowing.user.Value
public class Ticket<T> { static int issued; public static int Try() => ++issued; } // Ticket<Double>.issued
public class ShownCache { string text; public bool IsReady => text is not null; public string Try() => text ??= "x"; } // this.text
public class InLibrary { readonly Vendor.Meter meter = new(); public int Try() => meter.Get(); } // this.meter.reads
public class LibraryGetter { public Vendor.Meter Meter { get; } = new(); public bool Try() => Meter.Mark(); } // this.Meter.label
public class LibraryStatic { public static bool Try() => Vendor.Registry.Contains("a"); } // Registry.names._size
public class LibraryArgument { public static int Try(Vendor.Meter meter) => meter.Get(); } // meter.reads
public class Written { public static void Try(Stream stream) => stream.WriteByte(1); } // stream._position
public interface IAttempt { void Try(); }
public class Explicit : IAttempt { int n; void IAttempt.Try() => n++; } // this.n
internal class Inner { int n; int Try() => n++; } // this.n

// Caches, and other things that are no mutation

public class Fresh { public static int Try(int[] xs) { var copy = xs.ToArray(); Array.Reverse(copy); return copy.Length; } } // none
public class PutBack { int depth; public int Depth => depth; public int Try() { depth++; return depth--; } } // none
public class Result { public static void Try(out int n) => n = 1; } // none
public class ByValue { public static void Try(Cursor cursor) => cursor.Try(); } // none
public class NullCache(int n) { string text; public int N => n; public string Try() => text ??= $"{n}"; } // none
public class Sentinel(int n) { int hash = -1; public int Try() => hash == -1 ? hash = n & 0xFF : hash; } // none
public class NotANumber(double x) { double size = double.NaN; public double Try() => double.IsNaN(size) ? size = Math.Abs(x) : size; } // none
public class Flagged(int n) { bool done; long twice; public long Try() { if (!done) (twice, done) = (2L * n, true); return twice; } } // none
public class ListCache { List<int> all; public int Count => Try().Count; public IReadOnlyList<int> Try() => all ??= [1, 2]; } // none
public class VoidUser { string text; string Text => text ??= "x"; public void Try() => _ = Text; } // none
public class Memo { static readonly Dictionary<int, string> known = []; public static string Try(int n) => known.TryGetValue(n, out var s) ? s : known[n] = $"{n}"; } // none
public class SharedMemo { readonly ConcurrentDictionary<int, string> known = []; public string Try(int n) => known.GetOrAdd(n, k => $"{k}"); } // none
public class Evicting { readonly Tuple<int>[] slot = [null]; int Get(int k) => (slot[0]?.Item1 == k ? slot[0] : slot[0] = new(k)).Item1; public int Try() => Get(1) + Get(2); } // none
public class Lazily { readonly Lazy<string> text = new(() => "x"); public bool IsReady => text.IsValueCreated; public string Try() => text.Value; } // none
public class ThreadCache { static readonly ThreadLocal<string> text = new(() => "x"); public static string Try() => text.Value; } // none
public class ErrorData { public Exception Error { get; } = new(); public int Try() => Error.Data.Count; } // none
public class Rethrown { public Exception Error { get; } = new(); public void Try() => throw Error; } // none
public class Formatting { public CultureInfo Culture { get; } = new(""); public string Try() => DateTime.UnixEpoch.ToString("F", Culture) + 1.5.ToString("C", Culture); } // none
public class Keys { public Dictionary<int, int> Map { get; } = new() { [1] = 2 }; public int Try() => Map.Keys.Sum(); } // none
public class Address { public Uri Uri { get; } = new("https://example.org/a?b"); public string Try() => Uri.Host + Uri.Query; } // none
public class Matching { public Regex Pattern { get; } = new("a+"); public bool Try(string s) => Pattern.IsMatch(s); } // none
public class Locking { readonly SemaphoreSlim gate = new(1); public int Try() { gate.Wait(); return gate.Release(); } } // none
public class Enumerating { readonly IEnumerable<int> xs = Enumerable.Range(0, 3).Where(x => x > 0); public int Try() => xs.Count(); } // none
public class Noisy { string text; public bool Coin => Random.Shared.Next(2) == 0; public long Now => DateTime.Now.Ticks; public string Try() => text ??= "x"; } // none
public class LibraryCache { public Vendor.Meter Meter { get; } = new(); public int Try() => Meter.Size(); } // none
public static class Log { public static int Entries; }
public class Initialising { class Late<T> { static Late() => Log.Entries++; public static int One() => 1; } public static int Try() => Late<int>.One(); } // none
public class Guarded { string text; public string Peek { get { File.WriteAllText("peeked", ""); return text; } } public string Try() => text ??= "x"; } // none
