"""All that a rule may ask about."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Final, NamedTuple

from purity._analysis.verdicts.records import Judgement, Step
from purity._base.spans import unpack
from purity._base.vocabulary import Effect, EffectOrKind
from purity._csharp.binding.bodies import bind_body
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.syntax.declarations import Declaration
from purity._scan.records import Method as Record
from purity._scan.running.local_settings import LocalSettings
from purity._scan.scanning import Scan
from purity._uses.checks.bodies import Body, bodies_of
from purity._uses.checks.doubts import doubt_about
from purity._uses.checks.faults import Fault
from purity._uses.checks.focus import Focus
from purity._uses.checks.pools import is_pooling
from purity._uses.checks.sources import Sources
from purity._uses.checks.statements import Invocation, callee_id
from purity._uses.checks.switches import Code, is_switched_off
from purity._uses.claims.attributes import Claim, inherited_claims, own_claim
from purity._uses.contracts.auditing import Audit, Auditor, contracts_in
from purity._uses.reports.wording import meaning


class Judged(NamedTuple):
    """A listed method."""

    judgement: Judgement
    """The static answer."""
    record: Record
    """The final one, which may be predicted or observed."""


class PureEntry(NamedTuple):
    """The ID under which a baseline lists a method as pure."""

    id: str
    is_sure: bool = True
    """If not, the method may be a namesake of that one, and have been impure all along."""


class Inspection:
    def __init__(
        self,
        scan: Scan,
        settings: LocalSettings,
        once_pure: Mapping[str, PureEntry],
        sources: Sources,
        focus: Focus,
    ) -> None:
        self.analysis: Final = scan.analysis
        self._report = scan.report
        self.notices: Final = scan.report.notices
        self.focus: Final = focus
        self.all_methods: Final = list(map(Judged, scan.analysis.judgements, scan.report.methods))
        """For a rule whose finding on one method depends on what it finds on others."""
        self._methods = [one for one in self.all_methods if focus.admits(one.judgement.file)]
        self.settings: Final = settings
        self.once_pure: Final = once_pure
        """The IDs of the methods that were pure in the baseline, each with its entry."""
        self.sources: Final = sources
        self._claims: dict[tuple[SourceType, tuple[str, ...]], dict[str, Claim]] = {}

    @property
    def methods(self) -> Iterator[Judged]:
        """Those in focus, as the bodies are."""
        return self.focus.paced(self._methods)

    @property
    def bodies(self) -> Iterator[Body]:
        return self.focus.paced(self._bodies)

    @cached_property
    def _bodies(self) -> list[Body]:
        return list(bodies_of(self.analysis.programs, self.focus))

    @cached_property
    def audits(self) -> list[Audit]:
        auditor = Auditor(self.analysis, self.settings)
        contracts = self.focus.paced(list(contracts_in(self.settings)))
        return [auditor.audit(contract, self.focus.files) for contract in contracts]

    def heading_of(self, member: str, file: str) -> tuple[int, ...]:
        """A member that is not listed in that file has none."""
        method = self._by_place.get((member, file))
        return _heading(self.symbol(method)) if method else ()

    def symbol(self, method: Judged) -> Method:
        return self.analysis.subject(method.judgement)

    def claim_of(self, method: Judged) -> Claim | None:
        """Its claim to be pure, by the attributes that count as one in its file."""
        attributes = self.settings.pure_attributes(method.judgement.file)
        symbol = self.symbol(method)
        if claim := own_claim(symbol, attributes):
            return claim
        key = symbol.owner.definition.key
        for solution, _ in self.analysis.code_of(method.judgement):
            # A subtype may name it as the implementation of an interface.
            heirs = {key, *solution.linker.hierarchy.scanned_subtypes(key)}
            for definition in (one for heir in sorted(heirs) for one in self._types.get(heir, ())):
                if (definition, attributes) not in self._claims:
                    self._claims[definition, attributes] = inherited_claims(definition, attributes)
                if claim := self._claims[definition, attributes].get(symbol.key):
                    return claim
        return None

    @cached_property
    def _types(self) -> dict[str, list[SourceType]]:
        """By key, each as every build sees it."""
        types = defaultdict(list)
        for program in self.analysis.programs:
            for definition in program.compilation.source_types:
                types[definition.key].append(definition)
        return types

    def doubt_about(self, effect: Effect, chain: Sequence[Step]) -> str | None:
        """Why a listed method's effect should not fail a build, if there is a reason."""
        if doubt := doubt_about(effect, chain):
            return doubt
        members = filter(None, (self._by_place.get((step.member, step.file)) for step in chain))
        code = (self.analysis.code_of(member.judgement)[0] for member in members)
        if effect is Effect.WRITES_STATIC and is_pooling(code):
            return "that is only a pool"
        is_off = len(chain) > 1 and is_switched_off(chain, self._code_at)
        return "a constant argument may switch that off" if is_off else None

    def _code_at(self, step: Step) -> Code | None:
        method = self._by_place.get((step.member, step.file))
        if not (method and (function := bind_body(self.symbol(method)))):
            return None
        return Code(function, self.analysis.code_of(method.judgement)[0][0])

    @cached_property
    def _by_place(self) -> dict[tuple[str, str | None], Judged]:
        return {(one.judgement.id, one.judgement.file): one for one in self.all_methods}

    def meaning(self, method: Judged, effect: Effect) -> str:
        """What follows `it`, with the name of an argument that is written."""
        return meaning(effect, self.analysis.explain(method.judgement).written_arguments)

    def offences(self, method: Judged) -> Iterator[tuple[EffectOrKind, tuple[Step, ...]]]:
        """The forbidden effects and kinds that were traced, with their chains, shortest first."""
        chains = self.analysis.explain(method.judgement).chains
        forbidden = self._report.forbidden_for(method.record)
        offences = ((word, chain) for word, chain in chains if word in forbidden)
        return iter(sorted(offences, key=lambda offence: len(offence[1])))

    def fault_in(
        self, method: Judged, message: str, advice: str, chain: tuple[Step, ...] = ()
    ) -> Fault:
        """A fault of a method as a whole, which is shown at its name."""
        judgement = method.judgement
        return Fault(
            place=self.sources.place(judgement.file, judgement.span),
            member=judgement.id,
            heading=_heading(self.symbol(method)),
            message=message,
            advice=advice,
            chain=chain,
            basis=method.record.basis,
        )

    def fault_at(
        self, body: Body, call: Invocation, message: str, advice: str, chain: tuple[Step, ...] = ()
    ) -> Fault:
        return Fault(
            place=self.sources.place(body.file_of(call.span), unpack(call.span)),
            member=body.method.id,
            heading=_heading(body.method),
            subject=callee_id(call),
            message=message,
            advice=advice,
            chain=chain,
        )


def _heading(method: Method) -> tuple[int, ...]:
    """An accessor's includes that of its property."""
    return tuple(
        number
        for each in (method.associated, method)
        if each and each.source and isinstance(each.source.syntax, Declaration)
        for number in range(each.source.syntax.extent.first_line, each.source.line + 1)
    )
