"""Converts types and their members."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from purity._base.spans import PackedSpan
from purity._csharp.syntax import tree
from purity._csharp.syntax.conversion import bodies, signatures, statements, types
from purity._csharp.syntax.conversion.signatures import Parts
from purity._csharp.syntax.conversion.source import MisreadError, Source, find, last, part
from purity._csharp.syntax.declarations import (
    Accessor,
    EnumMember,
    ExtensionBlock,
    Extent,
    FieldDeclaration,
    Member,
    MethodDeclaration,
    PropertyDeclaration,
    TypeDeclaration,
)


class _Header(NamedTuple):
    """The fields that every declaration starts with."""

    span: PackedSpan
    name: str
    extent: Extent
    modifiers: tuple[str, ...]
    attributes: tuple[tree.Attribute, ...]


def convert(source: Source, node: Node) -> Iterator[Member]:
    kind = node.type
    if kind in ("field_declaration", "event_field_declaration"):
        yield from _fields(source, node, Parts(node))
    elif converter := _CONVERTERS.get(kind):
        yield converter(source, node, Parts(node))
    else:
        raise MisreadError(f"unexpected {kind.replace('_', ' ')}")


def _header(source: Source, node: Node, parts: Parts, anchor: Node, name: str = "") -> _Header:
    """`anchor` gives the declaration its position, and its name unless that is passed."""
    return _Header(
        source.span(anchor),
        name or source.name(anchor),
        source.extent(node, anchor),
        signatures.modifiers(source, parts),
        signatures.attributes(source, parts.all("attribute_list")),
    )


def _members(source: Source, braces: Node | None) -> tuple[Member, ...]:
    nodes = braces.named_children if braces else []
    return tuple([member for node in nodes for member in convert(source, node)])


def _explicit_interface(source: Source, parts: Parts) -> tree.Expression | None:
    specifier = parts.first("explicit_interface_specifier")
    return types.convert(source, specifier.child(0)) if specifier else None


# Types


def _type(source: Source, node: Node, parts: Parts) -> TypeDeclaration:
    header = _header(source, node, parts, part(node, "name"))
    if parts.first("ref"):
        header = header._replace(modifiers=(*header.modifiers, "ref"))
    keywords = ("struct", "interface", "enum", "delegate")
    kind = next((keyword for keyword in keywords if parts.first(keyword)), "class")
    parameter_list = parts.first("parameter_list")
    bases, base_call = _bases(source, parts.first("base_list"))
    return TypeDeclaration(
        *header,
        kind=kind,
        type_parameters=signatures.type_parameters(source, parts),
        bases=bases,
        members=_members(source, node.child_by_field_name("body")),
        is_record=node.type == "record_declaration",
        parameters=signatures.parameters(source, parameter_list) if parameter_list else None,
        base_call=base_call,
        returns=types.optional(source, node.child_by_field_name("type")),
    )


def _bases(
    source: Source, node: Node | None
) -> tuple[tuple[tree.Expression, ...], tree.Body | None]:
    bases, call = [], None
    for entry in node.named_children if node else []:
        for each in entry.children if entry.type == "primary_constructor_base_type" else [entry]:
            if each.type == "argument_list":
                call = bodies.chained_call(source, tree.Base(source.span(each)), each)
            else:
                bases.append(types.convert(source, each))
    return tuple(bases), call


def _enum_member(source: Source, node: Node, parts: Parts) -> EnumMember:
    value = bodies.convert(source, node.child_by_field_name("value"))
    return EnumMember(*_header(source, node, parts, part(node, "name")), value)


def _extension(source: Source, node: Node, parts: Parts) -> ExtensionBlock:
    receiver = parts.all("receiver_parameter")[0]
    is_named = receiver.child_by_field_name("name") is not None
    return ExtensionBlock(
        *_header(source, node, parts, parts.all("extension")[0])._replace(name=""),
        signatures.type_parameters(source, parts),
        signatures.parameter(source, receiver.children, is_named),
        _members(source, parts.first("extension_body")),
    )


# Methods


def _method(source: Source, node: Node, parts: Parts) -> MethodDeclaration:
    kind = node.type.partition("_")[0]
    if kind in ("operator", "conversion"):
        token = parts.first("implicit") or parts.first("explicit") or part(node, "operator")
        header = _header(source, node, parts, parts.all("operator")[0], token.type)
        if parts.first("checked"):
            header = header._replace(modifiers=(*header.modifiers, "checked"))
    else:
        header = _header(source, node, parts, part(node, "name"))
    returns = node.child_by_field_name("returns") or node.child_by_field_name("type")
    return MethodDeclaration(
        *header,
        kind=kind,
        returns=types.optional(source, returns),
        type_parameters=signatures.type_parameters(source, parts),
        parameters=signatures.parameters(source, part(node, "parameters")),
        body=bodies.convert(source, node.child_by_field_name("body")),
        explicit_interface=_explicit_interface(source, parts),
        initializer=_constructor_initializer(source, parts.first("constructor_initializer")),
    )


def _constructor_initializer(source: Source, node: Node | None) -> tree.Body | None:
    if node is None:
        return None
    span = source.span(node.child(1))
    callee = tree.Base(span) if find(node, "base") else tree.This(span)
    return bodies.chained_call(source, callee, last(node))


# Properties and fields


def _property(source: Source, node: Node, parts: Parts) -> PropertyDeclaration:
    kind = node.type.partition("_")[0]
    is_indexer = kind == "indexer"
    header = _header(
        source, node, parts, parts.all("this")[0] if is_indexer else part(node, "name")
    )
    initializer = None
    if arrow := parts.first("arrow_expression_clause"):
        accessors = [
            _accessor(source, header._replace(name="get", modifiers=(), attributes=()), arrow)
        ]
    else:
        listed = parts.first("accessor_list")
        accessors = [
            _accessor(
                source,
                _header(source, each, Parts(each), part(each, "name")),
                each.child_by_field_name("body"),
            )
            for each in (listed.named_children if listed else [])
        ]
        initializer = bodies.convert(source, node.child_by_field_name("value"))
    return PropertyDeclaration(
        *header,
        kind=kind,
        type=types.convert(source, part(node, "type")),
        parameters=signatures.parameters(source, part(node, "parameters")) if is_indexer else (),
        accessors=tuple(accessors),
        explicit_interface=_explicit_interface(source, parts),
        initializer=initializer,
    )


def _accessor(source: Source, header: _Header, code: Node | None) -> Accessor:
    body = bodies.convert(source, code)
    uses_field = (
        isinstance(body, bytes)
        and b"field" in body
        and any(node == tree.Name(node.span, "field") for node in tree.walk(tree.decode(body)))
    )
    return Accessor(*header, body, uses_field)


def _fields(source: Source, node: Node, parts: Parts) -> Iterator[FieldDeclaration]:
    declared, *declarators = parts.all("variable_declaration")[0].named_children
    field_type = types.convert(source, declared)
    for declarator in declarators:
        yield FieldDeclaration(
            *_header(source, node, parts, declarator.child(0)),
            type=field_type,
            initializer=bodies.convert(source, statements.initial_value(declarator)),
            is_event=node.type == "event_field_declaration",
        )


_CONVERTERS: dict[str, Callable[[Source, Node, Parts], Member]] = {
    "class_declaration": _type,
    "struct_declaration": _type,
    "interface_declaration": _type,
    "record_declaration": _type,
    "enum_declaration": _type,
    "delegate_declaration": _type,
    "enum_member_declaration": _enum_member,
    "extension_declaration": _extension,
    "method_declaration": _method,
    "constructor_declaration": _method,
    "destructor_declaration": _method,
    "operator_declaration": _method,
    "conversion_operator_declaration": _method,
    "property_declaration": _property,
    "indexer_declaration": _property,
    "event_declaration": _property,
}
