"""All that a rule may ask about."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Final, NamedTuple

from purity._analysis.verdicts.records import Judgement, Step
from purity._base.spans import unpack
from purity._base.vocabulary import EffectOrKind
from purity._csharp.binding import bound
from purity._csharp.symbols.members import Method
from purity._csharp.syntax.declarations import Declaration
from purity._scan.records import Method as Record
from purity._scan.running.local_settings import LocalSettings
from purity._scan.scanning import Scan
from purity._uses.checks.bodies import Body, bodies_of
from purity._uses.checks.faults import Fault
from purity._uses.checks.sources import Sources
from purity._uses.claims.attributes import Claim, claims_in


class Judged(NamedTuple):
    """A listed method."""

    judgement: Judgement
    """The static answer."""
    record: Record
    """The final one, which may be predicted or observed."""


class Inspection:
    def __init__(
        self, scan: Scan, settings: LocalSettings, once_pure: Collection[str], sources: Sources
    ) -> None:
        self.analysis: Final = scan.analysis
        self._report = scan.report
        self.notices: Final = scan.report.notices
        self.methods: Final = list(map(Judged, scan.analysis.judgements, scan.report.methods))
        self.settings: Final = settings
        self.once_pure: Final = once_pure
        """The IDs of the methods that were pure when the baseline was made."""
        self.sources: Final = sources
        self._claims: dict[tuple[str, ...], dict[str, Claim]] = {}

    @cached_property
    def bodies(self) -> list[Body]:
        return list(bodies_of(self.analysis.programs))

    def symbol(self, method: Judged) -> Method:
        return self.analysis.subject(method.judgement)

    def claim_of(self, method: Judged) -> Claim | None:
        """Its claim to be pure, by the attributes that count as one in its file."""
        attributes = self.settings.pure_attributes(method.judgement.file)
        if attributes not in self._claims:
            claims = self._claims[attributes] = {}
            for program in reversed(self.analysis.programs):
                claims.update(claims_in(program.compilation, attributes))
        claims = self._claims[attributes]
        return claims.get(self.symbol(method).key) if claims else None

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
        self, body: Body, call: bound.Call, message: str, advice: str, chain: tuple[Step, ...] = ()
    ) -> Fault:
        return Fault(
            place=self.sources.place(body.file_of(call.span), unpack(call.span)),
            member=body.method.id,
            heading=_heading(body.method),
            subject=call.method.id,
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
