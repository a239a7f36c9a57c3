// A positional pattern with no `Deconstruct` to call reads `Length` and the indexer of `ITuple`.
using System.Runtime.CompilerServices;

namespace TuplePatterns;

public sealed class Counted : ITuple
{
    int reads;
    public int Length => reads++;
    public object this[int index] => null;
}

public sealed class Split : ITuple
{
    int reads;
    public int Length => reads++;
    public object this[int index] => null;
    public void Deconstruct(out int left, out int right) => left = right = 0;
}

public static class Use
{
    public static bool OfClass(Counted t) => t is (1, 2); // expect impure writes-argument
    public static bool OfInterface(ITuple t) => t is (1, 2); // expect impure writes-argument
    public static bool OfObject(object t) => t is (1, 2); // expect impure writes-argument
    public static bool Deconstructed(Split t) => t is (1, 2); // expect pure
    public static bool OtherLength(Split t) => t is (1, 2, 3); // expect impure writes-argument
    public static bool OfTuple((int, int) t) => t is (1, 2); // expect pure
}
