// A cache may be filled by a helper that takes its address, or by a method that every reader calls first.
using System;
namespace CacheHelpers;

public class ByReference(int seed)
{
    string name, keyed, counted, replaced, shared;
    int calls;
    static T Lazily<T>(ref T slot, Func<T> make) where T : class { if (slot is null) slot = make(); return slot; } // expect impure writes-argument
    string Counting(ref string slot) { calls++; return slot ??= "c"; }
    static string Always(ref string slot) { slot = "a"; return slot; }

    public string Name => Lazily(ref name, () => new string('n', seed)); // expect pure fills-cache
    public string Keyed(int n) => Lazily(ref keyed, () => new string('k', n)); // expect impure writes-this
    public string Counted => Counting(ref counted); // expect impure writes-this
    public string Replaced => Always(ref replaced); // expect impure writes-this
    public string Shared => Lazily(ref shared, () => "s"); // expect impure writes-this
    public bool WasShared => shared != null;
}

public class Prepared
{
    string[] longNames, shortNames;
    void Ensure() { if (longNames != null) return; longNames = ["May"]; shortNames = ["M"]; } // expect pure fills-cache
    public string Long(int i) { Ensure(); return longNames[i]; } // expect pure fills-cache
    public string Short(int i) { Ensure(); return shortNames[i]; } // expect pure fills-cache
}

public class Peeked
{
    string text;
    void Ensure() { if (text == null) text = "t"; }
    public string Text() { Ensure(); return text; } // expect impure writes-this
    public string Before() { var old = text; Ensure(); return old; }
}

public class Compared
{
    string text;
    void Ensure() { if (text == null) text = "t"; }
    public bool Same(Compared other) { Ensure(); return text == other.text; } // expect impure writes-this
}

public class Flagged
{
    bool closed;
    void Close() { if (!closed) closed = true; } // expect impure writes-this
    public void Finish() { Close(); } // expect impure writes-this
}

public class Stale
{
    int size, area;
    bool ready;
    public void Grow() => size++;
    void Ensure() { if (!ready) { area = size * size; ready = true; } }
    public int Area() { Ensure(); return area; } // expect impure writes-this
}

public class Bypassed(bool disabled)
{
    string always, asked;
    public string Always() { if (disabled) return always; return always ??= "a"; } // expect pure fills-cache
    public string Asked(bool peek) { if (peek) return asked; return asked ??= "a"; } // expect impure writes-this
}
