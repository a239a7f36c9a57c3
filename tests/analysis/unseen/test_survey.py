"""Each case is a member `M` of `C`, with what its verdict turns on."""

import pytest

from purity._analysis.unseen import tracking
from purity._analysis.unseen.records import Nearness, Outlook
from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.forest.surveys import heirs_of, outlook_of, usages_of
from purity._scan.judging import joining
from purity._scan.running.options import Options

FILE = """\
using System; using System.Linq; using System.Collections.Generic; using System.Threading;
using System.Threading.Tasks; using Acme.Web;
interface IStore {{ void Put(object item); }}
class C {{
    int n; Gone gone; List<Gone> many; public Func<int> hook;
    static Gone Fill(Gone target) {{ target.Add(1); return target; }}
    static object Pass(Func<int> work) => Gone.Run(work);
    static void Grow(List<int> list) => list.Add(1);
    Gone Part() => gone.Part;
    {member}
}}
"""


@pytest.fixture
def analysed(tmp_path):
    def run(member, **options):
        (tmp_path / "C.cs").write_text(FILE.format(member=member))
        return analyse(load_workspace(tmp_path), Options(jobs=1, **options))

    return run


def outlook(analysis) -> Outlook:
    return outlook_of(analysis, next(one for one in analysis.judgements if "C.M" in one.id))


@pytest.mark.parametrize(
    ("member", "subject", "receiver", "arguments"),
    [
        ("object M(Gone other) => gone.Add(other);", "Gone.Add", "SAME", "SAME"),
        ("object M() => new Gone().Add(gone);", "Gone.Add", "NONE", "SAME"),
        ("object M() => Fill(new Gone());", "Gone.Add", "NONE", "NONE"),
        ("object M() => Fill(new Gone(gone));", "Gone.Add", "HOLDS", "NONE"),
        ("object M() => Fill(Part());", "Gone.Add", "PART", "NONE"),
        ("object M() => Fill(gone.Copy());", "Gone.Add", "RESULT", "NONE"),
        ("object M() => many.Where(x => x.Ok()).ToList();", "Gone.Ok", "SAME", "NONE"),
        (
            "void M() { var b = new Gone(); many.ForEach(x => b.Add(x)); }",
            "Gone.Add",
            "NONE",
            "SAME",
        ),
        ("object M() => Gone.Run(() => gone.Add(1));", "Gone.Add", "SAME", "NONE"),
        ("void M(IStore store) => store.Put(new object());", "IStore.Put", "SAME", "NONE"),
        ("object M(int k) => k > 0 ? M(k - 1) : Fill(gone);", "Gone.Add", "SAME", "NONE"),
    ],
)
def test_what_a_member_gets_is_told_in_the_methods_own_terms(
    analysed, member, subject, receiver, arguments
):
    (stake,) = (one for one in outlook(analysed(member)).stakes if one.member.subject == subject)
    assert (stake.receiver.name, stake.arguments.name) == (receiver, arguments)


@pytest.mark.parametrize(
    ("member", "is_written"),
    [
        ("void M() { List<int> list = gone.Items; list.Add(1); }", True),
        ("void M() => Grow(gone.Items);", True),
        ("void M() => Grow(new Gone().Items);", True),
        ("object M() => Gone.Run(() => n++);", True),
        ("object M() => Pass(() => n++);", True),
        ("object M() { int k = 0; return Gone.Run(() => k++); }", False),
    ],
)
def test_a_write_that_no_trace_proves_is_still_seen(analysed, member, is_written):
    assert (outlook(analysed(member)).written >= Nearness.MAY_BE) == is_written


def test_delegates_that_reach_unseen_code(analysed):
    printing = "object M() => Pass(() => { Console.WriteLine(); return 1; });"
    assert outlook(analysed(printing)).delegated == {"io"}
    assert outlook(analysed("object M() => Pass(hook);")).hands_stored_delegate
    assert outlook(analysed("object M(Func<int> f) => Pass(f);")).conditions == ("f",)


def test_a_cache_of_an_unseen_value_is_not_proven(analysed):
    assert outlook(analysed("Gone kept; Gone M() => kept ??= Gone.Make();")).may_fill_cache


def test_too_many_members_are_not_silently_dropped(analysed, monkeypatch):
    monkeypatch.setattr(tracking, "MOST_MEMBERS", 1)
    assert outlook(analysed("object M() => Fill(Part());")).is_crowded


def test_how_the_program_uses_a_member(analysed):
    analysis = analysed("""
        async Task M(CancellationToken token) { await gone.Save(token); gone.Save(this); }
        class Sub : Gone { public override void Save() { } }""")
    (usage,) = (use for member, use in usages_of(analysis).items() if member.subject == "Gone.Save")
    signs = {"used": 2, "on object": 2, "dropped": 2, "awaited": 1}
    assert usage.signs == signs | {"given token": 1, "given this": 1}
    assert (usage.homes, usage.given) == (("Acme.Web",), {"C"})
    assert heirs_of(analysis)["Gone"].overrides == ["M:C.Sub.Save"]


def test_frameworks_are_joined_whether_or_not_solutions_are_kept(analysed, tmp_path, monkeypatch):
    (tmp_path / "C.csproj").write_text(
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup>'
        "<TargetFrameworks>net6.0;net8.0</TargetFrameworks></PropertyGroup></Project>"
    )
    member = "object M() =>\n#if NET8_0\nFill(new Gone());\n#else\nFill(gone);\n#endif"
    kept = outlook(analysed(member))
    assert {stake.member.subject: stake.receiver for stake in kept.stakes} == {
        "Gone.#ctor": Nearness.NONE,
        "Gone.Add": Nearness.SAME,
    }
    monkeypatch.setattr(joining, "_UNITS_WORTH_WORKERS", 0)
    assert outlook(analysed(member, evidence=False)) == kept
