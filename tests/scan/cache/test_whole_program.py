"""An edit reaches the members that depend on it only through what the linker works out."""

import pytest

from purity import scan

FILLER = "".join(f"static int F{n}(int x) => x + {n};" for n in range(40))
USER = """
using System.Collections.Generic;
class Cell { public int N; }
class Counting : IEqualityComparer<string> {
    int calls;
    public bool Equals(string a, string b) => calls++ > 0;
    public int GetHashCode(string s) => 0;
}
class User {
    internal HashSet<string> names;
    bool Has(string s) => names.Contains(s);
    static void Twice(Cell c) { Cell x; Other.Both(c, out x, out x); }
}
"""
OTHER = """
static class Other {{
    static void Fill(User user) => user.names = new({comparer});
    internal static void Both(Cell c, out Cell a, out Cell b) {{ a = new Cell(); b = c; {write} }}
    {filler}
}}
"""


@pytest.mark.parametrize(
    ("member", "edit"),
    [("M:User.Has", {"comparer": "new Counting()"}), ("M:User.Twice", {"write": "a.N = 1;"})],
)
def test_a_cached_verdict_follows_an_edit_to_another_file(tmp_path, member, edit):
    (tmp_path / "User.cs").write_text(USER, encoding="utf-8")
    harmless = {"comparer": "", "write": "", "filler": FILLER}
    # Each text is new, so that no whole report comes from the cache.
    steps = ((harmless, "pure"), (harmless | edit, "impure"), (harmless | {"write": ";"}, "pure"))
    for parts, verdict in steps:
        (tmp_path / "Other.cs").write_text(OTHER.format(**parts), encoding="utf-8")
        methods = scan(tmp_path, static_only=True, jobs=1, cache=True).methods
        assert [method.verdict for method in methods if method.id.startswith(member)] == [verdict]
