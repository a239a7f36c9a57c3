"""Runs one scan, from a path to a report, for the command and the API alike. It prints nothing.

Whatever touches the forest is imported late, so that a scan with nothing to predict never loads
NumPy.
"""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike, fspath
from os.path import isfile
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct
from msgspec.structs import replace

from purity._errors import InputError
from purity._pipeline.analysis import Analysis, analyse
from purity._pipeline.options import Declaration, Options
from purity._pipeline.references import with_references
from purity._reports.records import Blocker, Method, Report
from purity._settings.discovery import settings_for
from purity._settings.model import SHIPPED, ForestChoice, Settings
from purity._verdicts.definitions import allowed_effects
from purity._verdicts.records import Judgement
from purity._vocabulary import Basis, Definition, Effect, Verdict
from purity._workspace.loader import load_workspace
from purity._workspace.model import Workspace

if TYPE_CHECKING:
    from purity._learning.model import Model
    from purity._pipeline.prediction import Prediction


class Scan(Struct, frozen=True):
    """A report, with what it takes to explain it."""

    root: Path
    """The folder that the report's files are relative to."""
    analysis: Analysis
    model: Model | None
    """The forest that was asked in place of the shipped one."""
    report: Report
    """Its methods are in the order of the analysis's judgements."""


def checked_path(given: str | PathLike[str]) -> Path:
    """Refuses what can name no file. `Path` would take an empty name for the current folder."""
    text = fspath(given)
    if not text:
        raise InputError("the path is empty; write . for the current folder")
    if "\0" in text:
        raise InputError(f"{text!r}: a path cannot hold a null character")
    return Path(text)


def prepare(path: Path, overrides: Settings) -> tuple[Workspace, Options]:
    """Load what is at `path`, under the settings that govern it."""
    # Unlike `Path.is_file`, this never raises; the loader says what is wrong with a bad path.
    folder = path.parent if isfile(path) else path  # noqa: PTH113
    settings = settings_for(folder).overridden_by(overrides)
    workspace = load_workspace(
        path, defines=settings.define, excludes=settings.exclude or (), framework=settings.framework
    )
    options = Options(
        definition=settings.definition or Definition.SIDE_EFFECT_FREE,
        allowed=frozenset(settings.allow or ()),
        declarations=tuple(Declaration(*declared) for declared in settings.declare or ()),
        jobs=settings.jobs,
        calls=bool(settings.calls),
        caches=settings.cache is not False,
    )
    return with_references(workspace, settings.reference or ()), options


def run_scan(
    path: Path,
    overrides: Settings,
    forest: ForestChoice | None,
    progress: Callable[[str, int, int], None] | None = None,
) -> Scan:
    """With no `forest`, every verdict is static."""
    workspace, options = prepare(path, overrides)
    model = None
    if forest and forest.model is not None:
        # A model named by mistake should fail before a long analysis, not after it.
        model = _named_model(forest.model, options.definition)
    analysis = analyse(workspace, options, progress)
    judgements = analysis.judgements
    methods = [_static_record(judgement, options.calls) for judgement in judgements]
    if forest and any(method.verdict is Verdict.UNKNOWN for method in methods):
        from purity._learning.store import project_model
        from purity._pipeline.prediction import predict

        if forest.model is None:
            model = project_model(workspace.root, options.definition)
        predictions = predict(analysis, model, forest.threshold)
        methods = list(map(_revised, methods, judgements, map(predictions.get, judgements)))
    allowed = allowed_effects(options.definition) | options.allowed
    report = Report(
        definition=options.definition,
        allowed=tuple(effect for effect in Effect if effect in allowed),
        files=analysis.files,
        methods=tuple(methods),
        notices=analysis.notices,
    )
    return Scan(workspace.root, analysis, model, report)


def _named_model(name: str, definition: Definition) -> Model | None:
    from purity._learning.store import load_model

    return None if name == SHIPPED else load_model(checked_path(name), definition)


def _static_record(judgement: Judgement, calls: bool) -> Method:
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
        conditions=_conditions(judgement, judgement.verdict),
        blockers=tuple(Blocker(each.cause, each.subject) for each in judgement.blockers),
        failure=None if failure is None else Blocker(failure.cause, failure.subject),
        calls=judgement.calls if calls else None,
    )


def _revised(method: Method, judgement: Judgement, prediction: Prediction | None) -> Method:
    if prediction is None:
        return method
    return replace(
        method,
        verdict=prediction.verdict,
        basis=method.basis if prediction.verdict is Verdict.UNKNOWN else Basis.PREDICTED,
        confidence=prediction.confidence,
        pure_probability=prediction.pure_probability,
        conditions=_conditions(judgement, prediction.verdict),
    )


def _conditions(judgement: Judgement, verdict: Verdict) -> tuple[str, ...]:
    return judgement.conditions if verdict is Verdict.CONDITIONAL else ()
