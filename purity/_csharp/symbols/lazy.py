"""Attributes that are worked out when they are first read."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

_Value_co = TypeVar("_Value_co", covariant=True)


class lazy(Generic[_Value_co]):  # noqa: N801
    """`functools.cached_property`, less the lock that makes it slow before Python 3.12."""

    def __init__(self, compute: Callable[[Any], _Value_co]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, _owner: type | None = None) -> _Value_co:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._compute(instance)
        setattr(instance, self._name, value)
        return value
