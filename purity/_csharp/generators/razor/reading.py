"""Reads Razor's two languages, each of which can hold the other.

Each function takes an offset, writes the C# for what starts there, and returns the offset after it.
"""

import re
from typing import Final, NamedTuple

from purity._csharp.generators.drafts import Piece
from purity._csharp.generators.razor.attributes import Attribute, write_attribute
from purity._csharp.generators.razor.dialects import Dialect
from purity._csharp.generators.razor.document import Directive, Document, Flaw
from purity._csharp.generators.razor.tokens import TRIVIA, end_of, token_at

_VOID_ELEMENTS: Final = re.compile(
    "area|base|br|col|command|embed|hr|img|input|keygen|link|meta|param|source|track|wbr"
)
_TAG: Final = r"<(?P<slash>/?)!?(?P<tag>[^\W\d][^\s<>/@\"'=]*)"
_IN_MARKUP: Final = re.compile(rf"@|<!--|<!\[CDATA\[|{_TAG}|[{{}}]")
_MARKUP_START: Final = re.compile(r"<(?:[^\W\d]|[!/?@])")
_IN_LINE: Final = re.compile(r"@|(?P<end>[\r\n])")
_TEXT_ENDS: Final = {
    "<!--": re.compile(r"@|(?P<end>-->)"),
    "<![CDATA[": re.compile(r"@|(?P<end>\]\]>)"),
    "script": re.compile(r"@|(?P<end>(?=</script\b))", re.IGNORECASE),
}
_IN_TAG: Final = re.compile(
    r"""\s*(?: (?P<end>/?>|(?=<)|\Z) | (?P<name>@?[^\s<>/@"'=*(]+) (?P<equals>\s*=\s*)? | \S )""",
    re.VERBOSE,
)
_IN_VALUE: Final = {
    '"': re.compile(r'@|(?P<end>")'),
    "'": re.compile(r"@|(?P<end>')"),
    "": re.compile(r"@|(?P<end>(?=\s|/?>))"),
}
_IN_CODE_VALUE: Final = re.compile(r'@(?!")|\(|(?P<end>")')
_EMAIL: Final = re.compile(r"(?<=[^\W_])@[^\W_]")
_WORD: Final = re.compile(r"[^\W\d]\w*")
_REST_OF_LINE: Final = re.compile(r"(?:[ \t]+((?:(?!@\*)[^\r\n])*)|(?=[\r\n]|\Z))")
_INDENT: Final = re.compile(r"[ \t]*(?:@\*.{0,200}?\*@[ \t]*)?")
_GAP: Final = rf"(?:{TRIVIA} | @\*[\s\S]*?\*@)*+"
_BRACE: Final = re.compile(rf"{_GAP} \{{", re.VERBOSE)
_SECTION: Final = re.compile(r"section\s+\w+\s*\{")
_HELPER: Final = re.compile(r"helper\s+(?=\w+\s*\()")
_STATEMENT: Final = re.compile(
    rf"""(?:await\s+)? (?:if|for|foreach|while|switch|lock|using) {_GAP} \(
       | (?:do|try) {_GAP} \{{""",
    re.VERBOSE,
)
_SEQUELS: Final = {
    keyword: re.compile(rf"{_GAP} (?=(?:{sequel}) {_GAP} (?:[({{]|if\b))", re.VERBOSE)
    for keyword, sequel in (("if", "else"), ("try", "catch|finally"), ("do", "while"))
}
_AWAIT: Final = re.compile(r"await[ \t]+(?=[\w(])")
_LINK: Final = re.compile(r"[?!]?\.[^\W\d]\w*|(?P<bracket>[?!]?(?=\[)|!?(?=\())")
# At the start of a statement these are names, as in `new { @class = "wide" }`.
_ESCAPED_NAME: Final = re.compile(r"@\w+\s*(?:=(?![=>])|,)")
_UNCLOSED: Final = "the element has no end tag"
_MOST_RETRIES: Final = 10
"""Each reads the rest of the file again."""
_CLOSERS: Final = {"(": ")", "[": "]", "{": "}"}


def read(text: str, dialect: Dialect) -> Document:
    document = Document(text, dialect)
    _markup(document, 0, until=None)
    return document


# Markup


class _Open(NamedTuple):
    tag: str
    is_scope: bool


def _markup(document: Document, position: int, until: str | None) -> int | None:
    """`until` is `}` for a section, `>` for one element, or `None`. Gives `None` without one."""
    text, elements, braces, end = document.text, list[_Open](), 0, None
    while end is None and (found := _IN_MARKUP.search(text, position)):
        position = found.end()
        if found[0] == "@":
            position = _transition(document, found.start())
            continue
        if found[0] in "{}":
            braces += 1 if found[0] == "{" else -1
            end = position if until == "}" and braces < 0 else None
            continue
        if found[0] in _TEXT_ENDS:
            position = _text(document, position, _TEXT_ENDS[found[0]])
        elif found["slash"]:
            position = _tag(document, found)[0]
            _close(document, elements, found["tag"].lower(), position)
        else:
            position = _open(document, elements, found)
        end = position if until == ">" and not elements else None
    if elements:
        _close(document, elements, elements[0].tag, position, is_all=True)
    return end


def _open(document: Document, elements: list[_Open], start: re.Match[str]) -> int:
    position, is_empty, context = _tag(document, start)
    tag = start["tag"]
    is_component = document.dialect.is_component and tag[0].isupper()
    if is_empty or (_VOID_ELEMENTS.fullmatch(tag.lower()) and not is_component):
        return position
    # A component's content is a lambda, so its variables are its own.
    elements.append(_Open(tag.lower(), is_component))
    if is_component:
        document.write(f"{{ dynamic {context} = __builder;" if context else "{", start.start())
    return _text(document, position, _TEXT_ENDS["script"]) if tag == "script" else position


def _close(
    document: Document, elements: list[_Open], tag: str, offset: int, *, is_all: bool = False
) -> None:
    """Elements within it that were left open, as HTML allows, end too."""
    is_open = any(element.tag == tag for element in reversed(elements))
    while is_open and elements:
        closed = elements.pop()
        if closed.is_scope:
            document.write("}", offset)
        is_open = is_all or closed.tag != tag


def _tag(document: Document, start: re.Match[str]) -> tuple[int, bool, str | None]:
    """Also gives whether it closes itself, and the name that it gives its content's parameter."""
    text, position, context = document.text, start.end(), None
    while (found := _IN_TAG.match(text, position)) and found["end"] is None:
        position, name = found.end(), found["name"] or ""
        sign = found.start("name") if name else position - 1
        if text[sign] == "@" and not (name and document.dialect.is_component):
            position = _transition(document, sign)
        elif found["equals"]:
            position, attribute = _attribute(document, start["tag"], name, position)
            if name == "Context" and _WORD.fullmatch(attribute.code):
                context = attribute.code
            else:
                write_attribute(document, attribute)
    assert found
    return found.end(), found["end"] == "/>", context


def _attribute(document: Document, tag: str, name: str, start: int) -> tuple[int, Attribute]:
    text = document.text
    quote = text[start] if text.startswith(("'", '"'), start) else ""
    # A directive's value is code, in which a string may stand between brackets.
    landmarks = _IN_CODE_VALUE if quote == '"' and name.startswith("@") else _IN_VALUE[quote]
    position, expressions = start + len(quote), list[list[Piece]]()
    with document.aside() as whole:
        while (found := landmarks.search(text, position)) and found["end"] is None:
            document.copy(position, found.start())
            with document.aside() as part:
                is_rendered, position = _in_value(document, found.start())
            whole += part
            expressions += [part] if is_rendered else []
            if is_rendered is None:
                whole.clear()
                expressions.append(
                    [Piece("() => {", part[0].line), *part, Piece("}", part[0].line)]
                )
        document.copy(position, found.start() if found else position)
    if not found:
        document.flaws.append(Flaw(start, "the attribute's value has no end"))
    return found.end() if found else position, Attribute(tag, name, start, whole, expressions)


def _in_value(document: Document, start: int) -> tuple[bool | None, int]:
    """Also gives whether that was an expression, or `None` for statements."""
    text = document.text
    if text[start] == "(":
        return False, _code(document, start)
    if text.startswith("@{", start) or _STATEMENT.match(text, start + 1):
        return None, _transition(document, start)
    if _EMAIL.match(text, start) or not (
        text.startswith("@(", start) or _WORD.match(text, start + 1)
    ):
        return False, _transition(document, start)
    return True, _expression(document, start + 1)


def _text(document: Document, position: int, landmarks: re.Pattern[str]) -> int:
    """Text in which `<` means nothing."""
    while found := landmarks.search(document.text, position):
        if found["end"] is not None:
            return found.end()
        position = _transition(document, found.start())
    return len(document.text)


def _element(document: Document, start: int) -> int:
    """Markup within code. If it has no end, the code resumes on the next line."""
    document.write(document.dialect.literal, start)
    if start not in document.unclosed:
        mark = document.mark()
        if (end := _markup(document, start, until=">")) is not None:
            return end
        if len(document.unclosed) >= _MOST_RETRIES:
            document.flaws.append(Flaw(start, _UNCLOSED))
            return len(document.text)
        document.rewind(mark)
        document.unclosed.add(start)
    document.flaws.append(Flaw(start, _UNCLOSED))
    return _text(document, start, _IN_LINE)


# From markup to code


def _transition(document: Document, sign: int) -> int:
    """Whatever an `@` in markup starts."""
    text, start = document.text, sign + 1
    if text.startswith("@", start) or _EMAIL.match(text, sign):
        return start + 1
    if text.startswith("*", start):
        return _comment(document, sign)
    if text.startswith("{", start):
        return _code(document, start, keeps_brackets=False)
    if _STATEMENT.match(text, start):
        return _statement(document, start)
    word = _WORD.match(text, start)
    if word and (end := _directive(document, word)) is not None:
        return end
    if not word and not text.startswith("(", start):
        return start
    with document.aside() as value:
        end = _expression(document, start)
    document.call(document.dialect.render, value, start)
    return end


def _comment(document: Document, start: int) -> int:
    end = document.text.find("*@", start + 2)
    if end < 0:
        document.flaws.append(Flaw(start, "the comment has no end"))
    return start + 2 if end < 0 else end + 2


def _directive(document: Document, word: re.Match[str]) -> int | None:
    text, dialect, start = document.text, document.dialect, word.start()
    if word[0] in dialect.member_blocks and (brace := _BRACE.match(text, word.end())):
        with document.aside() as members:
            end = _code(document, brace.end() - 1, keeps_brackets=False)
        document.members.extend(members)
        return end
    if not dialect.is_component and (section := _SECTION.match(text, start)):
        document.write('DefineSection("", async () => {', start)
        closed = _markup(document, section.end(), until="}")
        if closed is None:
            document.flaws.append(Flaw(start, "the section has no closing }"))
        document.write("});", start)
        return closed or len(text)
    if not dialect.is_component and (helper := _HELPER.match(text, start)):
        with document.aside() as members:
            document.write("public dynamic", start)
            end = _statement(document, helper.end())
        document.members.extend(members)
        return end
    line = document.lines.at(start)
    is_first = end_of(_INDENT, text, document.lines.start(line)) == start - 1
    is_directive = word[0] in dialect.directives and (is_first or word[0] == "using")
    if not (is_directive and (rest := _REST_OF_LINE.match(text, word.end()))):
        return None
    value = rest[1] or ""
    if word[0] in ("using", "inject") and ";" in value:  # More may follow on the line.
        value = value[: value.index(";") + 1]
    document.directives.append(Directive(word[0], value.strip().rstrip("; "), line))
    return rest.start(1) + len(value) if value else rest.end()


def _expression(document: Document, start: int) -> int:
    """`(a + b)`, or a chain such as `await a.B(c)[d]`."""
    text = document.text
    if text[start] == "(":
        return _code(document, start)
    position = end_of(_WORD, text, end_of(_AWAIT, text, start))
    while link := _LINK.match(text, position):
        position = link.end()
        if link["bracket"] is not None:
            document.copy(start, position)
            start = position = _code(document, position)
    document.copy(start, position)
    return position


def _statement(document: Document, start: int) -> int:
    """One such as `if`, with the clauses that belong to it."""
    text = document.text
    keyword = text[start : end_of(_WORD, text, start)]
    position = _clause(document, start)
    while keyword in _SEQUELS and (sequel := _SEQUELS[keyword].match(text, position)):
        position = _clause(document, sequel.end())
        keyword = "" if keyword == "do" else keyword
    return position


def _clause(document: Document, start: int) -> int:
    """Up to the end of its block, or to a `;`."""
    text, position = document.text, start
    while position < len(text):
        character = text[position]
        if character in _CLOSERS or text.startswith("@*", position):
            document.copy(start, position)
            read_on = _comment if character == "@" else _code
            start = position = read_on(document, position)
        else:
            position = token_at(text, position)[0]
        if character in "{;":
            break
    document.copy(start, position)
    return position


# Code


def _code(document: Document, opener: int, *, keeps_brackets: bool = True) -> int:
    """From a bracket to its partner."""
    text = document.text
    start, position = opener + (not keeps_brackets), opener + 1
    closers, is_between, is_label = [_CLOSERS[text[opener]]], text[opener] == "{", False
    while closers and position < len(text):
        character = text[position]
        with_markup = character in "<@" and _leaves_code(text, position, is_between)
        if with_markup:
            document.copy(start, position)
            start = position = _within_code(document, position, is_between)
            continue
        end, is_trivia = token_at(text, position)
        if character in _CLOSERS:
            closers.append(_CLOSERS[character])
        elif character == closers[-1]:
            closers.pop()
        elif character == "}" and "}" in closers:  # A bracket within the block was left open.
            del closers[len(closers) - closers[::-1].index("}") - 1 :]
        if not is_trivia:
            is_label = text[position:end] in ("case", "default") if is_between else is_label
            ends_statement = character in "{};" or (character == ":" and is_label)
            is_between = ends_statement and closers[-1:] == ["}"]
        position = end
    document.copy(start, position - (not closers and not keeps_brackets))
    if closers:
        document.flaws.append(Flaw(opener, f"the {text[opener]} has no closing {closers[0]}"))
        document.write("".join(reversed(closers[not keeps_brackets :])), position)
    return position


def _leaves_code(text: str, position: int, is_between: bool) -> bool:
    """`is_between` says whether a statement could start here."""
    if text[position] == "<":
        return is_between and _MARKUP_START.match(text, position) is not None
    if text.startswith(("*", "<", ":", "(", "{", "@"), position + 1):
        return True
    is_word = _WORD.match(text, position + 1) is not None
    return is_between and is_word and not _ESCAPED_NAME.match(text, position)


def _within_code(document: Document, start: int, is_between: bool) -> int:
    text = document.text
    if text[start] == "<":
        return _element(document, start)
    match text[start + 1]:
        case "*":
            return _comment(document, start)
        case ":":
            document.write(document.dialect.literal, start)
            return _text(document, start + 2, _IN_LINE)
        case "<" if is_between:
            return _element(document, start + 1)
        case "<":
            opening, closing = document.dialect.template
            document.write(opening, start)
            end = _element(document, start + 1)
            document.write(closing, end - 1)
            return end
        case "@":
            end = end_of(_WORD, text, start + 2)
            document.copy(start + 1, end)
            return end
    return _transition(document, start) if is_between else start + 1
