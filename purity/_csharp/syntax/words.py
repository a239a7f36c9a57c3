"""The words by which code leads to declarations. Code can consult nothing that it has no word for.

| Word      | Leads to                                                      |
|-----------|---------------------------------------------------------------|
| `Name`    | members, extension members and nested types                   |
| `.Name`   | outermost types, namespaces and aliases, written unqualified  |
| `Q.Name`  | the same, written after the namespace `Q`                     |
| `new:T`   | the constructors of `T`; with no `T`, those of any type       |
| `UNSPELLED` | operators, indexers, and whatever else any code may run into |

A construct also has the words of the members that the compiler calls for it.
"""

from collections.abc import Iterable, Sequence
from typing import Any, Final

from msgspec import Struct, msgpack, to_builtins

from purity._csharp.syntax import tree

UNSPELLED: Final = "<unspelled>"
NEW: Final = "new:"
RECORD_WORDS: Final = frozenset(("Deconstruct", "Equals", "GetHashCode", "PrintMembers"))

_ALWAYS: Final = ("Invoke", "Item", "ToString")
_ACCESSOR_PREFIXES: Final = ("get_", "set_", "add_", "remove_")
_ENUMERATING: Final = "GetEnumerator Current MoveNext Dispose"
_COLLECTING: Final = "GetEnumerator Current Add"
_INDEXING: Final = "Count Length Slice"
_AWAITING: Final = "GetAwaiter GetResult IsCompleted OnCompleted"
_ASYNCHRONOUS: Final = f"GetAsyncEnumerator MoveNextAsync DisposeAsync {_AWAITING}".split()
_IMPLIED: Final = {
    node.__struct_config__.tag: names.split()
    for node, names in (
        (tree.Await, _AWAITING),
        (tree.Collection, _COLLECTING),
        (tree.ElementAccess, _INDEXING),
        (tree.Fixed, "GetPinnableReference"),
        (tree.ForEach, _ENUMERATING),
        (tree.IndexInitializer, _INDEXING),
        (tree.Initializer, "Add"),
        (tree.InterpolatedString, "AppendFormatted AppendLiteral"),
        (tree.ListPattern, _INDEXING),
        (tree.OrderByClause, "OrderBy OrderByDescending ThenBy ThenByDescending"),
        (tree.Query, "Cast GroupBy GroupJoin Join Select SelectMany Where"),
        (tree.RecursivePattern, "Deconstruct"),
        (tree.Spread, f"{_ENUMERATING} Count Length"),
        (tree.Tuple, "Deconstruct"),
        (tree.Using, "Dispose"),
    )
}
_BY_MODIFIER: Final = {"await": _ASYNCHRONOUS, "params": _COLLECTING.split(), "using": ["Dispose"]}
_NAME, _ALIAS, _NEW, _INITIALIZER, _SUBPATTERN, _FOR_EACH, _USING = (
    node.__struct_config__.tag
    for node in (
        *(tree.Name, tree.Alias, tree.New, tree.MemberInitializer, tree.Subpattern),
        *(tree.ForEach, tree.Using),
    )
)
_FIRST_FIELD: Final = 2
"""A node's tag and its span come before its own fields."""


def word_for(name: str) -> str:
    """`[Pure]` may mean `PureAttribute`, so the two are one word."""
    return name.removesuffix("Attribute") or name


def member_word(name: str) -> str:
    is_special = name in _ALWAYS or name.startswith(("op_", *_ACCESSOR_PREFIXES))
    return UNSPELLED if is_special else word_for(name)


def outer_words(namespace: str, name: str) -> tuple[str, str]:
    """Those of an outermost type or a namespace, in the given namespace."""
    return f".{word_for(name)}", f"{namespace.rpartition('.')[2]}.{word_for(name)}"


def words_in(nodes: Iterable[Struct | None], *, with_code: bool = False) -> frozenset[str]:
    """Goes through the syntax as plain lists, which is several times quicker than as nodes."""
    names, qualified, tags, strings = set[str](), set[tuple[str, str]](), set[Any](), set[str]()
    pending: list[Sequence[Any]] = [to_builtins([*nodes], builtin_types=(bytes,))]
    for items in pending:
        if len(items) > 1 and type(items[1]) is int and type(tag := items[0]) is not list:
            items = items[_FIRST_FIELD:]
            if tag == _NAME:
                qualified.add((_qualifier_of(items), items[0]))
            elif tag == _NEW:
                is_named = items[0] and items[0][0] == _NAME
                names.add(NEW + word_for(items[0][_FIRST_FIELD]) if is_named else NEW)
            elif tag == _ALIAS:
                qualified.add(("", items[0]))
            elif tag == _INITIALIZER:
                names.add(word_for(items[0]))
            elif tag == _SUBPATTERN:
                names.update(map(word_for, items[0]))
            elif tag in (_FOR_EACH, _USING) and True in items:
                strings.add("await")
            tags.add(tag)
        for item in items:
            kind = type(item)
            if kind is list or kind is tuple:
                pending.append(item)
            elif kind is str:
                strings.add(item)
            elif kind is bytes and with_code:
                pending.append(msgpack.decode(item))
    for qualifier, name in qualified:
        names.add(word := word_for(name))
        if qualifier is not None:
            names.add(f"{qualifier}.{word}")
    names |= {name.partition("_")[2] for name in names if name.startswith(_ACCESSOR_PREFIXES)}
    names.update(*map(_IMPLIED.__getitem__, _IMPLIED.keys() & tags))
    names.update(*map(_BY_MODIFIER.__getitem__, _BY_MODIFIER.keys() & strings))
    return frozenset(names)


def _qualifier_of(fields: Sequence[Any]) -> Any:
    """The identifier before a name's dot. It is `None` if no namespace can be meant there."""
    qualifier = fields[1]
    if qualifier is None or qualifier[0] == _ALIAS:
        return ""
    return qualifier[_FIRST_FIELD] if qualifier[0] == _NAME else None
