"""Finds the members that a scan may have missed, or seen only in part.

A baseline names members and not files, so that code can move. To learn whether a member is gone,
the text that the scan did not check is searched for its name. In doubt, it is not gone.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Final, NamedTuple

from purity._base.errors import InputError
from purity._base.recipes import RAZOR_SUFFIXES, is_razor
from purity._csharp.generators.razor.classes import class_names
from purity._csharp.symbols.ids import written_name
from purity._project.workspace.disk import Disk
from purity._project.workspace.text import read_source
from purity._scan.scanning import Scan
from purity._uses.claims.branches import overriding_names
from purity._uses.claims.calls import callers_of, calls_through, overrides_in
from purity._uses.claims.other_builds import variations_in, varying
from purity._uses.reports.names import full_name

_WORD: Final = re.compile(r"\w+")
_TYPE: Final = re.compile(r"\b(?:class|struct|interface|record)\s+(?=@?(\w+))")
_NAMESPACE: Final = re.compile(r"^\s*namespace\s", re.MULTILINE)
_TOP_LEVEL: Final = "Program"


class UncheckedMembers(NamedTuple):
    """Each field holds IDs."""

    elsewhere: set[str]
    """Code that was not checked may declare them, or override or be something that they call."""
    varying: set[str]
    """Another build would give them other code."""


class _Name(NamedTuple):
    """The words that the declaration of a member has."""

    namespace: str
    """The last part of what is around its type, if anything is."""
    type: str
    member: str
    """Empty if no word is sure to be there."""

    @classmethod
    def of(cls, member_id: str) -> "_Name":
        *_, namespace, owner, _ = ("", "", *full_name(member_id).split("."))
        return cls(namespace, owner, written_name(member_id))


@dataclass
class _Passage:
    """What a file holds that was not checked."""

    text: str
    lines: Container[int] | None = None
    """The lines that were not checked. `None` means all of them."""
    is_damaged: bool = False
    implied: tuple[str, ...] = ()
    """The names that its class may have, if it is a Razor file. Its namespace is unwritten too."""

    @cached_property
    def words(self) -> set[str]:
        return set(_WORD.findall(self.text))

    @cached_property
    def types(self) -> set[str]:
        """The types that the file may declare. Top-level statements declare one unnamed."""
        implied = () if _NAMESPACE.search(self.text) else (_TOP_LEVEL,)
        return {*_TYPE.findall(self.text), *implied, *self.implied}

    def may_declare(self, name: _Name, is_type_known: bool) -> bool:
        """Damage may have cut a member off, or be in the heading of a type."""
        if name.namespace and name.namespace not in self.words and not self.implied:
            return False
        if self.is_damaged:
            return name.type in self.types or (not is_type_known and name.type in self.words)
        return name.type in self.types and (not name.member or name.member in self._unchecked)

    def may_override(self, name: _Name) -> bool:
        return not name.member or (
            name.member in self._unchecked and name.member in self._overrides
        )

    @cached_property
    def _unchecked(self) -> set[str]:
        if self.lines is None:
            return self.words
        numbered = enumerate(self.text.split("\n"), 1)
        return {word for at, line in numbered if at in self.lines for word in _WORD.findall(line)}

    @cached_property
    def _overrides(self) -> set[str]:
        return overriding_names(self.text, self.lines)


def unchecked_members(
    scan: Scan, members: Collection[str], folders: Sequence[Path]
) -> UncheckedMembers:
    """Answers for `members` and for the scan's own. `folders` hold all the code that there is."""
    programs, judgements = scan.analysis.programs, scan.analysis.judgements
    methods = {method.key: method for program in programs for method in program.compilation.methods}
    seen = {judgement.id for judgement in judgements}
    known_types = {_Name.of(member).type for member in seen}
    overridable = {method.id for method in methods.values() if method.is_overridable}
    by_type: dict[str, dict[str, _Name]] = defaultdict(dict)
    for member in {*members, *(method.id for method in methods.values())}:
        name = _Name.of(member)
        by_type[name.type][member] = name

    elsewhere, hidden_types, is_blind = set[str](), set[str](), False
    for passage in _passages(scan, folders):
        if passage is None:
            is_blind = True
            continue
        hidden_types |= passage.types
        for owner in by_type.keys() & (passage.words | passage.types):
            elsewhere.update(
                member
                for member, name in by_type[owner].items()
                if passage.may_declare(name, owner in known_types)
                or (member in overridable and passage.may_override(name))
            )
    calls = calls_through(programs, overrides_in(programs))
    callers = callers_of((key for key in methods if methods[key].id in elsewhere), calls)
    elsewhere.update(methods[key].id for key in callers if key in methods)
    elsewhere.update(set(members) - seen if is_blind else ())
    elsewhere.update(
        judgement.id
        for judgement in judgements
        for cause, subject in filter(None, (judgement.failure, *judgement.blockers))
        if is_blind or cause.bars_prediction or not hidden_types.isdisjoint(_WORD.findall(subject))
    )
    return UncheckedMembers(
        elsewhere, {methods[key].id for key in varying(scan, calls) if key in methods}
    )


def code_folders(scan: Scan, earlier: Sequence[str] | None, home: Path) -> list[Path]:
    """The fewest folders whose search finds all the code that the baseline has been given.

    `earlier` are the baseline's `folders`, if there is one already.
    """
    if earlier:
        folders = [Path(os.path.normpath(home / name)) for name in earlier]
    elif earlier is not None or scan.root.is_relative_to(home):
        # A baseline that names no folder is about what lies around both it and this scan.
        shared = (outer for outer in (home, *home.parents) if scan.root.is_relative_to(outer))
        folders = [next(shared, Path(scan.root.anchor))]
    else:
        folders = []
    for project in scan.analysis.workspace.projects:
        for inner in sorted({source.path.parent for source in project.listed_sources}):
            if not any(_reaches(folder, inner) for folder in folders):
                choices = (scan.root, project.path.parent, inner)
                folders.append(next(folder for folder in choices if _reaches(folder, inner)))
    return sorted(
        inner
        for inner in set(folders)
        if not any(outer != inner and _reaches(outer, inner) for outer in folders)
    )


def _reaches(outer: Path, inner: Path) -> bool:
    return inner.is_relative_to(outer) and all(map(_is_searched, inner.relative_to(outer).parts))


def _is_searched(folder: str) -> bool:
    """Whether a search of a folder goes into this one, inside it."""
    name = Path(folder).name
    return not name.startswith(".") and name.lower() not in ("bin", "obj", "node_modules")


def _passages(scan: Scan, folders: Sequence[Path]) -> Iterator[_Passage | None]:
    """`None` stands for code that cannot even be searched, such as a missing project's."""
    projects = scan.analysis.workspace.projects
    listed = {source.name: source.path for project in projects for source in project.listed_sources}
    unread = {notice.file for notice in scan.report.notices if notice.unread}
    for file in unread:
        text = scan.analysis.text_of(file) if file in listed else None
        yield None if text is None else _passage(listed[file], text, is_damaged=True)
    for file, text, variation in variations_in(scan):
        if file in listed and variation.unread:
            yield _Passage(text, variation.unread)
    yield from _unscanned(folders, listed.values())


def _unscanned(folders: Sequence[Path], listed: Iterable[Path]) -> Iterator[_Passage | None]:
    disk, done = Disk(), set(map(os.path.realpath, listed))
    for folder in folders:
        if folder == folder.parent or not folder.is_dir():  # A whole drive is too much to search.
            yield None
            continue
        for file in disk.walk(str(folder), _is_searched):
            is_code = file.lower().endswith((".cs", *RAZOR_SUFFIXES))
            if is_code and os.path.realpath(file) not in done:
                yield _read(Path(file))
    yield from (None for _ in disk.notices)


def _read(file: Path) -> _Passage | None:
    try:
        return _passage(file, read_source(file), is_damaged=False)
    except InputError:
        return None


def _passage(file: Path, text: str, *, is_damaged: bool) -> _Passage:
    implied = class_names(file) if is_razor(file.name) else ()
    return _Passage(text, is_damaged=is_damaged, implied=implied)
