"""Decides which values of attributes are C#, and writes the code for them."""

import re
from typing import Final, NamedTuple

from purity._csharp.generators.drafts import Piece
from purity._csharp.generators.razor.dialects import COMPONENTS
from purity._csharp.generators.razor.document import Document
from purity._csharp.generators.razor.tokens import is_expression

_TEXT_DIRECTIVE: Final = re.compile(r"@formname|@bind[^:]*:(?:event|format)")
_ASSIGNING_DIRECTIVE: Final = re.compile(r"@ref|@bind(?:-[^:]+)?")
_TAG_HELPER: Final = re.compile(r"[-:]")
_ACTS: Final = re.compile(r"[(=]|\+\+|--")
_SCRIPT_ATTRIBUTE: Final = re.compile(r"on[a-z]+$|href$|style$|transform$|data-|x-|v-|ng-|:")


_EVENT_ARGUMENTS: Final = {
    "ChangeEventArgs": "change|input",
    "Web.DragEventArgs": r"drag\w*|drop",
    "Web.FocusEventArgs": r"focus\w*|blur",
    "Web.KeyboardEventArgs": r"key\w+",
    "Web.WheelEventArgs": "(?:mouse)?wheel",
    "Web.MouseEventArgs": r"(?:dbl)?click|contextmenu|mouse\w+",
    "Web.PointerEventArgs": r"pointer\w+",
    "Web.TouchEventArgs": r"touch\w+",
}


class Attribute(NamedTuple):
    tag: str
    name: str
    offset: int
    whole: list[Piece]
    """The value as C#, without each `@` that starts an expression."""
    expressions: list[list[Piece]]
    """The expressions that the value marks with `@`."""

    @property
    def code(self) -> str:
        return " ".join(piece.text for piece in self.whole)


def write_attribute(document: Document, attribute: Attribute) -> None:
    hand_over, offset = document.dialect.hand_over, attribute.offset
    line = document.lines.at(offset)
    is_code = _is_code(attribute, document.dialect.is_component)
    if is_code and (arguments := _event_arguments(attribute.name)):
        create = f"global::{COMPONENTS}.EventCallback.Factory.Create<{arguments}>(this,"
        document.call(f"{hand_over}{create}", [*attribute.whole, Piece(")", line)], offset)
        return
    for value in [attribute.whole] if is_code else attribute.expressions:
        document.call(hand_over, value, offset)
    if is_code and _ASSIGNING_DIRECTIVE.fullmatch(attribute.name):
        assignment = [*attribute.whole, Piece("= __value", line)]
        document.call(f"{hand_over}__value =>", assignment, offset)


def _event_arguments(name: str) -> str | None:
    """The type that the handler of a common event is given."""
    if name in ("@onsubmit", "@onscroll", "@onreset"):
        return "global::System.EventArgs"
    found = (
        type_
        for type_, events in _EVENT_ARGUMENTS.items()
        if re.fullmatch(f"@on(?:{events})", name)
    )
    return next((f"global::{COMPONENTS}.{type_}" for type_ in found), None)


def _is_code(attribute: Attribute, is_component: bool) -> bool:
    """A parameter's value is C# unless its type is `string`, so what reads as C# counts as that."""
    tag, name, _, whole, expressions = attribute
    if not whole or [whole] == expressions:
        return bool(whole)
    if name.startswith("@"):
        return not _TEXT_DIRECTIVE.fullmatch(name)
    if is_component:
        may_be_code = tag[0].isupper() or "." in tag
    else:  # Any element may have a tag helper.
        acts = _ACTS.search(attribute.code) and not _SCRIPT_ATTRIBUTE.match(name)
        may_be_code = bool(acts or _TAG_HELPER.search(tag))
    return may_be_code and is_expression(attribute.code)
