"""Library code that has several builds, as a package has for its frameworks and platforms.

Any of them may be the one that runs. So a member is known only where all have the same code.
"""

from collections.abc import Collection, Iterable, Sequence

from msgspec.structs import replace

from purity._analysis.ir.program import Procedure, TypeOutline
from purity._analysis.ir.unseen import unseen
from purity._base.vocabulary import Cause
from purity._csharp.library.packs.symbols import PackSet
from purity._csharp.symbols.library import Library
from purity._scan.compiling.libraries import LibraryIndex


class TwinnedIndex(LibraryIndex):
    def __init__(
        self,
        libraries: Iterable[Library],
        twins: Sequence[LibraryIndex],
        twinned: Collection[str],
        packs: PackSet,
    ) -> None:
        """Each of `twins` has another build of some of the assemblies that `twinned` names."""
        super().__init__(libraries, packs)
        self._twins, self._twinned = twins, twinned

    def procedure(self, key: str) -> Procedure:
        own = super().procedure(key)
        if any(twin.procedure(key) != own for twin in self._twins_of(key)):
            return unseen(own, Cause.VARIANT)
        return own

    def outline(self, key: str) -> TypeOutline | None:
        found = (super().outline(key), *(twin.outline(key) for twin in self._twins_of(key)))
        outlines = [*filter(None, found)]
        if not outlines:
            return None
        first, *others = outlines
        slots = dict(first.implementations)
        for other in others:
            for slot, keys in other.implementations.items():
                slots[slot] = tuple(dict.fromkeys((*slots.get(slot, ()), *keys)))
        return replace(first, implementations=slots)

    def subtypes(self, key: str) -> Sequence[TypeOutline]:
        found = (
            *super().subtypes(key),
            *(sub for twin in self._twins for sub in twin.subtypes(key)),
        )
        return [*filter(None, map(self.outline, dict.fromkeys(outline.key for outline in found)))]

    def may_change(self, field: str) -> bool:
        twins = self._twins_of(field)
        return super().may_change(field) or any(twin.may_change(field) for twin in twins)

    def _twins_of(self, key: str) -> Sequence[LibraryIndex]:
        return self._twins if key.partition("|")[0] in self._twinned else ()
