"""Turns a sample into the examples of each definition."""

from collections.abc import Sequence

import numpy as np

from purity._analysis.verdicts.definitions import allowed_effects, forbidden_by
from purity._base.vocabulary import Definition
from purity._forest.learning.examples import PLAIN, Examples, Label
from purity._forest.learning.samples import Case, Sample
from purity._forest.members.guards import objections
from purity._forest.members.risks import Guesses
from purity._forest.metrics.catalogue import Scope, metrics_of


def examples_of(
    sample: Sample, guesses: Guesses, definitions: Sequence[Definition]
) -> dict[Definition, Examples]:
    cases = sample.cases
    guessed = guesses.rows([(case.judgement, case.outlook) for case in cases])
    header = (*sample.header, *(metric.name for metric in metrics_of(Scope.MEMBERS)))
    rows = [case.row + more for case, more in zip(cases, guessed, strict=True)]
    matrix = np.array(rows, np.float32).reshape(-1, len(header))

    def under(definition: Definition) -> Examples:
        forbidden = forbidden_by(allowed_effects(definition))
        objected = [objections(case.judgement, case.outlook, guesses, forbidden) for case in cases]
        labels = np.array([_label(case, definition, sample.view) for case in cases], np.int8)
        risks = (guesses.risks(case.outlook, definition) for case in cases)
        return Examples(
            header=np.array(header),
            links=np.array(sample.links, np.int32).reshape(-1, 2),
            rows=matrix,
            labels=labels,
            repositories=np.full(len(cases), sample.repository),
            types=np.array([_type_of(case) for case in cases], np.str_),
            views=np.full(len(cases), sample.view),
            blockers=np.array(
                [risk[0][0].member.subject if risk else "" for risk in risks], np.str_
            ),
            inspectors=np.array([case.is_inspector for case in cases], np.bool_),
            barred=np.array([bool(found) for found in objected], np.bool_),
            unfamiliar=np.array(
                [any(objection.is_abstention for objection in found) for found in objected],
                np.bool_,
            ),
        ).labelled_as(labels)

    return {definition: under(definition) for definition in definitions}


def _label(case: Case, definition: Definition, view: str) -> Label:
    """A conditional method counts as pure. One that the masked analysis decides is no example."""
    allowed, answer = allowed_effects(definition), case.answer
    if answer is None or not (view == PLAIN or allowed.issuperset(case.judgement.effects)):
        return Label.NONE
    if not allowed.issuperset(answer.effects):
        return Label.ONE_SIDED if answer.lacks_code else Label.IMPURE
    return Label.PURE if answer.is_complete else Label.NONE


def _type_of(case: Case) -> str:
    return case.judgement.id[2:].partition("(")[0].rpartition(".")[0]
