"""The last predictions and observations, which stand in for the next while those are made."""

from msgspec.structs import replace

from purity._scan.records import Method
from purity._scan.scanning import Scan


class Revisions:
    def __init__(self, static: Scan, revised: Scan) -> None:
        pairs = zip(static.report.methods, revised.report.methods, strict=True)
        self._by_static = {_unplaced(before): after for before, after in pairs if before != after}
        self._ids = {method.id for method in self._by_static}

    def carried_to(self, static: Scan) -> Scan:
        """A revision is kept only for a method whose static answer has not changed."""
        methods = tuple(map(self._carried, static.report.methods))
        return replace(static, report=replace(static.report, methods=methods))

    def _carried(self, method: Method) -> Method:
        revised = self._by_static.get(_unplaced(method)) if method.id in self._ids else None
        return replace(revised, line=method.line) if revised else method


def _unplaced(method: Method) -> Method:
    return replace(method, line=0)
