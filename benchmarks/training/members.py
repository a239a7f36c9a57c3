"""Fits the model of unseen members to the catalogue, the packs and the corpus."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from scipy.special import expit

from benchmarks.training.blame import with_blame
from benchmarks.training.harvest import Harvest
from purity._analysis.unseen.records import Member, Sign
from purity._base.vocabulary import Cause, Effect
from purity._csharp.library.entries import Entry
from purity._csharp.library.packs.format import shipped_packs
from purity._csharp.library.table import load_table
from purity._forest.learning.forest import Flags
from purity._forest.members.clues import Surroundings, name_clues, plain_name
from purity._forest.members.model import QUESTIONS, Clues, MemberModel
from purity._forest.metrics.names import type_name

_PENALTY = 4.0
_EPOCHS = 6
_BATCH = 1024
_STEP = 0.25
_DAMPING = 0.5
_NEGLIGIBLE = 0.04
_DECLARED_WEIGHT = 0.15
"""That of a member that nothing was seen to use unseen, and whose uses are therefore not known."""
_DECLARED_NAME = re.compile(r"(#ctor|\w+)(?:<[^()]*>)?\s*([({])")


class Lesson(NamedTuple):
    """One member, with what it really does."""

    clues: Clues
    effects: frozenset[Effect]
    weight: float
    repository: str = ""
    pack: str = ""
    name: tuple[str, str] = ("", "")
    """Its type's and its own, if it was unseen because a pack was missing."""


def table_lessons() -> Iterator[Lesson]:
    for section in load_table().sections:
        for rule in section.rules:
            names = (pattern.name for pattern in rule.patterns)
            yield from _lessons(section.types, names, rule.entry, "")
    for pack in shipped_packs().values():
        for part in pack.sections:
            for patterns, meaning in part.rules:
                yield from _lessons(
                    part.types, (pattern.name for pattern in patterns), meaning.entry, pack.name
                )
            for _, texts, given in part.signatures.values():
                found = filter(None, map(_DECLARED_NAME.search, texts))
                names = ("get_" * (name[2] == "{") + name[1] for name in found)
                yield from _lessons(part.types, names, given.entry, pack.name) if given else ()


def _lessons(
    types: Sequence[str], names: Iterable[str], entry: Entry, pack: str
) -> Iterator[Lesson]:
    if entry.cause:
        return
    effects = set(entry.effects)
    effects.update(
        Effect.WRITES_THIS if name == "this" else Effect.WRITES_ARGUMENT for name in entry.writes
    )
    effects.update([Effect.IO] * bool(entry.disposes), [Effect.READS_CULTURE] * entry.cultural)
    for name in dict.fromkeys(name.replace("*", "") for name in names):
        if name:
            subject = f"{types[0].replace('*', '')}.{name}"
            member = Member.named(Cause.UNRESOLVED, subject)
            clues = name_clues(member, {}) | {f"tabled {member.form}": 1}
            yield Lesson(clues, frozenset(effects), _DECLARED_WEIGHT, pack=pack)


def corpus_lessons(harvest: Harvest) -> Iterator[Lesson]:
    for known in harvest.known:
        # The effects of an awaited member with none are mostly those of the query that it is given.
        if known.effects or Sign.AWAITED not in known.signs:
            clues = name_clues(known.member, dict.fromkeys(known.signs, 1))
            clues[f"declared {known.member.form}"] = 1
            yield Lesson(clues, known.effects, _DECLARED_WEIGHT, harvest.repository, known.pack)
    for view in harvest.views:
        sample = view.sample
        surroundings = Surroundings(sample.judgements, sample.usages, sample.heirs)
        for member, effects in with_blame(view).items():
            name = _name_of(member) if view.missing_packs else ("", "")
            yield Lesson(surroundings.clues(member), effects, 1, harvest.repository, name=name)


def _name_of(member: Member) -> tuple[str, str]:
    return type_name(member.subject), plain_name(member.subject)


class Course:
    """Lessons as a matrix, from any part of which a model can be fitted."""

    def __init__(self, lessons: Sequence[Lesson]) -> None:
        self._lessons = lessons
        sources = Counter(
            clue
            for clue, _ in {
                (clue, lesson.repository or lesson.pack)
                for lesson in lessons
                for clue in lesson.clues
            }
        )
        # What only one repository or pack has says nothing of others.
        self._clues = {
            clue: row
            for row, clue in enumerate(sorted(clue for clue, count in sources.items() if count > 1))
        }
        rows = [
            [
                (self._clues[clue], value)
                for clue, value in lesson.clues.items()
                if value and clue in self._clues
            ]
            for lesson in lessons
        ]
        columns, values = zip(*(cell for row in rows for cell in row), strict=True)
        starts = np.cumsum([0, *map(len, rows)])
        self._matrix = csr_matrix(
            (np.array(values, np.float32), columns, starts), (len(rows), len(self._clues))
        )
        self._answers = np.array(
            [
                [not effects.isdisjoint(lesson.effects) for effects in QUESTIONS.values()]
                for lesson in lessons
            ],
            np.float32,
        )
        self._weights = np.array([[lesson.weight] for lesson in lessons], np.float32)

    def without(self, held_out: Sequence[Harvest]) -> Flags:
        """The lessons that say nothing of these repositories, nor of the packs masked in them."""
        repositories = {harvest.repository for harvest in held_out}
        views = [view for harvest in held_out for view in harvest.views if view.missing_packs]
        packs = {pack for view in views for pack in view.missing_packs}
        names = {_name_of(member) for view in views for member in view.sample.usages}
        return np.array(
            [
                not (
                    lesson.repository in repositories
                    or lesson.pack in packs
                    or lesson.name in names
                )
                for lesson in self._lessons
            ]
        )

    def __len__(self) -> int:
        return len(self._lessons)

    def fit(self, taught: Flags) -> MemberModel:
        """Adagrad, which suits clues of which a few are everywhere and most are rare."""
        random, rows = np.random.default_rng(0), np.flatnonzero(taught)
        weights = np.zeros((len(self._clues), len(QUESTIONS)), np.float32)
        squares, mean = np.full_like(weights, _DAMPING), np.zeros_like(weights)
        batches = [
            batch
            for _ in range(_EPOCHS)
            for batch in np.array_split(random.permutation(rows), 1 + len(rows) // _BATCH)
        ]
        settled = batches[len(batches) // 2 :]
        for step, batch in enumerate(batches):
            clues = self._matrix[batch]
            errors = (expit(clues @ weights) - self._answers[batch]) * self._weights[batch]
            slope = clues.T @ errors + np.float32(_PENALTY * len(batch) / len(rows)) * weights
            squares += slope * slope
            weights -= _STEP * slope / np.sqrt(squares)
            if step >= len(batches) - len(settled):
                mean += weights
        return self._pruned((mean / len(settled)).round(2).astype(np.float32))

    def _pruned(self, weights: NDArray[np.float32]) -> MemberModel:
        """A word is kept however little it weighs, since the forest abstains on unknown ones."""
        is_felt = np.abs(weights).max(axis=1) >= _NEGLIGIBLE
        is_met = np.abs(weights).max(axis=1) > 0
        kept = {
            clue: row
            for clue, row in self._clues.items()
            if is_felt[row] or (is_met[row] and clue.startswith("word "))
        }
        return MemberModel({clue: row for row, clue in enumerate(kept)}, weights[[*kept.values()]])
