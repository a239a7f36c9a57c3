"""Lists the operations that `verify` can call, as the runner finds objects to call them on."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from purity._uses.testing.ids import ScannedIds
from purity._uses.testing.operations import Operation, Shape, Type, full_name
from purity._uses.testing.runner import Runner


class _Listing(Struct):
    operations: list[Operation]
    makers: list[Operation]
    types: list[Type]


class Catalogue:
    """Asks the runner about each type once."""

    def __init__(self, runner: Runner, owners: Mapping[str, str]) -> None:
        """`owners` has the full name of each scanned member's type, by the member's ID."""
        self._runner = runner
        self._ids = ScannedIds(owners)
        self._supplied = set(owners.values())
        """The full names of the scanned types, and the names of those from libraries so far."""
        self._members: dict[tuple[str, str], list[Operation]] = {}
        self.types: dict[str, Type] = {}
        """Every type that an operation mentions."""
        self.makers: dict[Operation, None] = {}
        """Harmless operations, not scanned, that make arguments. They grow with `types`."""
        self.statics = self._list("statics", {"types": sorted(self._supplied)})
        """The constructors and static members of the scanned types."""

    def members(self, declared: str, exact: str) -> list[Operation]:
        """The instance members of a variable of one type that holds an object of another."""
        if (declared, exact) not in self._members:
            request = {"declared": self.types[declared].handle, "exact": exact}
            self._members[declared, exact] = self._list("members", request)
        return self._members[declared, exact]

    def _list(self, kind: str, request: object) -> list[Operation]:
        listing = self._runner.demand(kind, request, _Listing)
        self.types.update((each.name, each) for each in listing.types)
        self.makers.update(dict.fromkeys(listing.makers))
        for name in [each.type for found in listing.operations for each in found.parameters]:
            self._supply(self.types[name])
        return [replace(each, id=self._ids.matching(each.id)) for each in listing.operations]

    def _supply(self, type_: Type) -> None:
        """No scanned member need return a library's type that a parameter wants."""
        if type_.shape is Shape.OBJECT and self._supplied.isdisjoint(
            (type_.name, full_name(type_.name))
        ):
            self._supplied.add(type_.name)
            self.makers.update(dict.fromkeys(self._list("constructors", {"type": type_.handle})))
