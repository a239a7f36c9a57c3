"""MSBuild's wildcards: `?` and `*` within a name, and `**` for any number of folders."""

import re
from collections.abc import Callable
from functools import lru_cache

from purity._project.workspace.paths import folded

_WILDCARD = re.compile(r"[*?]")


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text


def fixed_part(pattern: str) -> str:
    """The text before the first wildcard."""
    return _WILDCARD.split(pattern, maxsplit=1)[0]


def matcher(pattern: str) -> Callable[[str], object]:
    """Turn an absolute pattern into a test of `folded` paths."""
    pattern = folded(pattern)
    # Compiling is slow, and projects share all of a pattern but its folder.
    folder = pattern[: fixed_part(pattern).rfind("/") + 1]
    matches = _compiled(pattern.removeprefix(folder)).fullmatch
    return lambda path: path.startswith(folder) and matches(path + "/", len(folder))


@lru_cache(1024)
def _compiled(pattern: str) -> re.Pattern[str]:
    """Each name takes the slash after it, even the last."""
    names = pattern.split("/")
    if names[-1] == "**":
        names.append("*")
    runs = [""]
    for name in names:
        if name == "**":
            runs.append("")
        else:
            pieces = ("*" if name == "*.*" else name).split("*")
            exact = [re.escape(piece).replace(r"\?", "[^/]") for piece in pieces]
            runs[-1] += _spaced(exact, "[^/]") + "/"
    return re.compile(_spaced(runs, "(?:[^/]+/)"))


def _spaced(pieces: list[str], filler: str) -> str:
    """Let any amount of filler stand between the pieces."""
    first, *rest = pieces
    if not rest:
        return first
    # Atomic groups keep `*a*a*a*b` from backtracking exponentially.
    middle = "".join(f"(?>{filler}*?{piece})" for piece in rest[:-1])
    return f"{first}{middle}{filler}*{rest[-1]}"
