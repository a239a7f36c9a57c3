"""What the code of other files can tell about a file: its declarations, each filed under words.

Code comes upon a declaration only by one of its words, or by reading the whole of its type. It then
learns the declaration's shape, and goes on to the words that the declaration mentions. A stage that
comes to read anything more of another file must add it here.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, reduce
from itertools import accumulate, starmap
from typing import Final, NamedTuple, TypeAlias

from msgspec import Struct, msgpack
from msgspec.structs import replace

from purity._csharp.syntax import tree
from purity._csharp.syntax.declarations import (
    CompilationUnit,
    Declaration,
    EnumMember,
    ExtensionBlock,
    Extent,
    FieldDeclaration,
    MethodDeclaration,
    NamespaceDeclaration,
    PropertyDeclaration,
    TypeDeclaration,
)
from purity._csharp.syntax.words import (
    NEW,
    RECORD_WORDS,
    UNSPELLED,
    member_word,
    outer_words,
    word_for,
    words_in,
)

OUTSIDE: Final = ""
"""Stands for the owner of outermost types, of namespaces and of extension members."""

Place: TypeAlias = tuple[str, str]
"""The path of an owner, and a word."""

_NO_WORDS: Final = frozenset[str]()


class Mentions(NamedTuple):
    """The words that code goes on to."""

    types: frozenset[str] = _NO_WORDS
    """Those that can only mean types and namespaces."""
    names: frozenset[str] = _NO_WORDS
    """Those in code, which may also mean members."""
    whole: frozenset[str] = _NO_WORDS
    """Those of types of which any member may be read, as a base class's are."""
    serialised: frozenset[str] = _NO_WORDS
    """The same, and so on through the types of their fields and properties."""

    @classmethod
    def union(cls, several: Iterable["Mentions"]) -> "Mentions":
        return cls(*starmap(_NO_WORDS.union, zip(*several, strict=True)))


class Surface:
    def __init__(self, unit: CompilationUnit) -> None:
        self.unit: Final = unit
        self._usings = list(unit.usings)
        self.namespaces: Final = {""}
        """Those that any of its code is within."""
        self.outermost: Final[dict[str, list[TypeSurface]]] = {}
        """By each of their words."""
        self.types: Final[list[TypeSurface]] = []
        """One for each declaration of a type, nested or not."""
        if code := unit.statements:
            program = TypeDeclaration(code.span, "Program", code.extent, ("<top>",), (), "class")
            self._read((program,), "", ())
        self._read(unit.members, "", ())

    def _read(
        self,
        members: Iterable[NamespaceDeclaration | TypeDeclaration],
        namespace: str,
        scope: tuple[object, ...],
    ) -> None:
        for member in members:
            if isinstance(member, TypeDeclaration):
                places = [(OUTSIDE, word) for word in {*outer_words(namespace, member.name)}]
                found = TypeSurface(self, member, namespace, places, scope)
                for _, word in found.places:
                    self.outermost.setdefault(word, []).append(found)
            else:
                self._usings += member.usings
                self.namespaces.update(accumulate((namespace, *member.name), _qualified))
                inner = reduce(_qualified, member.name, namespace)
                self._read(member.members, inner, (*scope, member.name, member.usings))

    @cached_property
    def imports(self) -> Mentions:
        """What its using directives mention, less the namespaces that only its top imports."""
        top = (
            using for using in self.unit.usings if using.alias or using.is_static or using.is_global
        )
        return Mentions(words_in([*top, *self._usings[len(self.unit.usings) :]]))

    @cached_property
    def imported(self) -> frozenset[str]:
        """The full names in its using directives. Where one may be relative, `.` and its last."""
        absolute = 0 if self.unit.extern_aliases else len(self.unit.usings)
        return frozenset(
            dotted(target) if position < absolute else f".{target.identifier}"
            for position, target in enumerate(using.target for using in self._usings)
            if isinstance(target, tree.Name)
        )

    @cached_property
    def aliases(self) -> list[tuple[str, frozenset[str]]]:
        """Each name with the words of its target."""
        return [
            *((using.alias, words_in([using.target])) for using in self._usings if using.alias),
            *((alias, _NO_WORDS) for alias in self.unit.extern_aliases),
        ]

    @cached_property
    def code(self) -> Mentions:
        """What binding its own code starts from."""
        names = {UNSPELLED, *words_in([self.unit], with_code=True)}
        for type_ in self.types:
            names.update(type_.members.keys() - {NEW}, (word for _, word in type_.places))
            names.add(NEW + type_.word)
            names |= RECORD_WORDS if type_.is_record else _NO_WORDS
        return Mentions(names=frozenset(names))

    def shapes(self, adds_nothing: Callable[["TypeSurface"], bool]) -> dict[Place, list[bytes]]:
        """The declarations, without positions, the file's using directives and most bodies.

        A header is left out if it `adds_nothing` to that of an earlier part of its type.
        """
        shapes: dict[Place, list[bytes]] = {}
        outermost = 0
        for type_ in self.types:
            if not adds_nothing(type_):
                header = type_.header_shape(outermost)
                outermost += type_.places[0][0] == OUTSIDE
                for place in type_.places:
                    shapes.setdefault(place, []).append(header)
            for place, shape in type_.member_shapes:
                shapes.setdefault(place, []).append(shape)
        return shapes

    def first_part(self, full_name: str) -> "TypeSurface":
        return next(type_ for type_ in self.types if type_.full_name == full_name)

    def places_naming(self, words: frozenset[str]) -> Iterator[Place]:
        """Those of the declarations that mention any of the words, or that show code."""
        for type_ in self.types:
            for places, mentions in type_.declarations():
                if mentions.names or not words.isdisjoint(mentions.types):
                    yield from places


class _Member(NamedTuple):
    syntax: Declaration
    block: ExtensionBlock | None = None
    """The header of the extension block around it."""


class TypeSurface:
    """One declaration of a type. An enum's members are part of its header."""

    def __init__(
        self,
        file: Surface,
        syntax: TypeDeclaration,
        home: str,
        places: list[Place],
        scope: tuple[object, ...],
    ) -> None:
        self.file: Final = file
        self.word: Final = word_for(syntax.name)
        arity = f"`{len(syntax.type_parameters)}" if syntax.type_parameters else ""
        self.full_name: Final = _qualified(home, syntax.name + arity)
        self.places: Final = places
        """Where its header is filed."""
        self._owner = places[0][0]
        self.path: Final = f"{self._owner}.{self.word}" if self._owner else self.word
        """Its word, after those of the types around it. Namesakes share one."""
        self._scope = scope
        self.is_record: Final = syntax.is_record
        self.nested: Final[dict[str, list[TypeSurface]]] = {}
        self._syntax = syntax
        self._mentions: dict[str, Mentions] = {}
        file.types.append(self)
        for member in syntax.members:
            if isinstance(member, TypeDeclaration):
                place = self.path, word_for(member.name)
                inner = TypeSurface(file, member, self.full_name, [place], scope)
                self.nested.setdefault(inner.word, []).append(inner)

    @cached_property
    def members(self) -> dict[str, list[_Member]]:
        """By each of their words."""
        members: dict[str, list[_Member]] = {}
        for member in self._members:
            for word in dict.fromkeys(self._words_of(member.syntax)):
                members.setdefault(word, []).append(member)
        return members

    @cached_property
    def extensions(self) -> frozenset[str]:
        """The words of its extension members."""
        extending = filter(_extends, self._members)
        return frozenset(word for member in extending for word in self._words_of(member.syntax))

    @cached_property
    def header(self) -> Mentions:
        header = self._header
        return _mentions_of(replace(header, parameters=()) if self._has_primary else header, self)

    def mentions(self, word: str) -> Mentions:
        """What the members that are filed under a word mention."""
        if word not in self._mentions:
            self._mentions[word] = Mentions.union(
                _mentions_of(syntax, self, _lends_receiver(member))
                for member in self.members[word]
                for syntax in member
                if syntax
            )
        return self._mentions[word]

    @cached_property
    def whole(self) -> Mentions:
        # An explicit implementation may reveal an interface that no base list has.
        revealed = (getattr(member, "explicit_interface", None) for member in self._syntax.members)
        named = (base for base in (*self._syntax.bases, *revealed) if isinstance(base, tree.Name))
        bases = frozenset(word_for(base.identifier) for base in named)
        return Mentions.union((Mentions(whole=bases), *map(self.mentions, self.members)))

    @cached_property
    def serialised(self) -> Mentions:
        syntax = self._syntax
        data = (
            member.type
            for member in syntax.members
            if isinstance(member, FieldDeclaration | PropertyDeclaration)
            and "static" not in member.modifiers
            and (member.attributes or "public" in member.modifiers or syntax.kind == "interface")
        )
        return Mentions(serialised=words_in([*data, *syntax.bases, *(syntax.parameters or ())]))

    def declarations(self) -> Iterator[tuple[list[Place], Mentions]]:
        yield self.places, self.header
        for word in self.members:
            yield self.places_of(word), self.mentions(word)

    def header_shape(self, position: int) -> bytes:
        """`position` is among its file's outermost types, which orders their extension members."""
        is_part = "partial" in self._syntax.modifiers and not self._owner
        return shape_of((self._scope, self.full_name, self._header, is_part and position))

    @cached_property
    def member_shapes(self) -> list[tuple[Place, bytes]]:
        shapes, home = [], shape_of((self._scope, self.full_name))
        for word, members in self.members.items():
            shape = home + shape_of((*members, *_provider_heads(members)))
            shapes += [(place, shape) for place in self.places_of(word)]
        if NEW in self.members:
            shapes.append(((self.path, UNSPELLED), home))  # It has no default constructor.
        order = shape_of(tuple(member.syntax.name for member in self._members))
        return [*shapes, ((self.path, "<order>"), home + order)]

    def repeats(self, first: "TypeSurface") -> bool:
        """Whether its header says nothing that the header of its type's first part does not."""
        own, other = self._header, first._header
        return (
            first is not self
            and "partial" in own.modifiers
            and {*own.modifiers} <= {*other.modifiers}
            and "file" not in other.modifiers
            and (own.kind, own.is_record) == (other.kind, other.is_record)
            and not (own.attributes or own.bases or own.parameters is not None)
            and not (own.type_parameters or own.kind == "enum")
        )

    def places_of(self, word: str) -> list[Place]:
        return [(self.path, word), *([(OUTSIDE, word)] if word in self.extensions else ())]

    def _words_of(self, member: Declaration) -> Iterator[str]:
        match member:
            case MethodDeclaration(kind="constructor") | TypeDeclaration():
                yield from (NEW, NEW + self.word)
                if self._is_made_unspelled(member):
                    yield UNSPELLED
            case MethodDeclaration(kind="method") | FieldDeclaration():
                yield member_word(member.name)
            case PropertyDeclaration(kind="property" | "event"):
                yield member_word(member.name)
            case _:
                yield UNSPELLED
        if self._syntax.kind == "struct" and _is_storage(member):
            yield UNSPELLED  # What a struct holds decides how its values are lowered.

    def _is_made_unspelled(self, constructor: MethodDeclaration | TypeDeclaration) -> bool:
        """A collection takes no arguments, `with` copies a record, and a handler takes counts."""
        parameters = constructor.parameters or ()
        needed = [p for p in parameters if not (p.default or p.attributes or p.modifiers)]
        is_counted = [getattr(p.type, "keyword", "int") for p in parameters[:2]] == ["int", "int"]
        return self.is_record or not needed or (is_counted and self._may_be_handler)

    @cached_property
    def _may_be_handler(self) -> bool:
        return bool(self._syntax.attributes) or "partial" in self._syntax.modifiers

    @property
    def _has_primary(self) -> bool:
        """Whether it has parameters that other code meets only as a constructor's."""
        syntax = self._syntax
        return syntax.kind == "class" and not syntax.is_record and syntax.parameters is not None

    @cached_property
    def _header(self) -> TypeDeclaration:
        return self._syntax if self._syntax.kind == "enum" else replace(self._syntax, members=())

    @cached_property
    def _members(self) -> list[_Member]:
        members = [_Member(self._header)] if self._has_primary else []
        for syntax in self._syntax.members:
            if isinstance(syntax, ExtensionBlock):
                header = replace(syntax, members=())
                members += [_Member(inner, header) for inner in syntax.members]
            elif not isinstance(syntax, TypeDeclaration | EnumMember):
                members.append(_Member(syntax))
        return members


def dotted(name: tree.Name) -> str:
    """Without any `global::`."""
    outer = name.qualifier
    return _qualified(dotted(outer) if isinstance(outer, tree.Name) else "", name.identifier)


def _qualified(home: str, name: str) -> str:
    return f"{home}.{name}" if home else name


def _is_storage(member: Declaration) -> bool:
    if "static" in member.modifiers or "const" in member.modifiers:
        return False
    if isinstance(member, PropertyDeclaration):
        accessors = member.accessors
        return not accessors or any(one.body is None or one.uses_field for one in accessors)
    return isinstance(member, FieldDeclaration)


def _provider_heads(members: Iterable[_Member]) -> Iterator[object]:
    """A type's other parts look at how a static field is made, which tells if it is a culture."""
    for field, _ in members:
        is_fixed = "static" in field.modifiers and "readonly" in field.modifiers
        if is_fixed and isinstance(field, FieldDeclaration) and type(field.initializer) is bytes:
            code = tree.decode(field.initializer)
            head = code.callee if isinstance(code, tree.Invocation) else code
            yield head if isinstance(head, tree.Name) else type(head).__name__


def _extends(member: _Member) -> bool:
    parameters = member.syntax.parameters if isinstance(member.syntax, MethodDeclaration) else ()
    return member.block is not None or any("this" in first.modifiers for first in parameters[:1])


def _lends_receiver(member: _Member) -> bool:
    return member.block is not None and "ref" in member.block.receiver.modifiers


def _shows_code(node: object) -> bool:
    """Constants are folded where they are used, and a `ref` helper may fill its caller's cache."""
    if type(node) is MethodDeclaration:
        has_result = node.returns and getattr(node.returns, "keyword", "") != "void"
        return bool(has_result) and any("ref" in one.modifiers for one in node.parameters)
    if type(node) is FieldDeclaration:
        return "const" in node.modifiers
    if type(node) is TypeDeclaration:
        return node.kind == "enum"
    return type(node) is _Member and _lends_receiver(node)


def _mentions_of(syntax: Declaration, owner: TypeSurface, shows_code: bool = False) -> Mentions:
    parameters: tuple[tree.Parameter, ...] = getattr(syntax, "parameters", None) or ()
    arguments = [argument.value for one in syntax.attributes for argument in one.arguments]
    if shows_code or _shows_code(syntax):
        names = words_in([syntax], with_code=True)
    else:
        packed = (one for one in parameters if "params" in one.modifiers)
        code = [*arguments, *packed, *(one.default for one in parameters if one.default)]
        names = words_in(code) if code else _NO_WORDS
    # An attribute may name a builder of collections or tasks, whose members then run.
    read: list[tree.Node] = [value for value in arguments if isinstance(value, tree.TypeOf)]
    if isinstance(syntax, PropertyDeclaration) and syntax.name == "Model":
        read.append(syntax.type)  # A Razor page's handlers are its model's methods.
    whole = words_in(read) if read else _NO_WORDS
    if any(word_for(one.name.identifier) == "FieldOffset" for one in syntax.attributes):
        whole |= {owner.word}
    return Mentions(words_in([syntax]), names, whole)


def shape_of(syntax: object) -> bytes:
    """Syntax without its positions, and without the code that other files cannot see."""
    parts: list[object] = []
    _flatten(syntax, parts, shows_code=False)
    return msgpack.encode(parts)


def _flatten(value: object, parts: list[object], *, shows_code: bool) -> None:
    if isinstance(value, tuple):
        shows_code = shows_code or _shows_code(value)
        parts.append(len(value))
        for item in value:
            _flatten(item, parts, shows_code=shows_code)
    elif not isinstance(value, Struct | bytes):
        parts.append(value)
    elif isinstance(value, bytes | tree.Failure) and not shows_code:
        parts.append("<code>")
    elif isinstance(value, bytes):
        _flatten(tree.decode(value), parts, shows_code=True)
    elif isinstance(value, Extent):
        parts.append(value.is_generated)
    else:
        shows_code = shows_code or _shows_code(value)
        parts.append(type(value).__name__)
        for name in _fields_of(type(value)):
            _flatten(getattr(value, name), parts, shows_code=shows_code)


@cache
def _fields_of(kind: type[Struct]) -> tuple[str, ...]:
    return tuple(name for name in kind.__struct_fields__ if name != "span")
