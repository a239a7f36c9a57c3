"""Random edits of a file that compiles. Each gives the files of a new program, by name."""

import re

from purity._csharp.syntax import grammar, scanner

_WHOLE_TOKENS = re.compile(r"string|character_literal")
_GAPS = (" ", "\n", "\r\n", "\t", "\n\n    ", ' /* } " */ ', " // { '\n", "\n#region r\n")
_CONTAINERS = ("class_declaration", "struct_declaration", "interface_declaration")


def _tree(text):
    code, _ = scanner.skeleton(text, frozenset())
    return grammar.read(code)


def _nodes(root, is_whole=lambda node: False):
    pending = [root]
    while pending:
        node = pending.pop()
        yield node
        pending += () if is_whole(node) else reversed(node.children)


def _of_kind(root, *kinds):
    return [node for node in _nodes(root) if node.type in kinds]


def _spelling(text, node):
    return text[node.start_byte : node.end_byte]


def _replaced(text, replacements):
    for node, new in sorted(replacements, key=lambda each: -each[0].start_byte):
        text = text[: node.start_byte] + new + text[node.end_byte :]
    return text


def reformat(text, random):
    """Changes every gap between tokens, and opens new ones around punctuation."""

    def is_token(node):
        return not node.child_count or _WHOLE_TOKENS.search(node.type)

    gaps = random.choice([_GAPS, _GAPS[:1], _GAPS[1:2]])
    parts, end = [], 0
    for node in filter(is_token, _nodes(_tree(text), is_token)):
        token = _spelling(text, node)
        if node.start_byte > end or (
            token in ("(", ")", "{", "}", ";", ",") and random.random() < 0.3
        ):
            parts.append(random.choice(gaps))
        parts.append(token)
        end = node.end_byte
    return {"a.cs": "".join(parts)}


def rename_locals(text, random):
    """Gives locals the names of other code's fields, methods and types, which they then hide."""
    root = _tree(text)
    declarators = _of_kind(root, "variable_declarator", "parameter", "tuple_element")
    names = {_spelling(text, each) for each in _of_kind(root, "identifier")} - {"var", "_"}
    names = {name for name in names if name[0].isupper() or name[0] == "_"}
    outer = {
        _spelling(text, name)
        for each in declarators
        if (name := each.child_by_field_name("name"))
        and each.parent.parent.type != "local_declaration_statement"
    }
    replacements = []
    for method in _of_kind(root, "method_declaration"):
        uses = _of_kind(method, "identifier")
        free = sorted(names - {_spelling(text, each) for each in uses})
        own = {_spelling(text, each.child(0)) for each in _of_kind(method, "variable_declarator")}
        own = sorted(name for name in own - outer if name.islower())
        renamed = dict(zip(own, random.sample(free, len(own)), strict=True))
        replacements += [
            (e, renamed[_spelling(text, e)]) for e in uses if _spelling(text, e) in renamed
        ]
    return {"a.cs": _replaced(text, replacements)}


def reorder_members(text, random):
    def rewritten(node):
        if node.type in _CONTAINERS and (body := node.child_by_field_name("body")):
            members = [rewritten(each) for each in body.named_children]
            random.shuffle(members)
            return text[node.start_byte : body.start_byte] + "{\n" + "\n".join(members) + "\n}"
        return _spelling(text, node)

    return {"a.cs": _replaced(text, [(each, rewritten(each)) for each in _outer_types(text)])}


def reorder_files(text, random):
    """Deals the types out among several files."""
    types = _outer_types(text)
    homes = [random.choice("abcd") for _ in types]
    return {
        f"{file}.cs": _replaced(
            text, [(t, "") for t, home in zip(types, homes, strict=True) if home != file]
        )
        for file in "abcd"
    }


def scatter_types(text):
    """Gives each type a file of its own."""
    types = _outer_types(text)
    return {
        f"{number}.cs": _replaced(text, [(other, "") for other in types if other is not own])
        for number, own in enumerate(types)
    }


def _outer_types(text):
    kinds = (*_CONTAINERS, "record_declaration", "enum_declaration", "delegate_declaration")
    nodes = _nodes(_tree(text), lambda node: node.type in kinds)
    return [node for node in nodes if node.type in kinds]


def truncate_method(text, random):
    """Cuts off the end of one method's body, as if it were still being typed."""
    members = _of_kind(_tree(text), "method_declaration", "constructor_declaration")
    body = random.choice([body for each in members if (body := each.child_by_field_name("body"))])
    cut = random.randrange(body.start_byte + 1, body.end_byte)
    return {"a.cs": text[:cut] + text[body.parent.end_byte :]}
