"""The explanation of the method or the call under the pointer, in Markdown."""

import re
from collections.abc import Iterator, Sequence
from typing import Final

from lsprotocol.types import Hover, MarkupContent, MarkupKind, Position

from purity._analysis.verdicts.records import Explanation, Step
from purity._base.spans import Span
from purity._base.vocabulary import Basis, Blocker, Effect, Kind, with_kinds
from purity._scan.records import Method
from purity._uses.lsp.answers import Member
from purity._uses.lsp.calls import Word, call_at
from purity._uses.lsp.snapshot import Snapshot
from purity._uses.reports.data import confidence_text
from purity._uses.reports.explanation import grounds
from purity._uses.reports.names import short_name, signature, subject_name
from purity._uses.reports.text import printable
from purity._uses.reports.wording import ASSUMPTIONS, CAUSES, EFFECTS

_MOST_STEPS: Final = 12
_IDENTIFIER: Final = re.compile(r"\w+")
# All that can start markup within a line. `$(` is an icon in VS Code.
_MARKUP: Final = re.compile(r"[\\`*_\[\]<>&|~$]")
_KEPT: Final = "*This answer is from before the syntax error, in it or in what it calls.*"


def hover_at(
    position: Position, file: str, members: Sequence[Member], snapshot: Snapshot
) -> Hover | None:
    text = snapshot.text(file)
    offset = text.offset(position)
    for member in members:
        if not member.span.is_empty and text.touches(member.span, offset, offset):
            kept = [_KEPT] if member.is_kept else []
            parts = _explained(member.record, member.explanation, snapshot)
            return _hover([*kept, *parts], member.span, file, snapshot)
    line = text.lines.at(offset)
    words = _IDENTIFIER.finditer(text.body, text.lines.start(line), text.lines.end(line))
    if not (found := next((one for one in words if one.start() <= offset <= one.end()), None)):
        return None
    word = Word(found[0], file, text.lines.span(*found.span()))
    callees, deeds = call_at(word, snapshot)
    effects = with_kinds(
        [deed for deed in deeds if isinstance(deed, Effect)],
        [deed for deed in deeds if isinstance(deed, Kind)],
    )
    blocks = [
        *(f"**{effect}**: this call {EFFECTS[effect]}" for effect in effects),
        *(_unseen(deed) for deed in deeds if isinstance(deed, Blocker)),
        *(part for callee in callees for part in _explained(*callee, snapshot)),
    ]
    return _hover(blocks, word.span, file, snapshot) if blocks else None


def _hover(blocks: Sequence[str], span: Span, file: str, snapshot: Snapshot) -> Hover:
    contents = MarkupContent(MarkupKind.Markdown, "\n\n".join(blocks))
    return Hover(contents, snapshot.text(file).range(span))


def _explained(record: Method, explanation: Explanation, snapshot: Snapshot) -> Iterator[str]:
    basis = "" if record.basis is Basis.STATIC else f" ({record.basis})"
    if record.basis is Basis.PREDICTED:
        basis = f" (predicted, confidence {confidence_text(record)})"
    yield f"{_escaped(signature(record.id))} is **{record.verdict}**{basis}."
    if sentences := grounds(record, explanation.assumptions):
        yield _escaped(" ".join(sentences))
    forbidden = snapshot.scan.report.forbidden_for(record)
    for word, chain in explanation.chains:
        if word in forbidden:
            yield f"**{word}**: it {EFFECTS[word]}"
            yield _chain(chain, snapshot)
    for blocker, chain in explanation.blockers:
        yield _unseen(blocker)
        yield _chain(chain, snapshot)
    allowed = (
        _linked(word, chain[0] if chain else None, snapshot)
        for word, chain in explanation.chains
        if word not in forbidden
    )
    if words := ", ".join(allowed):
        yield f"Allowed: {words}."
    if explanation.assumptions:
        yield f"Assumed: {' '.join(ASSUMPTIONS[name] for name in explanation.assumptions)}"


def _unseen(blocker: Blocker) -> str:
    subject = _escaped(subject_name(blocker.subject))
    return f"**{blocker.cause}**: {subject} cannot be seen ({_escaped(CAUSES[blocker.cause])})"


def _chain(chain: Sequence[Step], snapshot: Snapshot) -> str:
    """The ends of a long one tell the most."""
    half, left_out = _MOST_STEPS // 2, len(chain) - _MOST_STEPS
    rows = [
        f"- {_linked(short_name(step.member), step, snapshot)} {_escaped(step.action)}"
        + (f", says the pack {_escaped(step.pack)}" if step.pack else "")
        for step in (chain if left_out < 2 else (*chain[:half], *chain[-half:]))
    ]
    if left_out >= 2:
        rows.insert(half, f"- and {left_out:,} more calls")
    return "\n".join(rows)


def _linked(label: str, step: Step | None, snapshot: Snapshot) -> str:
    if not (location := step and snapshot.location(step)):
        return _escaped(label)
    start = location.range.start
    uri = location.uri.replace("(", "%28").replace(")", "%29")
    return f"[{_escaped(label)}]({uri}#L{start.line + 1},{start.character + 1})"


def _escaped(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", printable(text))
