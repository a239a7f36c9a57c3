"""Finds the constants in the user's own tests, which are likely to be valid inputs."""

import re
from collections import defaultdict
from contextlib import suppress
from typing import Final

from purity._project.workspace.model import Workspace

_TOKEN: Final = re.compile(
    r"""(?P<name>\b[A-Z]\w*)\s*(?:<[\w\s,.]*>)?\(
    | "(?P<text>(?:[^"\\\n]|\\.)*)"
    | (?<![\w.])(?P<number>-?\d[\d_]*(?:\.\d+)?)""",
    re.VERBOSE,
)
_ESCAPE: Final = re.compile(r'\\(?=")|(?<=\\)\\')
_LONGEST: Final = 80
_MOST_FOR_A_NAME: Final = 400


def examples_in(workspace: Workspace) -> dict[str, list[str]]:
    """By each method or constructor's name, the constants in the test files that call it.

    A whole file counts, since a test's data is often in attributes or fields.
    """
    found: dict[str, dict[str, None]] = defaultdict(dict)
    tests = (project for project in workspace.projects if project.is_test)
    for source in (source for project in tests for source in project.sources):
        with suppress(OSError):  # The scan has reported it.
            tokens = _TOKEN.findall(source.path.read_text(encoding="utf-8", errors="replace"))
            texts = (_ESCAPE.sub("", text) or digits.replace("_", "") for _, text, digits in tokens)
            constants = dict.fromkeys(text for text in texts if 0 < len(text) <= _LONGEST)
            for name in {name for name, _, _ in tokens if name}:
                found[name] |= constants
    return {name: [*found[name]][:_MOST_FOR_A_NAME] for name in sorted(found)}
