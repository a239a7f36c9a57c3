"""Proposes the contracts that the code already keeps.

Each is tried with all that it might forbid, and is then cut down to what the code does not do.
"""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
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

_SMALLEST_SHARE: Final = 0.1
"""A layer must have this much of its project, and of the scan up to `_MANY_MEMBERS`."""
_MANY_MEMBERS: Final = 100
_MOST_UNSEEN: Final = 1 / 3
"""Where more of a layer cannot be seen through, there is no telling what it keeps."""
_TELLING: Final = (Effect.IO, Kind.DATABASE, Kind.NETWORK)
"""A layer is worth a contract if it does without one of these."""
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
        by_project: dict[str, list[Judgement]] = defaultdict(list)
        for member in self._members:
            by_project[member.project].append(member)
        workspace = self._analysis.workspace
        loose = {project.name for project in workspace.projects if project.path == workspace.root}
        least = int(min(len(self._members), _MANY_MEMBERS) * _SMALLEST_SHARE)
        for project, members in sorted(by_project.items()):
            scope = Contract(name="", projects=() if project in loose else (project,))
            if len(members) < least:
                continue
            whole = self._for_layer(project, scope) if scope.projects else None
            yield from filter(None, (whole,))
            is_stray = project in loose and len(by_project) > 1
            if not (is_stray or (whole and Effect.IO in whole.contract.forbid)):
                paths = [
                    full_name(member.id).split(".")[:-2] or _type_of(member) for member in members
                ]
                fewest = max(len(members) * _SMALLEST_SHARE, least)
                yield from self._for_namespaces(scope, paths, fewest)
        yield from filter(None, (self._for_reads(), self._for_workflows()))

    def _for_namespaces(
        self, scope: Contract, paths: Sequence[list[str]], fewest: float, depth: int = 1
    ) -> Iterator[Proposal]:
        """The largest namespaces that do no I/O. `paths` has that of each member, in its parts."""
        groups: dict[str, list[list[str]]] = defaultdict(list)
        for path in paths:
            if len(path) >= depth:
                groups[".".join(path[:depth])].append(path)
        for namespace, group in sorted(groups.items()):
            if len(group) >= fewest:
                proposal = self._for_layer(namespace, replace(scope, members=(f"{namespace}.*",)))
                if proposal and Effect.IO in proposal.contract.forbid:
                    yield proposal
                else:
                    yield from self._for_namespaces(scope, group, fewest, depth + 1)

    def _for_layer(self, title: str, scope: Contract) -> Proposal | None:
        tried = replace(scope, forbid=tuple(_PHRASES))
        audit = self._audit(tried)
        ports = {breach.port for breach in audit.breaches if _is_io(breach.offence)}
        if ports and "" not in ports and len(ports) <= _MOST_PORTS:
            gated = self._audit(replace(tried, through=tuple(sorted(map(full_name, ports)))))
            # An interface that the layer implements itself would excuse some of the layer.
            if gated.members == audit.members:
                tried, audit = gated.contract, gated
        done = {word for breach in audit.breaches for word in _words_of(breach.offence)}
        kept = [word for word in _PHRASES if word not in done]
        # A kind of I/O is worth naming only if other code has it.
        forbid = [
            word
            for word in kept
            if not (isinstance(word, Kind) and _is_io(word))
            or (Effect.IO not in kept and word in self._kinds)
        ]
        if not (audit.members and forbid and forbid[0] in _TELLING):
            return None
        way = " except through its interfaces" if tried.through else ""
        name = f"{title} {_PHRASES[forbid[0]]}{way}"
        proposal = self._confirmed(replace(tried, name=name, forbid=tuple(forbid)))
        return proposal if proposal and proposal.unseen <= _MOST_UNSEEN * audit.members else None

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


def _type_of(member: Judgement) -> list[str]:
    return full_name(member.id).split(".")[:1]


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
