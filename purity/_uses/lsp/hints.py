"""The few words that stand beside each method."""

from collections import Counter
from collections.abc import Sequence

from lsprotocol.types import InlayHint, Range

from purity._base.vocabulary import Basis, Verdict
from purity._scan.records import Method, Report
from purity._uses.lsp.answers import Member
from purity._uses.lsp.text import Text
from purity._uses.reports.data import confidence_text
from purity._uses.reports.table import reasons
from purity._uses.reports.text import printable


def hints_in(
    shown: Range, text: Text, members: Sequence[Member], report: Report
) -> list[InlayHint]:
    """A hint ends its member's line or, where several share one, follows the name."""
    sharing = Counter(member.span.line for member in members)
    hints = []
    for record, span, _, is_kept in members:
        offset = text.lines.end(span.line) if sharing[span.line] == 1 else text.offsets(span)[1]
        position = text.position(offset)
        if shown.start.line <= position.line <= shown.end.line:
            label = ("was " if is_kept else "") + _label(record, report)
            hints.append(InlayHint(position, printable(label), padding_left=True))
    return hints


def _label(record: Method, report: Report) -> str:
    if record.basis is Basis.PREDICTED:
        return f"{record.verdict}? (predicted, {confidence_text(record)})"
    forbidden = report.forbidden_for(record)
    why = [] if record.verdict is Verdict.PURE else reasons(record, report)
    words = ", ".join((*why, *(kind for kind in record.kinds if kind not in forbidden)))
    basis = "" if record.basis is Basis.STATIC else f" ({record.basis})"
    return f"{record.verdict}{basis}: {words}" if words else f"{record.verdict}{basis}"
