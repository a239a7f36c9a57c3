"""The clues about an unseen member, and the metrics that its chances make."""

import numpy as np
import pytest

from benchmarks.training.members import Course, Lesson
from purity._base.vocabulary import Definition, Effect
from purity._forest.members.declaring import guess
from purity._forest.members.model import QUESTIONS, MemberModel
from purity._project.workspace.loader import load_workspace
from purity._scan.analysis import analyse
from purity._scan.forest import measuring
from purity._scan.running.options import Options

WRITES = np.array([question == "writes-this" for question in QUESTIONS])
ONLY_ADD_WRITES = MemberModel(
    {"member": 0, "verb add": 1}, np.array([np.full(len(QUESTIONS), -20), 20 * WRITES], np.float32)
)
"""An even chance that an `Add` writes its receiver, and none of anything else."""


@pytest.fixture
def analysed(tmp_path, monkeypatch):
    monkeypatch.setattr(measuring, "shipped_members", lambda: ONLY_ADD_WRITES)

    def run(members):
        (tmp_path / "C.cs").write_text(f"using Acme.Http; class C {{ Gone gone; {members} }}")
        return analyse(load_workspace(tmp_path), Options(jobs=1))

    return run


@pytest.mark.parametrize(
    ("body", "side_effect", "old", "derived"),
    [
        ("gone.Add(1);", 0.5, 0.5, 0),
        ("gone.Add(1); gone.Part.AddAll();", 0.75, 0.75, 0),
        ("gone.Copy().Add(1);", 0.3, 0, 0.5),
        ("new Gone().Add(gone);", 0, 0, 0),
        ("gone.Peek();", 0, 0, 0),
    ],
)
def test_a_write_counts_only_if_its_target_is_old(analysed, body, side_effect, old, derived):
    analysis = analysed(f"void M() {{ {body} }}")
    (row,) = measuring.measure(analysis, analysis.judgements)
    found = dict(zip(measuring.header(), row, strict=True))
    names = ("side_effect_chance", "old_receiver_write_chance", "derived_receiver_write_chance")
    assert [found[name] for name in names] == [side_effect, old, derived]


def test_the_clues_are_names_uses_and_the_code_around(analysed):
    analysis = analysed("""
        async void M() { await gone.TrySendAsync(); }
        class D : Gone { int n; public override void TrySendAsync() => n++; }""")
    surroundings = measuring.guesses_for(analysis).surroundings
    member = next(one for one in surroundings.usages if one.subject == "Gone.TrySendAsync")
    clues = surroundings.clues(member)
    for clue in ("verb send", "role gone", "namespace word http", "call awaited", "call dropped"):
        assert clues[clue] > 0
    assert clues["call: ever overridden writes-this"] == 1


def test_the_model_learns_only_what_two_sources_teach():
    lessons = [
        Lesson({"member": 1, name: 1}, frozenset(effects), 1, repository)
        for name, effects, repositories in (
            ("send", [Effect.IO], "ab"),
            ("get", [], "ab"),
            ("odd", [], "a"),
        )
        for repository in repositories * 100
    ]
    course = Course(lessons)
    model = course.fit(course.without(()))
    send, get = model.chances([{"member": 1, "send": 1}, {"member": 1, "get": 1}])
    assert get["io"] < 0.5 < send["io"]
    assert "odd" not in model.clues


@pytest.mark.parametrize(
    ("chances", "definition", "effects", "confidence"),
    [
        ({"any": 0.1}, "side-effect-free", [], 0.9),
        ({"any": 0.8, "io": 0.4, "logs": 0.3}, "side-effect-free", ["io"], 0.8),
        ({"varies": 0.7, "nondeterministic": 0.6}, "side-effect-free", ["nondeterministic"], 1),
        ({"varies": 0.7, "reads-culture": 0.4}, "deterministic", ["reads-culture"], 0.7),
    ],
)
def test_a_declaration_agrees_with_its_confidence(chances, definition, effects, confidence):
    found = guess([dict.fromkeys(QUESTIONS, 0.0) | chances], Definition(definition))
    assert (list(found.effects), found.confidence) == (effects, pytest.approx(confidence))
