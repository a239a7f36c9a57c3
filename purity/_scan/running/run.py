"""What every stage of one run of the analysis is given."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeVar

from purity._base.cache.store import NO_CACHE, Cache
from purity._scan.running.options import Options, Progress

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
