"""Matches types' full names against the patterns of a mask."""

import re
from collections.abc import Callable, Sequence
from fnmatch import translate
from functools import cache


def matcher(patterns: Sequence[str]) -> Callable[[str], bool] | None:
    if not patterns:
        return None
    regex = re.compile("|".join(map(translate, patterns)))
    return cache(lambda name: regex.match(name) is not None)
