"""Writes a XAML file's part of its class: the base, the named fields and `InitializeComponent`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Final

from purity._base.recipes import XamlRecipe
from purity._csharp.generators.drafts import Piece, parse_pieces
from purity._csharp.generators.xaml.elements import Element, XamlError, read_elements
from purity._csharp.generators.xaml.toolkits import Toolkit, toolkits
from purity._csharp.syntax.declarations import CompilationUnit, Problem

_CLR_NAMESPACE: Final = re.compile(r"(?:clr-namespace|using):([\w.]+)")
_HANDLER: Final = re.compile(r"\bvoid\s+@?(\w+)\s*\(")
_MAY_NAME_HANDLER: Final = re.compile(r"\s*(?:\{x:Bind\s+)?(\w+)\s*\}?\s*")
_ACCESS: Final = {"notpublic": "internal"} | {
    word: word for word in ("public", "internal", "protected", "private")
}


def parse_xaml(text: str, recipe: XamlRecipe, code_behind: Sequence[str]) -> CompilationUnit:
    try:
        elements = read_elements(text)
    except XamlError as error:
        return CompilationUnit(problems=(Problem(error.line, str(error)),))
    if "x:Class" not in elements[0].attributes:
        return CompilationUnit()
    pieces = _class(elements, toolkits(recipe.presentation), "\n".join(code_behind))
    return parse_pieces(list(pieces), text, frozenset())


def _class(
    elements: Sequence[Element], known: Mapping[str, Toolkit], code_behind: str
) -> Iterator[Piece]:
    root = elements[0]
    namespace, _, name = root.attributes["x:Class"].strip().rpartition(".")
    used = (known[uri] for uri in root.prefixes.values() if uri in known)
    toolkit = next(used, None)
    states_base = re.search(rf"\bclass\s+{re.escape(name)}\s*:\s*(?!\s|I[A-Z])", code_behind)
    base = "" if states_base else f": {_type_of(root, known)}"
    yield Piece(f"namespace {namespace};" if namespace else "", root.line)
    yield Piece(f"{_access(root, toolkit)} partial class {name} {base} {{", root.line)
    # With no toolkit to load it, the call is unresolved, and so unknown.
    steps = [Piece(f"{toolkit.load if toolkit else 'LoadComponent()'};", root.line)]
    made = set[str]()
    for element in elements:
        if element.tag == "x:Code":
            yield Piece("".join(element.text), element.line)
        if element.is_in_template or "." in element.tag:
            continue
        type_ = _type_of(element, known)
        value = "this" if element is root else f"new {type_}()"
        if field := _field_name(element, toolkit):
            stated = _ACCESS.get(element.attributes.get("x:FieldModifier", "").lower())
            access = stated or (toolkit.field_access if toolkit else "private")
            yield Piece(f"{access} {name if element is root else type_} @{field};", element.line)
            steps.append(Piece(f"this.@{field} = {value};", element.line))
        elif _CLR_NAMESPACE.match(element.namespace) and type_ not in made:
            made.add(type_)
            steps.append(Piece(f"_ = {value};", element.line))
    steps += _wiring(elements, set(_HANDLER.findall(code_behind)))
    yield Piece("public global::System.Delegate __Handlers;", root.line)
    yield Piece("public void InitializeComponent() {", root.line)
    yield from (*steps, Piece("} }", root.line))


def _wiring(elements: Sequence[Element], methods: set[str]) -> Iterator[Piece]:
    """Which attributes are events is not known, so any that names a `void` method is one.

    A public field holds the handler, since the toolkit calls it as an outsider could.
    """
    for element in elements:
        for value in element.attributes.values():
            if (found := _MAY_NAME_HANDLER.fullmatch(value)) and found[1] in methods:
                yield Piece(f"__Handlers = @{found[1]};", element.line)


def _access(root: Element, toolkit: Toolkit | None) -> str:
    """Only the Windows toolkits state it. Elsewhere the code-behind decides."""
    stated = _ACCESS.get(root.attributes.get("x:ClassModifier", "").lower())
    return stated or ("public" if toolkit and toolkit.root == "System.Windows" else "")


def _field_name(element: Element, toolkit: Toolkit | None) -> str | None:
    name = element.attributes.get("x:Name")
    if name is None and toolkit and toolkit.has_plain_names:
        name = element.attributes.get("Name")
    return name if name and name.isidentifier() else None


def _type_of(element: Element, known: Mapping[str, Toolkit]) -> str:
    name = _type_name(element.namespace, element.tag, known)
    written = element.attributes.get("x:TypeArguments", "")
    if not written:
        return name

    def argument(found: re.Match[str]) -> str:
        prefix, _, tag = found[0].rpartition(":")
        if prefix == "x":
            return f"global::System.{tag}"
        return _type_name(element.prefixes.get(prefix, ""), tag, known)

    arguments = re.sub(r"[\w:]+", argument, written).replace("(", "<").replace(")", ">")
    return f"{name}<{arguments}>"


def _type_name(namespace: str, tag: str, known: Mapping[str, Toolkit]) -> str:
    tag = re.sub(r"\W", "_", tag)
    if stated := _CLR_NAMESPACE.match(namespace):
        return f"global::{stated[1]}.{tag}"
    # Only a library's assembly says what its own XML namespace stands for.
    return known[namespace].type_name(tag) if namespace in known else f"global::Xaml.{tag}"
