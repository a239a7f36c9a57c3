"""Binds a snippet and spells the result on one line, so that a test can state all of it.

Temporaries are `$1`, `$2` and so on. A call names its overload: `C.F<int>[T](x)` is the `F` that is
declared with one parameter of type `T`. `~` marks a dispatched call and `?` unresolved code.
"""

import re
from collections.abc import Iterable

from purity._csharp.binding import bound, shapes
from purity._csharp.binding.bodies import bind_body
from purity._csharp.binding.walk import children
from purity._csharp.symbols.compilation import Compilation
from purity._csharp.symbols.members import Method
from purity._csharp.symbols.types import ArrayType, MissingType, NamedType, PointerType, Type
from purity._csharp.syntax.parser import parse

USINGS = [
    f"global using System{each};"
    for each in ("", ".Collections", ".Collections.Generic", ".Linq", ".Threading.Tasks")
]


def compile_text(text: str) -> Compilation:
    return Compilation("A", [("a.cs", parse(text, frozenset()))], global_usings=USINGS)


def bind(text: str, name: str = "M") -> bound.Function | None:
    """Binds the last method with that name, which may be any tail of an ID."""
    pattern = re.compile(rf"[.:]{re.escape(name)}($|[(`])")
    named = [each for each in compile_text(text).methods if pattern.search(each.id)]
    return bind_body(named[-1])


def check(members: str, expected: str, *, outside: str = "", name: str = "M") -> None:
    """Puts the members in a class `C`, and compares the body of the one with that name."""
    function = bind(f"{outside} unsafe partial class C {{ {members} }}", name)
    assert function is not None
    assert Speller().body(function.body) == " ".join(expected.split())


def spell_type(type_: Type | None) -> str:
    match type_:
        case None:
            return "?"
        case ArrayType():
            return f"{spell_type(type_.element)}[]"
        case PointerType():
            return f"{spell_type(type_.element)}*"
        case NamedType() if type_.nullable_underlying:
            return f"{spell_type(type_.nullable_underlying)}?"
        case NamedType():
            return shapes.keyword(type_) or type_.definition.name + _generic(type_.arguments)
        case MissingType():
            return type_.name
    return getattr(type_, "name", type(type_).__name__)


def _generic(arguments: Iterable[Type]) -> str:
    spelled = ",".join(map(spell_type, arguments))
    return f"<{spelled}>" if spelled else ""


def _method(method: Method) -> str:
    declared = ",".join(spell_type(each.type) for each in method.definition.parameters)
    name = f"{method.owner.definition.name}.{method.name.lstrip('.')}"
    return f"{name}{_generic(method.type_arguments)}{f'[{declared}]' if declared else ''}"


class Speller:
    def __init__(self) -> None:
        self._temporaries: dict[bound.Local, str] = {}
        self._functions: dict[bound.Function, int] = {}

    def body(self, node: bound.Node) -> str:
        if isinstance(node, bound.Sequence) and node.value is None:
            return self._list(node.steps, "; ")
        return self.spell(node)

    def _list(self, nodes: Iterable[bound.Node | None], separator: str = ", ") -> str:
        return separator.join(self.spell(each) for each in nodes if each)

    def _local(self, local: bound.Local) -> str:
        return local.name or self._temporaries.setdefault(local, f"${len(self._temporaries) + 1}")

    def _on(self, receiver: bound.Node | None) -> str:
        return f"{self.spell(receiver)}." if receiver else ""

    def _lambda(self, node: bound.Lambda) -> str:
        if node.function in self._functions:
            return f"fn{self._functions[node.function]}"
        self._functions[node.function] = len(self._functions) + 1
        parameters = (f"{spell_type(p.type)} {self._local(p)}" for p in node.function.parameters)
        prefix = "tree" if node.is_expression_tree else ""
        return f"{prefix}({', '.join(parameters)}) => {self.spell(node.function.body)}"

    def spell(self, node: bound.Node) -> str:
        spell, listed, type_ = self.spell, self._list, spell_type(node.type)
        virtual = "~" if getattr(node, "is_virtual", False) else ""
        if qualifier := getattr(node, "qualifier", None):
            virtual += f"{spell_type(qualifier)}:"
        match node:
            case bound.Constant(value=None):
                return f"const({type_})" if node.type else "null"
            case bound.Constant():
                return repr(node.value)
            case bound.This():
                return "this"
            case bound.Variable():
                return self._local(node.local)
            case bound.Operation(operands=(left, right)):
                return f"({spell(left)} {node.operator} {spell(right)})"
            case bound.Operation():
                return f"{node.operator}({listed(node.operands)})"
            case bound.Convert():
                return f"({type_}){spell(node.operand)}"
            case bound.Format():
                return f"{'invariant' if node.invariant else 'format'}({spell(node.operand)})"
            case bound.NewArray():
                return f"new {type_}{{{listed((*node.sizes, *node.elements))}}}"
            case bound.NewAggregate():
                return f"new({', '.join(f'{f.name}: {spell(v)}' for f, v in node.fields)})"
            case bound.Lambda():
                return self._lambda(node)
            case bound.MethodReference():
                return f"&{self._on(node.receiver)}{virtual}{_method(node.method)}"
            case bound.FieldAccess():
                return f"{self._on(node.receiver)}{node.field.name}"
            case bound.PropertyAccess():
                indices = f"[{listed(node.arguments)}]" if node.arguments else ""
                name = node.property.name.removesuffix("[]")
                return f"{self._on(node.receiver)}{virtual}@{name}{indices}"
            case bound.Element():
                return f"{spell(node.container)}[{listed(node.indices)}]"
            case bound.AddressOf():
                return f"{'out' if node.is_out else 'ref'} {spell(node.place)}"
            case bound.Call():
                callee = f"{self._on(node.receiver)}{virtual}{_method(node.method)}"
                return f"{callee}({listed(node.arguments)})"
            case bound.New():
                name = _method(node.constructor) if node.constructor else type_
                return f"new {name}({listed(node.arguments)})"
            case bound.Invoke():
                return f"invoke({listed((node.callee, *node.arguments))})"
            case bound.Ambiguous():
                return f"either({listed(node.candidates, ' | ')})"
            case bound.Unresolved():
                cause = "" if node.cause == "unresolved" else f"{node.cause}:"
                operands = f"({listed(node.operands)})" if node.is_call or node.operands else ""
                return f"{self._on(node.receiver)}?{cause}{node.subject}{operands}"
            case bound.Assign():
                return f"{spell(node.place)} {':=' if node.rebinds else '='} {spell(node.value)}"
            case bound.Sequence():
                return f"{{{listed((*node.steps, node.value), '; ')}}}"
            case bound.Branch():
                return f"if({spell(node.condition)}: {listed(node.arms, ' | ')})"
            case bound.Return():
                return f"{'yield' if node.is_yield else 'return'} {listed([node.value])}".strip()
            case bound.Try():
                keyword = "try-all" if node.catches_all else "try"
                return f"{keyword}({listed((node.body, *node.handlers), ' | ')})"
        return f"{type(node).__name__.lower()}({listed(children(node))})"
