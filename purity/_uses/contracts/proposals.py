"""Proposes the contracts that the code already keeps.

Each is tried with all that it might forbid, and is then cut down to what the code does not do.
"""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import Blocker, Effect, EffectOrKind, Kind, effect_of
from purity._project.settings.model import CheckSettings, Contract, Preset
from purity._scan.analysis import Analysis
from purity._scan.running.local_settings import LocalSettings
from purity._uses.contracts.auditing import Audit, Auditor
from purity._uses.contracts.bans import BannedCall
from purity._uses.reports.names import full_name
from purity._uses.reports.text import counted

_FEWEST_IN_NAMESPACE: Final = 10
"""A contract on fewer members is not worth its lines, unless they are a whole project."""
_MOST_PORTS: Final = 8
_PHRASES: Final[dict[EffectOrKind, str]] = {
    Effect.IO: "does no I/O",
    Kind.DATABASE: "uses no database",
    Kind.NETWORK: "does not use the network",
    Kind.FILE: "uses no files",
    Kind.CLOCK: "does not read the clock",
    Kind.RANDOM: "draws no random values",
    Effect.WRITES_STATIC: "changes no static state",
}
"""What may be forbidden. The first that is gives a contract its name."""
_SAVING: Final = tuple(
    f"Microsoft.EntityFrameworkCore.*.{name}*"
    for name in ("SaveChanges", "ExecuteDelete", "ExecuteUpdate")
)


class Proposal(NamedTuple):
    contract: Contract
    members: int
    unseen: int
    """How many of them cannot be seen through."""


class Proposer:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._auditor = Auditor(analysis, LocalSettings(CheckSettings()))
        tests = {project.name for project in analysis.workspace.projects if project.is_test}
        self._members = [one for one in analysis.judgements if one.project not in tests]
        self._kinds = {kind for member in self._members for kind in member.kinds}

    def proposals(self) -> Iterator[Proposal]:
        for project in sorted({member.project for member in self._members}):
            whole = self._for_layer(project, Contract(name="", projects=(project,)))
            yield from filter(None, (whole,))
            if not (whole and Effect.IO in whole.contract.forbid):
                yield from self._for_namespaces(project)
        yield from filter(None, (self._for_reads(), self._for_workflows()))

    def _for_namespaces(self, project: str) -> Iterator[Proposal]:
        """In a project that does I/O, the layers that do none."""
        members = [member for member in self._members if member.project == project]
        for namespace in _layers(members):
            scope = Contract(name="", members=(f"{namespace}.*",), projects=(project,))
            proposal = self._for_layer(namespace, scope)
            if proposal and Effect.IO in proposal.contract.forbid:
                yield proposal

    def _for_layer(self, title: str, scope: Contract) -> Proposal | None:
        tried = replace(scope, forbid=tuple(_PHRASES))
        audit = self._audit(tried)
        ports = {breach.port for breach in audit.breaches if _is_io(breach.offence)}
        if ports and "" not in ports and len(ports) <= _MOST_PORTS:
            tried = replace(tried, through=tuple(sorted(map(full_name, ports))))
            audit = self._audit(tried)
        done = {word for breach in audit.breaches for word in _words_of(breach.offence)}
        kept = [word for word in _PHRASES if word not in done]
        # A kind of I/O is worth naming only if other code has it.
        forbid = [
            word
            for word in kept
            if not (isinstance(word, Kind) and _is_io(word))
            or (Effect.IO not in kept and word in self._kinds)
        ]
        if not (audit.members and forbid and _is_io(forbid[0])):
            return None
        way = " except through its interfaces" if tried.through else ""
        name = f"{title} {_PHRASES[forbid[0]]}{way}"
        return self._confirmed(replace(tried, name=name, forbid=tuple(forbid)))

    def _for_reads(self) -> Proposal | None:
        scope = Contract(name="", endpoints=("GET *",))
        if "efcore" in self._analysis.packs.used:
            name = "A GET saves nothing to the database"
            return self._confirmed(replace(scope, name=name, forbid_calls=_SAVING))
        name = "A GET changes no static state"
        return self._confirmed(replace(scope, name=name, forbid=(Effect.WRITES_STATIC,)))

    def _for_workflows(self) -> Proposal | None:
        return self._confirmed(Contract(name="Workflows can be replayed", preset=Preset.WORKFLOW))

    def _confirmed(self, contract: Contract) -> Proposal | None:
        """The contract as it is to be written must give no finding."""
        audit = self._audit(contract)
        if not audit.members or any(not isinstance(b.offence, Blocker) for b in audit.breaches):
            return None
        return Proposal(contract, audit.members, len({b.chain[0].member for b in audit.breaches}))

    def _audit(self, contract: Contract) -> Audit:
        return self._auditor.audit(contract, is_proposed=True)


def _is_io(offence: EffectOrKind | BannedCall | Blocker) -> bool:
    return Effect.IO in _words_of(offence)


def _words_of(offence: EffectOrKind | BannedCall | Blocker) -> tuple[EffectOrKind, ...]:
    return (offence, effect_of(offence)) if isinstance(offence, Effect | Kind) else ()


def _layers(members: Iterable[Judgement]) -> list[str]:
    """The namespaces just below the one that holds most of a project."""
    paths = [full_name(member.id).split(".")[:-2] for member in members]
    depth, common = 0, paths
    while True:
        sizes = Counter(".".join(path[: depth + 1]) for path in common if len(path) > depth)
        largest = max(sizes, key=sizes.__getitem__, default=None)
        if largest is None or sizes[largest] < 0.9 * sum(map(bool, paths)):
            return sorted(name for name, size in sizes.items() if size >= _FEWEST_IN_NAMESPACE)
        depth += 1
        common = [path for path in common if ".".join(path[:depth]) == largest]


def in_toml(proposals: Sequence[Proposal]) -> str:
    return "\n".join(map(_table, proposals))


def _table(proposal: Proposal) -> str:
    contract = proposal.contract
    unseen = f", of which {proposal.unseen:,} cannot be seen through" if proposal.unseen else ""
    values = {
        "name": contract.name,
        **contract.selectors,
        "preset": contract.preset,
        "forbid": contract.forbid,
        "forbid-calls": contract.forbid_calls,
        "through": contract.through,
    }
    rows = [f"{key} = {_value(value)}" for key, value in values.items() if value]
    comment = f"# {counted(proposal.members, 'member')}{unseen}"
    return "\n".join((comment, "[[check.contracts]]", *rows, ""))


def _value(value: str | Sequence[str]) -> str:
    """A string is written alike in JSON and in TOML, but for the delete character."""
    if isinstance(value, str):
        return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
    items = list(map(_value, value))
    if sum(map(len, items)) < 72:
        return f"[{', '.join(items)}]"
    return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
