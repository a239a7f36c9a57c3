"""Gives each build its pieces, and binds only the portions for which no earlier binding will do.

An earlier binding may be another framework's, an earlier run's in this process, or the cache's.
It will do if the portion's own text is the same, and none of its dependencies has changed. Those
are worked out only once some declaration does differ, so a first scan pays nothing for them.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct, msgpack
from msgspec.structs import replace

from purity._base.cache.keys import Digest, digest_of, key_of
from purity._scan.compiling.changes import Changes, Comparer
from purity._scan.compiling.codebase import Codebase
from purity._scan.compiling.dependencies import Dependencies
from purity._scan.compiling.members import Consulted
from purity._scan.compiling.pieces import (
    Inquiry,
    Piece,
    compile_batch,
    order_for,
    portions_of,
    search_batch,
)
from purity._scan.compiling.snapshots import Snapshot, State, states_of
from purity._scan.reading.build_sets import Build
from purity._scan.reading.parsing import Parsed
from purity._scan.reading.shelves import Shelf
from purity._scan.running.run import Run
from purity._scan.running.workers import spread_in_batches


class Binding(Struct, frozen=True, array_like=True, gc=False):
    """What came of binding one portion."""

    text: Digest
    """A digest of its files."""
    origin: Digest
    """Names the occasion. The portion binds alike wherever it has a binding with this origin."""
    piece: Digest
    consulted: Consulted
    dependencies: Digest | None = None
    """Their key, if they have been worked out."""


class BoundBuild(Struct, frozen=True, array_like=True):
    state: State
    bindings: dict[str, Binding]
    """By portion. A run that was cancelled leaves some out."""


class _Draft(NamedTuple):
    """A build that is being given its bindings."""

    build: Build
    number: int
    label: Digest
    """What it is known by from run to run."""
    state: Digest
    """A digest of it."""
    texts: dict[str, Digest]
    bound: BoundBuild

    @property
    def missing(self) -> list[str]:
        bindings = self.bound.bindings
        return [portion for portion in self.texts if portion not in bindings]


class _Offer(NamedTuple):
    """An earlier binding of the same text, with the declarations that have changed since."""

    draft: _Draft
    portion: str
    binding: Binding
    changes: Changes


class Pieces:
    """What binding has made so far. It may be used for one codebase after another."""

    def __init__(self, syntax: Shelf[Parsed]) -> None:
        self._syntax = syntax
        self._snapshots = Shelf(lambda _, encoded: msgpack.decode(encoded, type=Snapshot))
        self._pieces = Shelf(Piece)
        self._dependencies = Shelf(lambda _, encoded: msgpack.decode(encoded, type=Dependencies))
        self._earlier: dict[Digest, list[BoundBuild]] = {}
        """By label, the latest first."""
        self._drafts: list[_Draft] = []

    def of(self, codebase: Codebase, run: Run) -> dict[Build, list[Piece]]:
        """Each build's pieces, in the order of its portions."""
        states = states_of(codebase, self._snapshots, run.cache)
        comparer = Comparer(codebase, states, self._snapshots, self._syntax, run.cache)
        self._drafts = [*_drafts(codebase, states)]
        last: dict[str, list[BoundBuild]] = {}
        for drafts in _rounds(self._drafts):
            sources = [
                [*self._recalled(draft, run), *last.get(draft.build.project.name, ())]
                for draft in drafts
            ]
            for draft in drafts:
                self._earlier.setdefault(draft.label, []).insert(0, draft.bound)
                last[draft.build.project.name] = [draft.bound]
            for rank in range(max(map(len, sources))):
                offers = [
                    offer
                    for draft, earlier in zip(drafts, sources, strict=True)
                    for bound in earlier[rank : rank + 1]
                    for offer in self._adopt(draft, bound, comparer, run)
                ]
                self._weigh(offers, codebase, run)
            self._bind(drafts, codebase, run)
        self._finish(run)
        return {draft.build: self._pieces_of(draft) for draft in self._drafts}

    @property
    def bindings(self) -> dict[Build, dict[str, Binding]]:
        """The bindings of the last codebase's builds, by portion."""
        return {draft.build: draft.bound.bindings for draft in self._drafts}

    def prepare_for_edits(self, codebase: Codebase, run: Run) -> None:
        """Works out the last codebase's dependencies now, and not when a declaration changes."""
        searched: dict[Digest, Digest] = {}
        inquiries: dict[Digest, Inquiry] = {}
        for draft in self._drafts:
            for portion, binding in draft.bound.bindings.items():
                if not self._has_dependencies(binding, run):
                    key = searched.setdefault(binding.origin, _search_key(draft, portion, binding))
                    inquiries.setdefault(key, Inquiry(draft.number, portion, binding.consulted))
                    draft.bound.bindings[portion] = replace(binding, dependencies=key)
        self._dependencies.stock("Indexing", inquiries, partial(search_batch, codebase), run)
        self._finish(run)

    def _has_dependencies(self, binding: Binding, run: Run) -> bool:
        key = binding.dependencies
        return key is not None and self._dependencies.get(key, run.cache) is not None

    def _recalled(self, draft: _Draft, run: Run) -> list[BoundBuild]:
        """The build as earlier runs had it. The cache may have it exactly as it is now."""
        if draft.label in self._earlier or not run.cache:
            return self._earlier.get(draft.label, [])
        stored = run.cache.get(_exact_key(draft)) or run.cache.get(draft.label)
        return [msgpack.decode(stored, type=BoundBuild)] if stored else []

    def _adopt(
        self, draft: _Draft, earlier: BoundBuild, comparer: Comparer, run: Run
    ) -> list[_Offer]:
        """Takes the bindings that need no second look, and gives those that do."""
        texts, own, pieces = draft.texts, draft.bound.bindings, self._pieces
        alike = {
            portion: binding
            for portion, binding in earlier.bindings.items()
            if portion not in own and binding.text == texts.get(portion)
            if pieces.get(binding.piece, run.cache)
        }
        changes = comparer.changes(earlier.state, draft.build) if alike else None
        if changes is None:
            return []
        if not any(changes):
            own.update(alike)
            return []
        return [
            _Offer(draft, portion, binding, changes)
            for portion, binding in alike.items()
            if not binding.consulted.everything
        ]

    def _weigh(self, offers: Sequence[_Offer], codebase: Codebase, run: Run) -> None:
        """Takes the bindings whose dependencies meet no change.

        They may be sought in the new state: a search there that meets no change has gone exactly
        as one in the old state would have.
        """
        shelf, keys, inquiries = self._dependencies, [], {}
        for draft, portion, binding, _ in offers:
            key = binding.dependencies
            if not (key and self._has_dependencies(binding, run)):
                key = _search_key(draft, portion, binding)
                inquiries[key] = Inquiry(draft.number, portion, binding.consulted)
            keys.append(key)
        shelf.stock("Comparing", inquiries, partial(search_batch, codebase), run)
        for (draft, portion, binding, changes), key in zip(offers, keys, strict=True):
            relevant = changes if binding.consulted.unresolved else changes[:1]
            if not any(map(shelf[key].meet, relevant)):
                is_new = key != binding.dependencies
                draft.bound.bindings[portion] = (
                    replace(binding, dependencies=key) if is_new else binding
                )

    def _bind(self, drafts: Sequence[_Draft], codebase: Codebase, run: Run) -> None:
        wanted = [(draft, portion) for draft in drafts for portion in draft.missing]
        orders = [order_for(codebase, draft.number, portion) for draft, portion in wanted]
        made = spread_in_batches(partial(compile_batch, codebase), orders, run.jobs)
        for (draft, portion), (packed, consulted) in zip(
            wanted, run.counted("Binding", len(orders), made), strict=True
        ):
            key = key_of("piece", digest_of(packed))
            self._pieces.put(key, packed, run.cache)
            text = draft.texts[portion]
            binding = Binding(text, key_of("origin", draft.state, portion, text), key, consulted)
            if self._dependencies.holds(searched := _search_key(draft, portion, binding)):
                binding = replace(binding, dependencies=searched)
            draft.bound.bindings[portion] = binding

    def _pieces_of(self, draft: _Draft) -> list[Piece]:
        bindings, pieces = draft.bound.bindings, self._pieces
        return [pieces[key] for key in dict.fromkeys(bindings[name].piece for name in draft.texts)]

    def _finish(self, run: Run) -> None:
        """Stores the builds, and lets go of what only earlier ones had."""
        for draft in self._drafts if run.cache else ():
            encoded = msgpack.encode(draft.bound)
            for key in (draft.label, _exact_key(draft)):
                if run.cache.get(key) != encoded:
                    run.cache.put(key, encoded)
        self._earlier = {draft.label: [draft.bound] for draft in self._drafts}
        bindings = [binding for draft in self._drafts for binding in draft.bound.bindings.values()]
        self._pieces.keep_only([binding.piece for binding in bindings])
        self._dependencies.keep_only([binding.dependencies for binding in bindings])
        self._snapshots.keep_only(draft.bound.state[0].snapshot for draft in self._drafts)


def _drafts(codebase: Codebase, states: Mapping[Build, State]) -> Iterator[_Draft]:
    namesakes: Counter[object] = Counter()
    for number, build in enumerate(codebase.builds):
        project, target = build.project, build.target
        # It names no folder, so that a copy of the code, such as the base of a diff, finds it too.
        name = project.path.name, project.name, target.framework, target.symbols
        namesakes[name] += 1
        label = key_of("latest build", name, namesakes[name])
        yield _Draft(
            build,
            number,
            label,
            key_of("state", states[build]),
            portions_of(codebase, build),
            BoundBuild(states[build], {}),
        )


def _rounds(drafts: Sequence[_Draft]) -> list[list[_Draft]]:
    """A project's builds take turns, so that each can use what the last has bound."""
    rounds: dict[int, list[_Draft]] = {}
    turns: Counter[str] = Counter()
    for draft in drafts:
        turns[draft.build.project.name] += 1
        rounds.setdefault(turns[draft.build.project.name], []).append(draft)
    return [*rounds.values()]


def _exact_key(draft: _Draft) -> Digest:
    return key_of("build", draft.state, draft.build.unsettled)


def _search_key(draft: _Draft, portion: str, binding: Binding) -> Digest:
    return key_of("dependencies", draft.state, portion, binding.consulted)
