// The compiler reads the `Count` or `Length` of a spread, to size the result.
using System.Collections;
using System.Collections.Generic;

namespace CountedSpreads;

public sealed class Counted : IReadOnlyCollection<int>
{
    int reads;
    public int Count => reads++;
    public IEnumerator<int> GetEnumerator() { yield return 1; }
    IEnumerator IEnumerable.GetEnumerator() => GetEnumerator();
}

public static class Use
{
    public static int[] OfClass(Counted c) => [.. c]; // expect impure writes-argument
    public static int[] OfInterface(IReadOnlyCollection<int> c) => [0, .. c]; // expect impure writes-argument
    public static int[] OfList(List<int> c) => [.. c]; // expect pure
    public static int[] Uncounted(IEnumerable<int> c) => [.. c]; // expect pure
}
