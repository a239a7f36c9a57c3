"""Turns an analysis into a report: static verdicts, then predictions, then observations."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import replace

from purity._analysis.verdicts.records import Judgement
from purity._base.vocabulary import EFFECTS_AND_KINDS, Basis, EffectOrKind, Verdict
from purity._project.settings.model import ForestChoice
from purity._scan.analysis import Analysis
from purity._scan.observations.standing import overturned, witnesses_for
from purity._scan.records import Blocker, Endpoint, Method, Report
from purity._scan.running.options import Options, Policy

if TYPE_CHECKING:
    from purity._forest.learning.model import Model
    from purity._scan.forest.prediction import Prediction


class StaticRecords:
    """Holds the last analysis's, since the next mostly has the very same judgements."""

    def __init__(self) -> None:
        self._options: Options | None = None
        self._judgements: Sequence[Judgement] = ()
        self._records: Sequence[Method] = ()

    def of(self, analysis: Analysis) -> list[Method]:
        options, judgements = analysis.options, analysis.judgements
        earlier = zip(map(id, self._judgements), self._records, strict=True)
        known = dict(earlier) if options == self._options else {}
        records = [known.get(id(one)) or static_record(one, options) for one in judgements]
        self._options, self._judgements, self._records = options, judgements, tuple(records)
        return records


def report_of(
    analysis: Analysis,
    root: Path,
    forest: ForestChoice | None,
    model: Model | None,
    records: StaticRecords | None = None,
) -> tuple[Report, Model | None]:
    """Makes the report, and gives the model that was asked.

    That is `model`, which `forest` names, or else the project's own.
    """
    options, judgements = analysis.options, analysis.judgements
    methods = (records or StaticRecords()).of(analysis)
    if forest and any(method.verdict is Verdict.UNKNOWN for method in methods):
        # A scan with nothing to predict never loads NumPy.
        from purity._forest.learning.store import project_model
        from purity._scan.forest.prediction import predict

        if forest.model is None:
            model = project_model(root, options.definition)
        predictions = predict(analysis, model, forest.threshold)
        methods = list(map(_revised, methods, map(predictions.get, judgements)))
    if forest and (witnesses := witnesses_for(root, analysis)):
        methods = [
            overturned(method, witnesses.get(judgement), analysis.policy_for(judgement).tolerated)
            for method, judgement in zip(methods, judgements, strict=True)
        ]
    report = Report(
        definition=options.definition,
        allowed=_allowed_by(options.policy),
        files=analysis.files,
        methods=tuple(methods),
        notices=analysis.notices,
        packs=analysis.packs.used,
        unknown_packages=analysis.packs.uncovered,
        endpoints=_endpoints(analysis, methods),
    )
    return report, model


def _endpoints(analysis: Analysis, methods: Sequence[Method]) -> tuple[Endpoint, ...]:
    """An endpoint whose code is listed has that method's verdict, however it was reached."""
    listed = dict(zip(analysis.judgements, methods, strict=True)) if analysis.endpoints else {}
    endpoints = []
    for address, judgement in analysis.endpoints.items():
        handler = analysis.listed_handler(address)
        code = listed[handler] if handler else static_record(judgement, analysis.options)
        endpoints.append(
            Endpoint(
                route=address.route,
                file=address.file,
                line=address.line,
                member=address.member,
                verdict=code.verdict,
                effects=code.effects,
                kinds=code.kinds,
                basis=code.basis,
                confidence=code.confidence if code.basis is Basis.PREDICTED else None,
            )
        )
    return tuple(endpoints)


@cache
def _allowed_by(policy: Policy) -> tuple[EffectOrKind, ...]:
    return tuple(filter(policy.tolerated.__contains__, EFFECTS_AND_KINDS.values()))


def static_record(judgement: Judgement, options: Options) -> Method:
    policy = options.policy_for(judgement.project, judgement.file)
    differs = policy.definition is not options.definition or (
        policy.allowed != options.allowed and policy.tolerated != options.policy.tolerated
    )
    failure = judgement.failure
    return Method(
        id=judgement.id,
        project=judgement.project,
        file=judgement.file,
        line=judgement.line,
        kind=judgement.kind,
        verdict=judgement.verdict,
        basis=judgement.basis,
        confidence=None if judgement.verdict is Verdict.UNKNOWN else 1.0,
        level=judgement.level,
        effects=judgement.effects,
        kinds=judgement.kinds,
        conditions=_conditions(judgement.conditions, judgement.verdict),
        blockers=tuple(Blocker(each.cause, each.subject) for each in judgement.blockers),
        failure=None if failure is None else Blocker(failure.cause, failure.subject),
        calls=judgement.calls if options.calls else None,
        definition=policy.definition if differs else None,
        allowed=_allowed_by(policy) if differs else None,
    )


def _revised(method: Method, prediction: Prediction | None) -> Method:
    if prediction is None:
        return method
    return replace(
        method,
        verdict=prediction.verdict,
        basis=method.basis if prediction.verdict is Verdict.UNKNOWN else Basis.PREDICTED,
        confidence=prediction.confidence,
        pure_probability=prediction.pure_probability,
        conditions=_conditions(prediction.conditions, prediction.verdict),
    )


def _conditions(conditions: tuple[str, ...], verdict: Verdict) -> tuple[str, ...]:
    return conditions if verdict is Verdict.CONDITIONAL else ()
