"""Packs a scan, with the evidence for each verdict, into the page's tables."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Final, NamedTuple, TypeVar

from purity._analysis.verdicts.records import Explanation, Step
from purity._scan.records import Method, Report
from purity._scan.scanning import Scan
from purity._uses.page.records import Dataset, Link, Outcome, Owner, Place, Row, Topic
from purity._uses.reports.data import confidence_text
from purity._uses.reports.explanation import SourceLine, excerpt, grounds
from purity._uses.reports.names import full_name, short_name, signature, subject_name
from purity._uses.reports.selection import Selection
from purity._uses.reports.summary import headline, is_undecided, unseen_members
from purity._uses.reports.table import reasons
from purity._uses.reports.text import plain, printable
from purity._uses.reports.wording import ASSUMPTIONS, CAUSES, EFFECTS

_EXCERPT_WIDTH: Final = 200

_T = TypeVar("_T")


class Entry(NamedTuple):
    method: Method
    namespace: str
    explanation: Explanation


def entries(scan: Scan, selection: Selection) -> Iterator[Entry]:
    analysis = scan.analysis
    # An ID alone does not tell a namespace from an enclosing type.
    namespaces = {
        each.namespace for program in analysis.programs for each in program.compilation.source_types
    }
    for method, judgement in zip(scan.report.methods, analysis.judgements, strict=True):
        if selection.admits(method):
            namespace = _type_name(method)
            while (namespace := namespace.rpartition(".")[0]) and namespace not in namespaces:
                pass
            yield Entry(method, namespace, analysis.explain(judgement))


def dataset(title: str, report: Report, shown: Iterable[Entry], source: SourceLine) -> Dataset:
    tables = _Tables(report, source)
    methods = list(map(tables.row, shown))
    return Dataset(
        title=printable(title),
        subtitle=plain([headline(report, len(methods), len(report.methods))]).rstrip(),
        notices=[printable(f"{each.file}: {each.message}") for each in report.notices],
        causes=CAUSES,
        texts=list(map(printable, tables.texts)),
        places=list(tables.places),
        links=list(tables.links),
        topics=list(tables.topics),
        owners=list(tables.owners),
        outcomes=list(tables.outcomes),
        methods=methods,
    )


def _type_name(method: Method) -> str:
    return full_name(method.id).rpartition(".")[0]


class _Table(dict[_T, int]):
    """Gives each value a row the first time that it is looked up."""

    def __missing__(self, value: _T) -> int:
        row = self[value] = len(self)
        return row


class _Tables:
    def __init__(self, report: Report, source: SourceLine) -> None:
        self.texts = _Table[str]()
        self.places = _Table[Place]()
        self.links = _Table[Link]()
        self.topics = _Table[Topic]()
        self.owners = _Table[Owner]()
        self.outcomes = _Table[Outcome]()
        self._report, self._source = report, source
        self._short_name = cache(short_name)
        self._place = cache(self._new_place)

    def row(self, entry: Entry) -> Row:
        method, namespace, explanation = entry
        owner = _type_name(method).removeprefix(namespace).lstrip(".")
        return Row(
            self.texts[method.id],
            self.texts[signature(method.id)],
            self.owners[Owner(printable(namespace), printable(owner))],
            self.texts[method.project],
            self._place(method.file, method.line),
            self.outcomes[self._outcome(method, explanation)],
            tuple(
                (self.topics[topic], link)
                for topic, steps in self._chains(method, explanation)
                if (link := self._first_link(steps)) is not None
            ),
        )

    def _outcome(self, method: Method, explanation: Explanation) -> Outcome:
        blocked = is_undecided(method)
        return Outcome(
            method.verdict,
            method.basis,
            confidence_text(method),
            method.pure_probability,
            method.level,
            (*method.effects, *method.kinds),
            tuple(sorted({each.cause for each in method.blockers})) if blocked else (),
            tuple(self.texts[each] for each in sorted(unseen_members(method))) if blocked else (),
            printable(", ".join(reasons(method, self._report))),
            printable(" ".join(grounds(method, explanation.assumptions))),
            tuple(self.texts[ASSUMPTIONS[each]] for each in explanation.assumptions),
        )

    def _chains(
        self, method: Method, explanation: Explanation
    ) -> Iterator[tuple[Topic, Sequence[Step]]]:
        forbidden = self._report.forbidden_for(method)
        for word, steps in explanation.chains:
            yield Topic("forbidden" if word in forbidden else "allowed", word, EFFECTS[word]), steps
        for (cause, subject), steps in explanation.blockers:
            detail = ": ".join(filter(None, (subject_name(subject), CAUSES[cause])))
            yield Topic("unseen", cause, printable(detail)), steps

    def _first_link(self, steps: Sequence[Step]) -> int | None:
        link = None
        for step in reversed(steps):
            place = None if step.file is None else self._place(step.file, step.line)
            member, name = self.texts[step.member], self.texts[self._short_name(step.member)]
            link = self.links[Link(member, name, self.texts[step.action], place, link)]
        return link

    def _new_place(self, file: str, line: int) -> int:
        code = excerpt(self._source(file, line) or "", _EXCERPT_WIDTH)
        return self.places[Place(self.texts[file], line, self.texts[code])]
