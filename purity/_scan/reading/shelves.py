"""Holds decoded entries in front of the cache, so that a later run finds the very same objects."""

from collections.abc import Callable, Iterable, Mapping
from typing import Generic, TypeVar

from purity._base.cache.keys import Digest
from purity._base.cache.store import Cache
from purity._scan.running.run import Run
from purity._scan.running.workers import FileWork, spread_in_batches

_Entry = TypeVar("_Entry")
_Order = TypeVar("_Order", bound=FileWork)


class Shelf(Generic[_Entry]):
    """The entries of one kind."""

    def __init__(self, decode: Callable[[Digest, bytes], _Entry]) -> None:
        self._decode = decode
        self._held: dict[Digest, _Entry] = {}

    def __getitem__(self, key: Digest) -> _Entry:
        return self._held[key]

    def holds(self, key: Digest) -> bool:
        return key in self._held

    def get(self, key: Digest, cache: Cache) -> _Entry | None:
        if key not in self._held and (stored := cache.get(key)):
            self._held[key] = self._decode(key, stored)
        return self._held.get(key)

    def put(self, key: Digest, encoded: bytes, cache: Cache) -> None:
        if key not in self._held:
            self._held[key] = self._decode(key, encoded)
            cache.put(key, encoded)

    def stock(
        self,
        stage: str,
        orders: Mapping[Digest, _Order],
        work: Callable[[list[_Order]], list[bytes]],
        run: Run,
    ) -> None:
        """Has workers make the entries that cannot be found. Each is kept as soon as it is made."""
        missing = {key: order for key, order in orders.items() if self.get(key, run.cache) is None}
        made = spread_in_batches(work, missing.values(), run.jobs)
        for key, encoded in zip(missing, run.counted(stage, len(missing), made), strict=True):
            self.put(key, encoded, run.cache)

    def keep_only(self, keys: Iterable[Digest | None]) -> None:
        for key in self._held.keys() - keys:
            del self._held[key]
