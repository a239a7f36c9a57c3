"""Narrows a report to the methods and endpoints that the user asked to see."""

from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from purity._base.vocabulary import EffectOrKind, Verdict
from purity._scan.records import Endpoint, Method, Report
from purity._uses.reports.names import full_name


class Selection(Struct, frozen=True):
    """Each filter that is set must pass; within one, any value may match."""

    verdicts: tuple[Verdict, ...] = ()
    names: tuple[str, ...] = ()
    min_confidence: float | None = None
    effects: tuple[EffectOrKind, ...] = ()

    def admits(self, method: Method) -> bool:
        return self._admits_answer(method, method.confidence) and (
            not self.names or self._names_any(method.id, full_name(method.id))
        )

    def admits_endpoint(self, endpoint: Endpoint) -> bool:
        """A name may be that of its route or of its member."""
        is_decided = endpoint.verdict is not Verdict.UNKNOWN
        member = (endpoint.member, full_name(endpoint.member)) if endpoint.member else ()
        return self._admits_answer(endpoint, endpoint.confidence or float(is_decided)) and (
            not self.names or self._names_any(endpoint.route, *member)
        )

    def _admits_answer(self, answer: Method | Endpoint, confidence: float | None) -> bool:
        if self.verdicts and answer.verdict not in self.verdicts:
            return False
        if self.effects and {*answer.effects, *answer.kinds}.isdisjoint(self.effects):
            return False
        return self.min_confidence is None or (confidence or 0.0) >= self.min_confidence

    def _names_any(self, *texts: str) -> bool:
        return any(_mentions(text, name) for text in texts for name in self.names)

    def pure_by_default(self) -> "Selection":
        """Whoever asks for an effect wants the methods that have it, which are seldom pure."""
        return self if self.verdicts or self.effects else replace(self, verdicts=(Verdict.PURE,))

    def of(self, report: Report) -> Report:
        return replace(
            report,
            methods=tuple(filter(self.admits, report.methods)),
            endpoints=tuple(filter(self.admits_endpoint, report.endpoints)),
        )

    def of_ids(self, report: Report) -> Report:
        """Keep one record an ID, for an output that does not say which project it means.

        Projects may share an ID. It is kept only if it is admitted in all of them, and then with
        its lowest confidence. It has an effect if it has that in any of them.
        """
        in_all = replace(self, effects=())
        rejected = {method.id for method in report.methods if not in_all.admits(method)}
        weakest: dict[str, Method] = {}
        for method in report.methods:
            if method.id not in rejected and self.admits(method):
                rival = weakest.get(method.id, method)
                weakest[method.id] = min(rival, method, key=lambda each: each.confidence or 0.0)
        return replace(report, methods=tuple(weakest.values()))


def _mentions(text: str, name: str) -> bool:
    # Brackets mean arrays here, not character classes.
    pattern = f"*{name.casefold().replace('[', '[[]')}*"
    return fnmatchcase(text.casefold(), pattern)
