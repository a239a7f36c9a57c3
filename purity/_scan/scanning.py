"""Runs one scan, from a path to a report, for the command and the API alike. It prints nothing.

The analyser is imported late, since a report that the cache holds needs none of it.
"""

from __future__ import annotations

from collections.abc import Collection
from contextlib import suppress
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct, msgpack
from msgspec.structs import replace

from purity._base.cache.keys import Digest, digest_of, key_of
from purity._base.errors import InputError
from purity._base.files import OBSERVATIONS, PROJECT_FOLDER
from purity._base.vocabulary import Definition
from purity._project.settings.model import SHIPPED, ForestChoice, Settings
from purity._project.workspace.model import Workspace
from purity._scan.preparing import prepare
from purity._scan.reading.inputs import Inputs, read_inputs
from purity._scan.records import Report
from purity._scan.running.options import Options, Progress
from purity._scan.running.run import Run, cache_for, unreported
from purity._scan.running.workers import collector_paused

if TYPE_CHECKING:
    from purity._forest.learning.model import Model
    from purity._scan.analysis import Analyser, Analysis
    from purity._scan.reporting import StaticRecords


class Scan(Struct, frozen=True):
    """A report, with what it takes to explain it."""

    root: Path
    """The folder that the report's files are relative to."""
    analysis: Analysis
    model: Model | None
    """The forest that was asked in place of the shipped one."""
    report: Report
    """Its methods are in the order of the analysis's judgements."""


class Answer(Struct, frozen=True):
    """A report alone."""

    report: Report
    has_other_forest: bool
    """Whether a forest was asked in place of the shipped one."""


def checked_path(given: str | PathLike[str]) -> Path:
    """Refuses what can name no file. `Path` would take an empty name for the current folder."""
    text = fspath(given)
    if not text:
        raise InputError("the path is empty; write . for the current folder")
    if "\0" in text:
        raise InputError(f"{text!r}: a path cannot hold a null character")
    return Path(text)


def run_scan(
    path: Path,
    overrides: Settings,
    forest: ForestChoice | None,
    progress: Progress | None = None,
    rule_codes: Collection[str] = (),
) -> Scan:
    """Scans a path, and keeps the evidence. With no `forest`, every verdict is static."""
    return scan_workspace(*prepare(path, overrides, rule_codes), forest, progress)


def scan_workspace(
    workspace: Workspace, options: Options, forest: ForestChoice | None, progress: Progress | None
) -> Scan:
    with cache_for(options) as cache:
        return scan_inputs(
            read_inputs(workspace, cache), Run(options, cache, progress or unreported), forest
        )


def answer(
    path: Path, overrides: Settings, forest: ForestChoice | None, progress: Progress | None = None
) -> Answer:
    """Quicker and smaller than `run_scan`, for a caller that wants no evidence."""
    workspace, options = prepare(path, overrides)
    options = replace(options, evidence=False)
    with cache_for(options) as cache:
        inputs = read_inputs(workspace, cache)
        key = _answer_key(inputs, options, forest) if cache else None
        if key and (kept := cache.get(key)):
            return msgpack.decode(kept, type=Answer)
        scan = scan_inputs(inputs, Run(options, cache, progress or unreported), forest)
        found = Answer(scan.report, scan.model is not None)
        # `train` or `verify` may have written meanwhile.
        if key and key == _answer_key(inputs, options, forest):
            cache.put(key, msgpack.encode(found))
        return found


def _answer_key(inputs: Inputs, options: Options, forest: ForestChoice | None) -> Digest | None:
    """`None` if the forests or the observations cannot be read, which a scan will then report."""
    folders = [inputs.workspace.root / PROJECT_FOLDER] if forest else []
    stored: list[Path] = []
    with suppress(OSError):
        if forest and forest.model not in (None, SHIPPED):
            named = checked_path(forest.model)
            folders.append(named if named.is_dir() else named.parent)
            stored += () if named.is_dir() else (named,)
        for pattern in (f"{options.definition}.*", OBSERVATIONS):
            stored += sorted(file for folder in folders for file in folder.glob(pattern))
        contents = [(each, digest_of(each.read_bytes())) for each in stored]
        return key_of("answer", inputs.digest, replace(options, jobs=None), forest, contents)
    return None


def scan_inputs(
    inputs: Inputs,
    run: Run,
    forest: ForestChoice | None,
    analyser: Analyser | None = None,
    records: StaticRecords | None = None,
) -> Scan:
    """`analyser` and `records` may have served for an earlier state of the same inputs."""
    with collector_paused():  # Importing makes many objects, and frees none.
        from purity._scan.analysis import Analyser
        from purity._scan.reporting import report_of

    root, model = inputs.workspace.root, None
    if forest and forest.model is not None:
        # A model named by mistake should fail before a long analysis, not after it.
        model = _named_model(forest.model, run.options.definition)
    analysis = (analyser or Analyser()).analyse(inputs, run)
    run.progress("Reporting", 0, 1)
    report, model = report_of(analysis, root, forest, model, records)
    return Scan(root, analysis, model, report)


def with_forest(scan: Scan, forest: ForestChoice) -> Scan:
    """Makes a scan that had no forest what it would have been with one."""
    from purity._scan.reporting import report_of

    definition = scan.analysis.options.definition
    model = None if forest.model is None else _named_model(forest.model, definition)
    report, model = report_of(scan.analysis, scan.root, forest, model)
    return replace(scan, model=model, report=report)


def _named_model(name: str, definition: Definition) -> Model | None:
    from purity._forest.learning.store import load_model

    return None if name == SHIPPED else load_model(checked_path(name), definition)
