// Methods whose verdicts rest on what others do, however coarsely those are analysed.
using System.Collections.Generic;
using System.Collections.ObjectModel;
using System.IO;

namespace Bystanders;

class Counted : Collection<int> { public static int N; protected override void InsertItem(int i, int x) => N++; }
class Closing : MemoryStream { protected override void Dispose(bool disposing) => Counted.N++; }

static class Overrides
{
    static Collection<int> Make() => new Counted();
    static void Adds() => Make().Add(1); // expect impure writes-static
    static void AddsToo() => Make().Add(1); // expect impure writes-static
    static StreamReader Open() => new(new Closing());
    static void Closes() => Open().Dispose(); // expect impure writes-static
    static void ClosesToo() => Open().Dispose(); // expect impure writes-static
}

static class Statics
{
    static int first, second;
    static readonly List<int> left = new(), right = new(), rotated = new(), untouched = new();

    static void First() => first++;
    static void Second() => second++;
    static List<int> Pick(bool b) => b ? left : right;
    static void Grow(bool b) => Pick(b).Add(1);
    static void F(List<int> a, List<int> b, List<int> c) { a.Add(1); G(b, c, a); }
    static void G(List<int> a, List<int> b, List<int> c) => F(a, b, c);
    static void Rotate() => F(new(), new(), rotated);

    static int ReadFirst() => first; // expect pure deterministic=impure
    static int ReadSecond() => second; // expect pure deterministic=impure
    static int ReadLeft() => left.Count; // expect pure deterministic=impure
    static int ReadRight() => right.Count; // expect pure deterministic=impure
    static int ReadRotated() => rotated.Count; // expect pure deterministic=impure
    static int ReadRotatedToo() => rotated.Count; // expect pure deterministic=impure
    static int ReadUntouched() => untouched.Count; // expect pure deterministic=pure
}
