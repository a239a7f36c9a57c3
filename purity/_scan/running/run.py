"""What every stage of one run of the analysis is given."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple, TypeVar

from purity._base.cache.keys import Digest
from purity._base.cache.store import NO_CACHE, Cache
from purity._scan.running.options import Options, Progress
from purity._scan.running.workers import FileWork, spread_in_batches

_Piece = TypeVar("_Piece", bound=FileWork)
_Result = TypeVar("_Result")


def unreported(_stage: str, _done: int, _total: int) -> None:
    pass


def cache_for(options: Options) -> Cache:
    return Cache.of_user() if options.uses_cache else NO_CACHE


class Run(NamedTuple):
    options: Options
    cache: Cache
    progress: Progress = unreported

    @property
    def jobs(self) -> int | None:
        return self.options.jobs

    def counted(self, stage: str, total: int, results: Iterable[_Result]) -> Iterator[_Result]:
        """Reports each result as one more piece of a stage."""
        if total:
            self.progress(stage, 0, total)
        for done, result in enumerate(results, 1):
            self.progress(stage, done, total)
            yield result

    def fetch_or_make(
        self,
        stage: str,
        pieces: Mapping[Digest, _Piece],
        work: Callable[[list[_Piece]], list[bytes]],
    ) -> dict[Digest, bytes]:
        """Each key's entry in the cache. Those that it lacks are made in workers, and kept."""
        found = {key: kept for key in pieces if (kept := self.cache.get(key))}
        missing = {key: each for key, each in pieces.items() if key not in found}
        results = spread_in_batches(work, missing.values(), self.jobs)
        for key, result in zip(missing, self.counted(stage, len(missing), results), strict=True):
            found[key] = result
            self.cache.put(key, result)
        return found
