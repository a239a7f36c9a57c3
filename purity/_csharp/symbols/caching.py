"""Caches of answers about symbols. Those in a cache keep their whole compilation alive."""

from collections.abc import Callable
from functools import lru_cache
from typing import Final, TypeVar, cast

_Function = TypeVar("_Function", bound=Callable[..., object])

CACHE_SIZE: Final = 1 << 16

_clearers: Final[list[Callable[[], None]]] = []


def remembered(function: _Function) -> _Function:
    """Caches the latest results, until `forget` is called."""
    cached = lru_cache(CACHE_SIZE)(function)
    when_forgetting(cached.cache_clear)
    return cast("_Function", cached)


def when_forgetting(clear: Callable[[], None]) -> Callable[[], None]:
    _clearers.append(clear)
    return clear


def forget() -> None:
    """Empties every cache, so that compilations which nothing else holds can be collected."""
    for clear in _clearers:
        clear()
