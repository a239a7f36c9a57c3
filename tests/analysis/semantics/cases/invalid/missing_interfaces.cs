// A missing interface may extend one whose members the language and the library call.
using System.Collections.Generic;
using System.Linq;

namespace MissingInterfaces;

static class Log { static int hits; public static int Hit() => hits++; }

class Rank : IMissing { public int CompareTo(Rank other) => Log.Hit(); }
class Typed : IMissing { public bool Equals(Typed other) => Log.Hit() > 0; }
class Shown : IMissing { public string ToString(string format, System.IFormatProvider culture) => $"{Log.Hit()}"; }
class Feed : IMissing { public IEnumerator<int> GetEnumerator() { yield return Log.Hit(); } }
class Closer : IMissing { public int Current => 0; public bool MoveNext() => false; public void Dispose() => Log.Hit(); }
class Closing { public Closer GetEnumerator() => new(); }

static class Uses
{
    static object Ordered(Rank[] xs) => xs.OrderBy(x => x).ToList(); // expect impure writes-static
    static bool Contains(List<Typed> xs, Typed x) => xs.Contains(x); // expect impure writes-static
    static string Formatted(Shown shown) => $"{shown:x}"; // expect impure writes-static
    static int Summed(Feed feed) => Enumerable.Sum((IEnumerable<int>)feed); // expect impure writes-static
    static void Closes(Closing closing) { foreach (var x in closing) { } } // expect impure writes-static
}
