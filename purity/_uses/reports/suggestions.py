"""Writes suggested declarations as TOML that can go into `purity.toml` as it is."""

import json
from collections.abc import Sequence

from purity._analysis.verdicts.definitions import allowed_effects
from purity._base.vocabulary import Definition
from purity._scan.forest.suggesting import Suggestion
from purity._uses.reports.text import Line, Span, Tone, counted, faint, line, strong

_WIDEST_COLUMN = 60
_HARMLESS = allowed_effects(Definition.SIDE_EFFECT_FREE)
_SURE_OF_PURITY = 0.9
"""A less sure line that could make methods pure is commented out, lest it be pasted unread."""


def as_declarations(suggestions: Sequence[Suggestion], most: int) -> list[Line]:
    if not suggestions:
        return [line(faint("# No verdict waits on a member that could be declared."))]
    shown = suggestions[:most]
    entries = [*map(_entry, shown)]
    width = min(_WIDEST_COLUMN, max(map(len, entries)))
    others = len(suggestions) - len(shown)
    return [
        line(faint("# These are guesses. Check each before it goes into purity.toml, where it is")),
        line(faint("# taken as fact: a wrong [] makes impure methods pure.")),
        line(strong("[declare]")),
        *(
            line(
                Span(f"{entry:<{width}}", Tone.PLAIN if one.guess else Tone.FAINT),
                faint(_remark(one)),
            )
            for entry, one in zip(entries, shown, strict=True)
        ),
        *([line(faint(f"# {others:,} more; --top shows them."))] if others else []),
    ]


def _entry(suggestion: Suggestion) -> str:
    # JSON's strings and arrays are TOML's too.
    name = json.dumps(suggestion.name, ensure_ascii=False)
    if (guess := suggestion.guess) is None:
        return f"# {name} ="
    entry = f"{name} = {json.dumps(guess.effects)}"
    is_rash = _HARMLESS.issuperset(guess.effects) and guess.confidence < _SURE_OF_PURITY
    return f"# {entry}" if is_rash else entry


def _remark(suggestion: Suggestion) -> str:
    guess = suggestion.guess
    sure = f"{min(guess.confidence, 0.99):.0%} sure" if guess else f"no guess ({suggestion.cause})"
    blocked = counted(suggestion.blocks, "method")
    return f"  # {sure}; blocks {blocked}, {suggestion.blocks_alone:,} by itself"
