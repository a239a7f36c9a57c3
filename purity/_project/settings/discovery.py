"""Finds the `purity.toml` that governs a folder, and restates its patterns for that folder."""

import os
from collections.abc import Collection, Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from msgspec.structs import replace

from purity._project.settings.model import Settings
from purity._project.settings.reader import read_settings

FILE_NAME = "purity.toml"


def settings_for(folder: Path, rule_codes: Collection[str] = ()) -> Settings:
    """Read the nearest settings at or above `folder`. Their excludes come back relative to it."""
    folder = Path(os.path.realpath(folder))
    for ancestor in (folder, *folder.parents):
        # `lexists`, so that a broken link is reported and not passed over.
        if os.path.lexists(ancestor / FILE_NAME):
            settings = read_settings(ancestor / FILE_NAME, rule_codes)
            if settings.exclude is None:
                return settings
            below = folder.relative_to(ancestor).parts
            patterns = (new for old in settings.exclude for new in _rebased(old, below))
            return replace(settings, exclude=tuple(dict.fromkeys(patterns)))
    return Settings()


def _rebased(pattern: str, below: Sequence[str]) -> Iterator[str]:
    """Restate a `.gitignore` pattern for the subfolder reached by the names in `below`."""
    negation = "!" if pattern.startswith("!") else ""
    body = pattern.removeprefix("!").replace("\\", "/").removeprefix("./")
    if not below or "/" not in body.rstrip("/"):
        yield pattern  # Without an inner slash, it matches at any depth already.
        return
    folders_only = "/" if body.endswith("/") else ""
    for rest in _remainders(body.strip("/").split("/"), below):
        # A pattern that covers the whole subfolder yields to the user who asked to scan it.
        if rest and list(rest) != ["**"]:
            yield f"{negation}/{'/'.join(rest)}{folders_only}"


def _remainders(segments: Sequence[str], names: Sequence[str]) -> Iterator[Sequence[str]]:
    """Every tail of a pattern's segments that can be left once its head has matched `names`."""
    positions = {0}
    for name in names:
        following = set()
        for position, segment in enumerate(segments):
            if position not in positions:
                continue
            if segment == "**":
                following.add(position)
                positions.add(position + 1)  # It may also match no folder at all.
            elif fnmatchcase(name, segment):
                following.add(position + 1)
        positions = following
    return (segments[each:] for each in sorted(positions))
