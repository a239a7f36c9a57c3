"""Reads ASP.NET Core's IL, to check its packs and to derive entries for what they lack.

Run `python -m benchmarks.tables.aspnetcore RUNTIME_FOLDER`.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, product
from pathlib import Path
from typing import Final

from benchmarks.tables.effects import findings, read_runtime
from benchmarks.tables.entries import Finding, abridge, disagreements, encode_clauses
from benchmarks.tables.runtime import is_substantial
from purity._analysis.ir.program import Procedure
from purity._base.deep_stack import run_deep
from purity._base.errors import InputError
from purity._base.files import replace_file
from purity._base.vocabulary import Effect
from purity._csharp.il.assemblies import Assembly, link_assemblies
from purity._csharp.library import layout
from purity._csharp.library.conventions import curated_entry, is_named_in
from purity._csharp.library.derived import ASPNETCORE, derived_path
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


class Framework:
    """Some of ASP.NET Core's assemblies, beside the packs that describe them."""

    def __init__(self, paths: Sequence[Path], packs: Iterable[Pack]) -> None:
        self.assemblies: Final = link_assemblies(read_runtime(paths))
        # Without the assemblies, a stored type's bases are stored too, and pass on their entries.
        self._stored = PackSet(packs)
        self._packs = PackSet(self._stored.packs.values(), self.assemblies)

    def derive(self, assembly: Assembly) -> Iterator[tuple[str, str]]:
        """The ID and clauses of each plain accessor and constructor that has no line."""
        subjects = {
            member.key: method
            for member, method in self._members(assembly)
            if method.kind in _PLAIN and not (method.is_abstract or curated_entry(method))
            if not (method.is_overridable and self._is_overridden(member))
        }
        for finding in self._findings(subjects):
            if clauses := _storing_delegate(finding) or abridge(finding):
                yield finding.method.id, clauses

    def check(self, assembly: Assembly) -> Iterator[str]:
        """Where a pack's entry is purer than the code."""
        subjects = {
            member.key: method
            for member, method in self._members(assembly)
            if (entry := curated_entry(method)) and not (entry.cause or entry.effects & _OUTWARD)
            if is_substantial(assembly, member)
        }
        for finding in self._findings(subjects):
            entry = curated_entry(finding.method)
            assert entry is not None
            yield from (f"{finding.method.id}: {fault}" for fault in _overclaims(finding, entry))

    def _findings(self, subjects: dict[str, Method]) -> Iterable[Finding]:
        return findings(_SubjectIndex(self._packs, subjects), subjects) if subjects else ()

    def _members(self, assembly: Assembly) -> Iterator[tuple[Method, Method]]:
        """Each implementation, with the stored signature that it has."""
        stores = self._stored.libraries(["aspnetcore"])
        for name, store in product(assembly.type_names, stores):
            stored = store.defined_type(name)
            compiled = assembly.defined_type(name) if stored else None
            if not (stored and compiled):
                continue
            signatures = {member.id: member for member in stored.all_members}
            for member in compiled.all_members:
                method = signatures.get(member.id)
                is_method = isinstance(member, Method) and not member.explicit_interface
                if is_method and isinstance(member, Method) and isinstance(method, Method):
                    yield member, method

    def _is_overridden(self, member: Method) -> bool:
        """The entry of a member that the framework overrides would have to cover that code too."""
        reached = [member.owner.definition]
        for base in reached:
            reached += (type_ for assembly in self.assemblies for type_ in assembly.subtypes(base))
        return any(
            other.name == member.name for type_ in reached[1:] for other in type_.all_members
        )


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
    if entry.disposes:  # The IL's `io` is that of disposing the parts.
        return
    for effect in sorted(_OUTWARD.intersection(behaviour.effects)):
        yield f"the IL has {effect}, and the pack does not"
    if not entry.amends:
        yield from (fault for fault in disagreements(finding, entry) if fault.startswith("the IL"))
    for position, parameter in enumerate(method.parameters):
        is_kept = "arguments" in entry.keeps or is_named_in(entry.keeps, method, position)
        if is_kept and parameter.name in behaviour.conditions:
            yield f"the IL runs {parameter.name}, and the pack keeps it"


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog=f"python -m {__spec__.name}", description=__doc__)
    parser.add_argument("folder", type=Path, help="shared/Microsoft.AspNetCore.App/<version>")
    parser.add_argument("--output", type=Path, default=derived_path(ASPNETCORE))
    parser.add_argument(
        "--check", action="store_true", help="list where a pack is purer than the IL, instead"
    )
    options = parser.parse_args(arguments)
    try:
        framework = Framework(assemblies_at(options.folder), shipped_packs().values())
        with collector_paused():
            run_deep(lambda: _report(framework, options.output, checks=options.check))
    except (InputError, OSError) as error:
        parser.exit(2, f"error: {error}\n")


def _report(framework: Framework, output: Path, *, checks: bool) -> None:
    if checks:
        for fault in chain.from_iterable(map(framework.check, framework.assemblies)):
            print(fault, flush=True)
        return
    clauses = dict(chain.from_iterable(map(framework.derive, framework.assemblies)))
    replace_file(output, encode_clauses(clauses))
    print(f"Wrote {len(clauses)} entries to {output}")


if __name__ == "__main__":
    main()
