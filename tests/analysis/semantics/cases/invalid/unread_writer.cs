using System.Collections.Generic;

static class Unread
{
    static readonly List<int> named = new(), other = new();
    static void Broken() { named.Add(1 +* ) ) ; }
    static int Named() => named.Count; // expect pure reads-static
    static int Other() => other.Count; // expect pure no-reads-static
}
