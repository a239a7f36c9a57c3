"""The public entry point. It checks its arguments and leaves the work to `_scan`."""

import os
from collections.abc import Iterable
from enum import StrEnum
from typing import TypeAlias, TypeVar

from purity._base.errors import InputError
from purity._base.vocabulary import Definition, Effect, Kind
from purity._project.settings.model import ForestChoice, Settings
from purity._scan.records import Report

_Word = TypeVar("_Word", bound=StrEnum)
_Path: TypeAlias = str | os.PathLike[str]


def scan(
    path: str | os.PathLike[str],
    *,
    definition: Definition | str | None = None,
    allow: Iterable[Effect | Kind | str] | None = None,
    define: Iterable[str] | None = None,
    exclude: Iterable[str] | None = None,
    framework: str | None = None,
    reference: _Path | Iterable[_Path] | None = None,
    static_only: bool = False,
    model: str | os.PathLike[str] | None = None,
    threshold: float | None = None,
    calls: bool = False,
    jobs: int | None = None,
    cache: bool = True,
) -> Report:
    """Judge every method in a `.cs` file, a folder, a project or a solution.

    An option left as `None` takes its value from the nearest `purity.toml`, or else its default.

    Args:
        path: What to scan.
        definition: Which effects a pure method may have.
        allow: Effects, or kinds such as `io:console`, to allow beyond the definition's.
        define: Preprocessor symbols, in place of those in project files.
        exclude: Files to leave out, as `.gitignore` patterns relative to `path`.
        framework: The one target framework to analyse, instead of all.
        reference: Assemblies, or folders of them, whose code the scanned code calls.
        static_only: Leave unknown methods unknown, instead of asking the forest.
        model: A forest saved by `purity train`, or `"shipped"`. By default, the one in the
            project's `.purity` folder if there is one.
        threshold: The probability, from 0.5 to 1, that a predicted `pure` needs.
        calls: Fill in `Method.calls`.
        jobs: The most processes to use; by default, one for each core.
        cache: Reuse and keep results in the user's cache folder.

    Raises:
        InputError: The path, the settings or an option cannot be used.
    """
    # Imported here so that `import purity` does not load the analyser.
    from purity._scan.scanning import answer, checked_path

    if jobs is not None and jobs < 1:
        raise InputError(f"jobs must be 1 or more, not {jobs}")
    if threshold is not None and not 0.5 <= threshold <= 1:
        raise InputError(f"threshold must be from 0.5 to 1, not {threshold}")
    overrides = Settings(
        definition=None if definition is None else _word(Definition, definition),
        allow=None if allow is None else tuple(map(_effect_or_kind, _several(allow))),
        define=None if define is None else _several(define),
        exclude=None if exclude is None else _several(exclude),
        framework=framework,
        reference=None if reference is None else tuple(map(checked_path, _paths(reference))),
        cache=cache,
        jobs=jobs,
        calls=calls,
    )
    forest = ForestChoice(None if model is None else os.fspath(model), threshold)
    return answer(checked_path(path), overrides, None if static_only else forest).report


def _several(values: Iterable[str]) -> tuple[str, ...]:
    # A string is an iterable of strings too, but nobody means its letters.
    return (values,) if isinstance(values, str) else tuple(values)


def _paths(given: _Path | Iterable[_Path]) -> Iterable[_Path]:
    return (given,) if isinstance(given, str | os.PathLike) else given


def _effect_or_kind(name: str) -> Effect | Kind:
    return _word(Kind, name) if ":" in str(name) else _word(Effect, name)


def _word(vocabulary: type[_Word], value: str) -> _Word:
    try:
        return vocabulary(value)
    except ValueError:
        kind = vocabulary.__name__.lower()
        raise InputError(f"no {kind} '{value}'; choose from {', '.join(vocabulary)}") from None
