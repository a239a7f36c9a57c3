"""Reads ASP.NET Core's IL, to check its packs and to derive entries for what they lack.

Run `python -m benchmarks.tables.aspnetcore RUNTIME_FOLDER`.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Final

from benchmarks.tables.effects import Derivation, findings, read_runtime
from benchmarks.tables.entries import Finding, abridge, disagreements
from purity._analysis.ir.program import Procedure
from purity._base.deep_stack import run_deep
from purity._base.errors import InputError
from purity._base.files import replace_file
from purity._base.vocabulary import Effect
from purity._csharp.il.assemblies import Assembly, link_assemblies
from purity._csharp.il.raising import is_substantial
from purity._csharp.library import layout
from purity._csharp.library.conventions import curated_entry, is_named_in
from purity._csharp.library.derived import ASPNETCORE, derived_path, pack_clauses
from purity._csharp.library.entries import Entry
from purity._csharp.library.packs.format import Pack, shipped_packs
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.symbols.library import base_library
from purity._csharp.symbols.members import Method, MethodKind
from purity._scan.compiling.libraries import LibraryIndex, lower_compiled
from purity._scan.reading.inputs import assemblies_at
from purity._scan.running.workers import collector_paused

_OUTWARD: Final = frozenset((Effect.IO, Effect.LOGS, Effect.WRITES_STATIC))
_PLAIN: Final = (MethodKind.GETTER, MethodKind.SETTER, MethodKind.CONSTRUCTOR)


class _SubjectIndex(LibraryIndex):
    """The subjects have their own code. What they call has its pack's entry, if there is one."""

    def __init__(self, packs: PackSet, subjects: Iterable[str]) -> None:
        super().__init__([base_library(), *packs.assemblies], packs)
        self._subjects = frozenset(subjects)
        self._by_name = {assembly.assembly: assembly for assembly in packs.assemblies}

    def lower(self, method: Method) -> list[Procedure]:
        if method.key not in self._subjects:
            return super().lower(method)
        assembly = self._by_name[method.owner.definition.assembly]
        assert isinstance(assembly, Assembly)
        return lower_compiled(assembly, method)


def examine(paths: Sequence[Path], packs: Iterable[Pack]) -> Derivation:
    assemblies = link_assemblies(read_runtime(paths))
    described = PackSet(packs, assemblies)
    overridden = frozenset(_overridden(assemblies))
    derivation = Derivation({}, [])
    for assembly in assemblies:
        subjects = dict(_subjects(assembly, described, overridden))
        for finding in findings(_SubjectIndex(described, subjects), subjects):
            method = finding.method
            if entry := curated_entry(method):
                faults = _overclaims(finding, entry)
                derivation.disagreements.extend(f"{method.id}: {fault}" for fault in faults)
            elif clauses := _storing_delegate(finding) or abridge(finding):
                derivation.clauses[method.id] = clauses
    return derivation


def _overridden(assemblies: Iterable[Assembly]) -> Iterator[tuple[str, str]]:
    """The type and name of each member that the framework itself may override."""
    for assembly in assemblies:
        for definition in filter(None, map(assembly.defined_type, assembly.type_names)):
            for member in definition.all_members:
                if isinstance(member, Method) and member.is_override:
                    yield from ((base.full_name, member.name) for base in definition.ancestors)


def _subjects(
    assembly: Assembly, packs: PackSet, overridden: frozenset[tuple[str, str]]
) -> Iterator[tuple[str, Method]]:
    """The key of each implementation to analyse, with the stored signature that it has."""
    for name in assembly.type_names:
        stored, compiled = packs.own_type(name), assembly.defined_type(name)
        if not (stored and compiled):
            continue
        signatures = {member.id: member for member in stored.all_members}
        for member in compiled.all_members:
            method = signatures.get(member.id)
            if not (isinstance(member, Method) and isinstance(method, Method)):
                continue
            if entry := curated_entry(method):
                is_wanted = not (entry.cause or entry.effects & _OUTWARD)
                is_wanted &= is_substantial(assembly, member)
            else:
                is_wanted = method.kind in _PLAIN and not method.is_abstract
                is_wanted &= (name, method.name) not in overridden
            if is_wanted and not method.explicit_interface:
                yield member.key, method


def _storing_delegate(finding: Finding) -> str | None:
    """An options class's setter that only stores the delegate which it is given."""
    method = finding.method
    is_setter = method.kind is MethodKind.SETTER and layout.is_delegate(method.parameters[-1].type)
    is_plain = is_setter and finding.is_fully_seen and not finding.behaviour.conditions
    only_stores = finding.written(deeply=False) == {"this"} and not finding.written(deeply=True)
    return "writes this, keeps value" if is_plain and only_stores else None


def _overclaims(finding: Finding, entry: Entry) -> Iterator[str]:
    """Where an entry is purer than the code."""
    behaviour, method = finding.behaviour, finding.method
    for effect in sorted(_OUTWARD.intersection(behaviour.effects)):
        yield f"the IL has {effect}, and the pack does not"
    yield from (fault for fault in disagreements(finding, entry) if fault.startswith("the IL"))
    for position, parameter in enumerate(method.parameters):
        is_kept = "arguments" in entry.keeps or is_named_in(entry.keeps, method, position)
        if is_kept and parameter.name in behaviour.conditions:
            yield f"the IL runs {parameter.name}, and the pack keeps it"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("folder", type=Path, help="shared/Microsoft.AspNetCore.App/<version>")
    parser.add_argument("--output", type=Path, default=derived_path(ASPNETCORE))
    options = parser.parse_args(arguments)
    try:
        paths, packs = assemblies_at(options.folder), shipped_packs().values()
        with collector_paused():
            derivation = run_deep(lambda: examine(paths, packs))
        replace_file(options.output, pack_clauses(derivation.clauses))
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")
    for line in sorted(derivation.disagreements):
        print(line)
    print(f"Wrote {len(derivation.clauses)} entries to {options.output}")


if __name__ == "__main__":
    main()
