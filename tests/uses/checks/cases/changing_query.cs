using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Text;
using System.Threading;

class Counter { int n; public int Next() => ++n; }

class Queries
{
    static int made;
    int reads, left;
    bool isSpent;
    readonly Queue<int> queue = new();
    readonly Counter counter = new();

    int Reads => ++reads; // expect PUR004 Queries.get_Reads writes Queries.reads
    static int Id => made++; // expect PUR004 changes static state
    int Head { get { return queue.Dequeue(); } } // expect PUR004 calls Queue.Dequeue
    int Ticket => counter.Next(); // expect PUR004
    int this[int i] => left = i; // expect PUR004
    int Left { get { if (left != 0) left--; return left; } } // expect PUR004
    int Once { get { if (isSpent) return 0; isSpent = true; return left; } } // expect PUR004
    public override string ToString() { queue.Clear(); return ""; } // expect PUR004
    public override bool Equals(object other) => ((Queries)other).reads++ > 0; // expect PUR004 changes the argument
    public override int GetHashCode() => Bump(); // expect PUR004

    int Twice => Reads * 2;
    int Plain { get => reads; set => reads = value; }
    string Text => new StringBuilder().Append(reads).ToString();
    int Bump() => ++reads;
}

class Lazy
{
    List<int> items, others;
    int? size;
    bool isReady;
    readonly Dictionary<int, List<int>> groups = new();
    readonly ConcurrentDictionary<int, List<int>> shared = new();

    List<int> Items => items ??= new List<int>();
    List<int> Others { get { var known = others; if (known is null) others = known = new(); return known; } }
    int Size { get { if (!size.HasValue) size = items.Count; return size.Value; } }
    bool isCounted;
    int count;
    int Count { get { if (isCounted) return count; isCounted = true; return count = items.Count; } }
    int index = -1;
    int Index { get { if (index == -1) index = items.Count; return index; } }
    int First { get { Prepare(); return items[0]; } }
    List<int> Shared => shared.GetOrAdd(items.Count, _ => new());

    List<int> this[int key]
    {
        get
        {
            if (!groups.TryGetValue(key, out var group)) groups.Add(key, group = new());
            return group;
        }
    }

    void Prepare() { if (isReady) return; items.Add(1); isReady = true; }
    void Reset() { items = others = null; size = null; isReady = false; groups.Clear(); shared.Clear(); }
}

static class Tables
{
    public static V Fetch<K, V>(this Dictionary<K, V> table, K key, V value)
    {
        if (!table.TryGetValue(key, out var found)) table.Add(key, found = value);
        return found;
    }

    [Pure] static int Fill(Dictionary<int, int> table) { if (!table.ContainsKey(1)) table[1] = 2; return 0; } // expect PUR001 changes the argument table
}

static class BuilderPool
{
    static readonly Stack<StringBuilder> free = new();
    public static StringBuilder Obtain() => free.Count > 0 ? free.Pop() : new StringBuilder();
    public static string Finish(StringBuilder used) { var text = used.ToString(); free.Push(used.Clear()); return text; }
}

class Pooled
{
    static int printed;
    static readonly StringBuilder spool = new();
    string Text => BuilderPool.Finish(BuilderPool.Obtain().Append(1));
    string Counted => BuilderPool.Finish(BuilderPool.Obtain().Append(++printed)); // expect PUR004
    string Spooled => spool.Append(1).ToString(); // expect PUR004
}

class Helped
{
    readonly Dictionary<int, int> known = new();
    int this[int key] => known.Fetch(key, 0);
    static readonly System.Runtime.CompilerServices.ConditionalWeakTable<object, List<int>> notes = new();
    List<int> Notes => notes.GetValue(this, _ => new());
    void Reset() { known.Clear(); notes.Clear(); }
}

class Shared
{
    readonly ReaderWriterLockSlim gate = new();
    readonly SemaphoreSlim slots = new(1);
    readonly Lock modern = new();
    SpinLock spin;
    List<int> items;
    string text;
    int n;

    int Read { get { gate.EnterReadLock(); try { return n; } finally { gate.ExitReadLock(); } } }
    int Monitored { get { Monitor.Enter(gate); try { return n; } finally { Monitor.Exit(gate); } } }
    int Limited { get { slots.Wait(); try { return n; } finally { slots.Release(); } } }
    int Scoped { get { using (modern.EnterScope()) return n; } }
    int Spun { get { var held = false; spin.Enter(ref held); try { return n; } finally { spin.Exit(); } } }
    List<int> Items { get { Interlocked.CompareExchange(ref items, new(), null); return items; } }
    int Atomic => Interlocked.CompareExchange(ref n, 0, 0);
    string Text { get { if (string.IsNullOrEmpty(text)) text = "x" + n; return text; } }
    void Reset() { items = null; text = null; }

    int Claimed => Interlocked.CompareExchange(ref n, 1, 0); // expect PUR004
    int Next { get { gate.EnterWriteLock(); try { return ++n; } finally { gate.ExitWriteLock(); } } } // expect PUR004 writes Shared.n
}
