"""How much the front end takes on. Code past a limit is unknown, and says which it passed.

Each lies well above anything in real code. Stages read them as `limits.NAME`, so that a test can
lower one.
"""

from typing import Final

LONGEST_FILE: Final = 20_000_000
"""In characters."""
MOST_UNREAD_DECLARATIONS: Final = 50_000
"""In a file that is too long. Merely listing each takes a third of a millisecond and 10 kB."""
SHORTEST_THINNED_FILE: Final = 250_000
"""In characters. From this length on, the repeated rows of literal tables are not parsed."""
MOST_CODE_AT_ONCE: Final = 3_000_000
"""In characters other than blanks. A file with more is parsed one declaration at a time, and a
declaration with more is not parsed: the grammar's tree takes a hundred times the memory."""
DEEPEST_CODE: Final = 20_000
"""Each term of `a + b + c` is one level."""
MOST_PROBLEMS: Final = 500
"""After this many errors, the text is taken not to be C#, and the rest of it is not read."""
DEEPEST_BROKEN_CONTAINER: Final = 100
"""How deep namespaces and types may nest, in a file with errors."""
MOST_CONDITION_GROUPS: Final = 500
"""The parentheses and negations in one `#if`."""

LARGEST_TYPE: Final = 2_000
"""In type arguments, nested ones included. Each `var y = (x, x);` doubles a type."""

MOST_TRIALS: Final = 50_000
"""How many bindings of one member's lambdas are tried.

Nested lambdas multiply them, over overloads that differ in their inputs.
"""
MOST_REBINDING: Final = 1_000_000
"""The syntax nodes in one member's lambdas, counted for each trial after a lambda's first."""
MOST_RIVALS: Final = 500
"""How many overloads may fit a call with none the best, since all pairs are then compared."""
MOST_CACHE_EFFORT: Final = 200_000
"""How many nodes and variables to visit in deciding whether one member fills a cache."""


class LimitError(Exception):
    """The member being bound is past a limit."""


class OversizeError(Exception):
    """A file is too large even to list. Going on without it could make other code seem pure."""
