"""Narrows a report to the methods that the user asked to see."""

from fnmatch import fnmatchcase

from msgspec import Struct
from msgspec.structs import replace

from purity._base.vocabulary import EffectOrKind, Verdict
from purity._scan.records import Method, Report
from purity._uses.reports.names import full_name


class Selection(Struct, frozen=True):
    """Each filter that is set must pass; within one, any value may match."""

    verdicts: tuple[Verdict, ...] = ()
    names: tuple[str, ...] = ()
    min_confidence: float | None = None
    effects: tuple[EffectOrKind, ...] = ()

    def admits(self, method: Method) -> bool:
        if self.verdicts and method.verdict not in self.verdicts:
            return False
        if self.effects and {*method.effects, *method.kinds}.isdisjoint(self.effects):
            return False
        if self.min_confidence is not None and (method.confidence or 0.0) < self.min_confidence:
            return False
        return not self.names or any(_mentions(method.id, name) for name in self.names)

    def pure_by_default(self) -> "Selection":
        """Whoever asks for an effect wants the methods that have it, which are seldom pure."""
        return self if self.verdicts or self.effects else replace(self, verdicts=(Verdict.PURE,))

    def of(self, report: Report) -> Report:
        return replace(report, methods=tuple(filter(self.admits, report.methods)))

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


def _mentions(member_id: str, name: str) -> bool:
    # Brackets mean arrays here, not character classes.
    pattern = f"*{name.casefold().replace('[', '[[]')}*"
    return any(fnmatchcase(text.casefold(), pattern) for text in (member_id, full_name(member_id)))
