"""Runs one scan, from a path to a report, for the command and the API alike. It prints nothing."""

from collections.abc import Callable
from os.path import isfile
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from purity._pipeline.analysis import Analysis, analyse
from purity._pipeline.options import Declaration, Options
from purity._reports.records import Method, Report
from purity._settings.discovery import settings_for
from purity._settings.model import Settings
from purity._verdicts.definitions import allowed_effects
from purity._verdicts.records import Judgement
from purity._vocabulary import Basis, Definition, Effect, Verdict
from purity._workspace.loader import load_workspace


class Scan(Struct, frozen=True):
    """A report, with the analysis that can explain it."""

    root: Path
    """The folder that the report's files are relative to."""
    analysis: Analysis
    report: Report
    """Its methods are in the order of the analysis's judgements."""


def run_scan(
    path: Path,
    overrides: Settings,
    *,
    static_only: bool = False,
    calls: bool = False,
    jobs: int | None = None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Scan:
    # Unlike `Path.is_file`, this never raises; the loader says what is wrong with a bad path.
    root = path.parent if isfile(path) else path  # noqa: PTH113
    settings = settings_for(root).overridden_by(overrides)
    workspace = load_workspace(
        path, defines=settings.define, excludes=settings.exclude or (), framework=settings.framework
    )
    options = Options(
        definition=settings.definition or Definition.SIDE_EFFECT_FREE,
        allowed=frozenset(settings.allow or ()),
        declarations=tuple(Declaration(*declared) for declared in settings.declare or ()),
        jobs=jobs,
        calls=calls,
    )
    analysis = analyse(workspace, options, progress)
    methods = tuple(_static_record(judgement, calls) for judgement in analysis.judgements)
    if not static_only and any(method.verdict is Verdict.UNKNOWN for method in methods):
        methods = _with_predictions(methods, analysis)
    allowed = allowed_effects(options.definition) | options.allowed
    report = Report(
        definition=options.definition,
        allowed=tuple(effect for effect in Effect if effect in allowed),
        files=analysis.files,
        methods=methods,
        notices=analysis.notices,
    )
    return Scan(root, analysis, report)


def _static_record(judgement: Judgement, calls: bool) -> Method:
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
        conditions=judgement.conditions,
        blockers=judgement.blockers,
        failure=judgement.failure,
        calls=judgement.calls if calls else None,
    )


def _with_predictions(methods: tuple[Method, ...], analysis: Analysis) -> tuple[Method, ...]:
    # Imported here so that a scan with nothing to predict does not load NumPy.
    from purity._pipeline.prediction import predict

    predictions = predict(analysis)

    def revised(method: Method, judgement: Judgement) -> Method:
        if (prediction := predictions.get(judgement)) is None:
            return method
        method = replace(method, pure_probability=prediction.pure_probability)
        if prediction.verdict is Verdict.UNKNOWN:
            return method
        return replace(
            method,
            verdict=prediction.verdict,
            basis=Basis.PREDICTED,
            confidence=prediction.confidence,
        )

    return tuple(map(revised, methods, analysis.judgements))
