"""Writes the class that stands in for an interface, as `data/runner/Execution/Stub.cs` behaves."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Final

from msgspec import Struct

from purity._uses.testing.generation.bodies import INDENT
from purity._uses.testing.generation.stored import NAMESPACE
from purity._uses.testing.spelling import Speller, identifier

_TASKS: Final = {
    "System.Threading.Tasks::Task": "global::System.Threading.Tasks.Task.CompletedTask",
    "System.Threading.Tasks::Task`1": "global::System.Threading.Tasks.Task.FromResult({})",
    "System.Threading.Tasks::ValueTask": "default",
    "System.Threading.Tasks::ValueTask`1": "new({})",
}
"""How each kind of task is made, from its result."""


class StubParameter(Struct, frozen=True):
    name: str
    type: str
    is_noted: bool
    """Whether its value is part of what is noted of a call."""


class StubMethod(Struct, frozen=True):
    owner: str
    """The interface that declares it."""
    name: str
    is_accessor: bool
    parameters: tuple[StubParameter, ...]
    returned: str | None = None
    result: str | None = None
    """The type that it returns, or that the task it returns does."""


class StubClass(Struct, frozen=True):
    interface: str
    has_namesake: bool
    """Whether a type in another namespace has the interface's name."""
    methods: tuple[StubMethod, ...]

    @property
    def name(self) -> str:
        """`RepositoryOfOrderStub`, for `IRepository<Order>`."""
        namespace, _, rest = self.interface.partition("::")
        rest = re.sub(r"[\w.]*::|`\d+", "", rest).replace("<", " Of ").replace("[", " Array ")
        words = re.findall(r"\w+", re.sub(r"\bI(?=[A-Z][a-z])", "", rest))
        return "".join((*(namespace.split(".") if self.has_namesake else ()), *words, "Stub"))

    @property
    def properties(self) -> dict[StubMethod, str]:
        """The name of the property that says what each method returns."""
        names, seen = {}, Counter[str]()
        for method in (method for method in self.methods if method.result):
            name = f"{_bare_name(method)}Result"
            seen[name] += 1
            names[method] = f"{name}{seen[name]}" if seen[name] > 1 else name
        return names

    @property
    def text(self) -> str:
        lines = (
            "/// <summary>Returns what its properties say, and notes the calls made.</summary>",
            f"internal sealed class {self.name} : {_type(self.interface)}",
            "{",
            *(f"{INDENT}{line}".rstrip() for line in self._members()),
            "}",
        )
        body = "".join(f"{INDENT}{line}".rstrip() + "\n" for line in lines)
        return f"namespace {NAMESPACE}\n{{\n{body}}}\n"

    def _members(self) -> Iterator[str]:
        calls = _type("System.Collections.Generic::List`1<System::String>")
        yield f"public {calls} Calls {{ get; }} = new();"
        for method, name in self.properties.items():
            yield f"public {_type(method.result or '')} {name} {{ get; set; }}"
        members: dict[object, list[StubMethod]] = {}
        for method in self.methods:
            key = (method.owner, _bare_name(method)) if method.is_accessor else method
            members.setdefault(key, []).append(method)
        for first, *others in members.values():
            yield ""
            yield from self._accessors(first, *others) if first.is_accessor else self._method(first)

    def _method(self, method: StubMethod) -> Iterator[str]:
        formals = ", ".join(f"{_type(p.type)} {identifier(p.name)}" for p in method.parameters)
        yield f"{_type(method.returned) if method.returned else 'void'} {_name(method)}({formals})"
        yield from ("{", *(INDENT + line for line in self._statements(method)), "}")

    def _accessors(self, *accessors: StubMethod) -> Iterator[str]:
        first = accessors[0]
        keyword = "event " if first.name.startswith(("add_", "remove_")) else ""
        yield f"{keyword}{_type(first.returned or first.parameters[0].type)} {_name(first)}"
        yield "{"
        for accessor in accessors:
            body = " ".join(("{", *self._statements(accessor), "}"))
            yield f"{INDENT}{accessor.name.partition('_')[0]} {body}"
        yield "}"

    def _statements(self, method: StubMethod) -> Iterator[str]:
        if not method.is_accessor or method.name.startswith("set_"):
            shown = (f"{{{identifier(p.name)}}}" if p.is_noted else "_" for p in method.parameters)
            text = f'"{method.name}({", ".join(shown)})"'
            invariant = f"global::System.FormattableString.Invariant(${text})"
            yield f"this.Calls.Add({invariant if '{' in text else text});"
        if method.returned:
            form = _TASKS.get(method.returned.partition("<")[0], "{}")
            yield f"return {form.format(self.properties.get(method))};"


def _bare_name(method: StubMethod) -> str:
    return method.name.partition("_")[2] if method.is_accessor else method.name


def _name(method: StubMethod) -> str:
    """That of an explicit implementation, which can clash with no other member."""
    return f"{_type(method.owner)}.{identifier(_bare_name(method))}"


def _type(name: str) -> str:
    return Speller().type(name)
