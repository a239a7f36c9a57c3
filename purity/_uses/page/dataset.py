"""Packs a scan, with the evidence for each verdict, into the page's tables."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Final, TypeVar

from purity._analysis.verdicts.definitions import level_of
from purity._analysis.verdicts.records import Explanation, Step
from purity._base.vocabulary import EFFECTS_AND_KINDS, effect_of, with_kinds
from purity._scan.records import Method, Report
from purity._uses.page.contents import Contents, ContractEntry, Entry, type_name
from purity._uses.page.records import (
    Breach,
    Contract,
    Dataset,
    Link,
    Outcome,
    Owner,
    Place,
    Row,
    Topic,
)
from purity._uses.reports.data import confidence_text
from purity._uses.reports.explanation import SourceLine, excerpt, grounds
from purity._uses.reports.names import short_name, signature, subject_name
from purity._uses.reports.summary import headline, is_undecided, unseen_members
from purity._uses.reports.table import reasons
from purity._uses.reports.text import plain, printable
from purity._uses.reports.wording import ASSUMPTIONS, CAUSES, EFFECTS, meaning

_EXCERPT_WIDTH: Final = 200
_DELEGATE: Final = "(delegate)"

_T = TypeVar("_T")


def dataset(title: str, report: Report, shown: Contents, source: SourceLine) -> Dataset:
    tables = _Tables(report, source)
    methods = list(map(tables.row, shown.methods))
    endpoints = [(printable(route), tables.row(code)) for route, code in shown.endpoints]
    contracts = list(map(tables.contract, shown.contracts))
    return Dataset(
        title=printable(title),
        subtitle=plain([headline(report, len(methods), len(report.methods))]).rstrip(),
        notices=[printable(f"{notice.file}: {notice.message}") for notice in report.notices],
        causes=CAUSES,
        effects={word: EFFECTS[word] for word in EFFECTS_AND_KINDS.values()},
        texts=list(map(printable, tables.texts)),
        places=list(tables.places),
        links=list(tables.links),
        topics=list(tables.topics),
        owners=list(tables.owners),
        outcomes=list(tables.outcomes),
        methods=methods,
        endpoints=endpoints,
        contracts=contracts,
    )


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
        owner = type_name(method).removeprefix(namespace).lstrip(".")
        return Row(
            self.texts[method.id],
            self.texts[_DELEGATE if method.kind == "lambda" else signature(method.id)],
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

    def contract(self, contract: ContractEntry) -> Contract:
        breaches = (
            Breach(
                printable(breach.message),
                printable(breach.advice),
                breach.is_note,
                self._place(breach.file, breach.line),
                self._first_link(breach.chain),
            )
            for breach in contract.breaches
        )
        name, file, terms, error = map(
            printable, (contract.name, contract.file, contract.terms, contract.error)
        )
        return Contract(name, file, terms, contract.members, error, tuple(breaches))

    def _outcome(self, method: Method, explanation: Explanation) -> Outcome:
        blocked, forbidden = is_undecided(method), self._report.forbidden_for(method)
        allowed = [
            word for word in with_kinds(method.effects, method.kinds) if word not in forbidden
        ]
        barred = (effect for effect in method.effects if effect in forbidden)
        is_explained = level_of(list(barred), is_blocked=False) is method.level
        return Outcome(
            method.verdict,
            method.basis,
            method.confidence,
            confidence_text(method),
            method.pure_probability,
            method.level,
            tuple(
                effect
                for effect in dict.fromkeys(map(effect_of, allowed))
                if not is_explained and level_of([effect], is_blocked=False) is method.level
            ),
            (*method.effects, *method.kinds),
            tuple(allowed),
            tuple(sorted({blocker.cause for blocker in method.blockers})) if blocked else (),
            tuple(self.texts[name] for name in sorted(unseen_members(method))) if blocked else (),
            printable(", ".join(reasons(method, self._report))),
            printable(" ".join(grounds(method, explanation.assumptions))),
            tuple(self.texts[ASSUMPTIONS[name]] for name in explanation.assumptions),
        )

    def _chains(
        self, method: Method, explanation: Explanation
    ) -> Iterator[tuple[Topic, Sequence[Step]]]:
        forbidden = self._report.forbidden_for(method)
        for word, steps in explanation.chains:
            detail = meaning(word, explanation.written_arguments)
            yield Topic("forbidden" if word in forbidden else "allowed", word, detail), steps
        for (cause, subject), steps in explanation.blockers:
            detail = ": ".join(filter(None, (subject_name(subject), CAUSES[cause])))
            yield Topic("unseen", cause, printable(detail)), steps

    def _first_link(self, steps: Sequence[Step]) -> int | None:
        link = None
        for step in reversed(steps):
            place = None if step.file is None else self._place(step.file, step.line)
            member, name = self.texts[step.member], self.texts[self._short_name(step.member)]
            action, pack = self.texts[step.action], self.texts[step.pack]
            link = self.links[Link(member, name, action, place, pack, link)]
        return link

    def _new_place(self, file: str, line: int) -> int:
        code = excerpt(self._source(file, line) or "", _EXCERPT_WIDTH)
        return self.places[Place(self.texts[file], line, self.texts[code])]
