"""Points out the C# in Razor files, which is compiled with a project but is not analysed."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Final

from purity._base.errors import InputError, Notice
from purity._project.workspace.text import cause_of, read_source

MARKUP_SUFFIXES: Final = (".razor", ".cshtml")

# A comment and `@@` come first, so that what they hide is passed over. An `@` after a letter is
# part of an e-mail address. A lone expression such as `@Model.Name` can break no rule.
_TRANSITION: Final = re.compile(
    r"""
      @\*[\s\S]*?\*@ | @@
    | (?<!\w)@ (?P<code>
          \{ | (?:code|functions|do|try)\s*\{ | helper\s
        | (?:if|for|foreach|while|switch|using|lock|await\s+(?:foreach|using))\s*\(
        | [\w(].{0,400}?=>
      )
    """,
    re.VERBOSE,
)


def unread_markup(files: Iterable[str]) -> Iterator[Notice]:
    """A notice for each of these Razor files that has members, statements or lambdas."""
    for file in files:
        try:
            text = read_source(Path(file))
        except InputError as error:
            yield Notice(file, cause_of(error, file), unread=True)
            continue
        if first := next((found for found in _TRANSITION.finditer(text) if found["code"]), None):
            number = text.count("\n", 0, first.start()) + 1
            yield Notice(file, f"line {number}: C# in a Razor file is not read", unread=True)
