// A table is a cache only if its keys tell apart all that its values are computed from.
using System;
using System.Collections.Generic;
using System.Linq;

namespace CacheKeys;

public class Comparers
{
    class Caseless() : Dictionary<string, string>(StringComparer.OrdinalIgnoreCase);
    static Dictionary<string, string> Loose() => new(StringComparer.OrdinalIgnoreCase);
    static Dictionary<string, string> Exact() => new(StringComparer.Ordinal);
    readonly Dictionary<string, string> a = Loose(), b = Exact(), e = new Caseless();
    readonly Dictionary<string, string> c = new string[0].ToDictionary(x => x, StringComparer.OrdinalIgnoreCase);
    readonly Dictionary<string, string> d = new string[0].ToDictionary(x => x);

    public string Made(string k) { if (!a.TryGetValue(k, out var r)) a[k] = r = k + "!"; return r; } // expect impure writes-this
    public string MadeExact(string k) { if (!b.TryGetValue(k, out var r)) b[k] = r = k + "!"; return r; } // expect pure fills-cache
    public string Collected(string k) { if (!c.TryGetValue(k, out var r)) c[k] = r = k + "!"; return r; } // expect impure writes-this
    public string CollectedExact(string k) { if (!d.TryGetValue(k, out var r)) d[k] = r = k + "!"; return r; } // expect pure fills-cache
    public string Derived(string k) { if (!e.TryGetValue(k, out var r)) e[k] = r = k + "!"; return r; } // expect impure writes-this
}

public class Types
{
    readonly Dictionary<Type, string> a = new(), b = new(), c = new();
    public string Own<T>() { if (!a.TryGetValue(typeof(T), out var r)) a[typeof(T)] = r = typeof(T).Name; return r; } // expect pure fills-cache
    public string Other<T>() { if (!b.TryGetValue(typeof(int), out var r)) b[typeof(int)] = r = typeof(T).Name; return r; } // expect impure writes-this
    public string Crossed<T>() { if (!c.TryGetValue(typeof(T), out var r)) c[typeof(T[])] = r = typeof(T).Name; return r; } // expect impure writes-this
}
