"""Makes unknown the members that have a doubtful line. What was traced in them still counts."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from purity._analysis.ir import instructions as ir
from purity._analysis.ir.program import Procedure
from purity._analysis.ir.unseen import unseen
from purity._base.vocabulary import Blocker, Cause
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.source_types import SourceType
from purity._csharp.syntax import declarations as syntax
from purity._scan.compiling import stand_ins
from purity._scan.compiling.members import Compiled, Share
from purity._scan.reading.unsettled import Unsettled

_WITH_CODE = (
    syntax.MethodDeclaration,
    syntax.PropertyDeclaration,
    syntax.Accessor,
    syntax.TopLevelStatements,
)


def mark_unsettled(
    compiled: Compiled, types: Mapping[SourceType, Share], unsettled: Sequence[Unsettled]
) -> None:
    files = {part.file: part for part in unsettled}
    blockers: dict[str, Blocker] = {}
    for definition, share in types.items():
        own = [files[part.file] for part in definition.parts if part.file in files]
        if own:
            blocker = Blocker(Cause.VARIANT, f"other builds of {own[0].file}")
            blockers |= dict.fromkeys(_doubtful_methods(definition, own), blocker)
            names = tuple(word for part in own for word in part.words)
            if names and share is not Share.OWN:
                compiled.procedures.append(_unread_code(definition, blocker, names))
    compiled.procedures[:] = (
        unseen(procedure, *blockers[procedure.member])
        if procedure.member in blockers
        else procedure
        for procedure in compiled.procedures
    )


def _doubtful_methods(definition: SourceType, unsettled: Sequence[Unsettled]) -> Iterator[str]:
    files = {part.file: part.lines for part in unsettled}

    def is_doubtful(file: str, first: int, last: int) -> bool:
        lines = files.get(file, ())
        return bisect_left(lines, first) < bisect_left(lines, last + 1)

    # A type's heading, its fields and their initialisers bear on all of its code.
    is_whole = any(
        is_doubtful(part.file, first, last)
        for part in definition.parts
        for first, last in _shared_lines(part.syntax)
    )
    for member in stand_ins.readable_members(definition):
        if isinstance(member, Method):
            written = (member.source, member.associated.source if member.associated else None)
            if is_whole or any(
                is_doubtful(
                    source.file, source.syntax.extent.first_line, source.syntax.extent.last_line
                )
                for source in written
                if source and isinstance(source.syntax, _WITH_CODE)
            ):
                yield member.key


def _shared_lines(type_: syntax.TypeDeclaration) -> Iterator[tuple[int, int]]:
    yield type_.extent.first_line, max([type_.line, *(base.line for base in type_.bases)])
    for member in type_.members:
        is_stored = isinstance(member, syntax.FieldDeclaration | syntax.PropertyDeclaration)
        if is_stored and getattr(member, "initializer", None):
            yield member.extent.first_line, member.extent.last_line


def _unread_code(owner: SourceType, blocker: Blocker, names: tuple[str, ...]) -> Procedure:
    """Stands for the branches that were not read, which may assign or call what they name."""
    procedure = stand_ins.unread_code(owner, blocker)
    instructions = (
        replace(step, names=names) if isinstance(step, ir.Opaque) else step
        for step in procedure.instructions
    )
    return replace(procedure, instructions=tuple(instructions))
