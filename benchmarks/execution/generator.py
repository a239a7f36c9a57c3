"""Assembles valid, terminating C# methods from `templates`.

A method is a few episodes. In each, a value travels through variables, containers and helper
methods, and is then read or written. The generator only aims for half the methods to change old
state: which ones do is for execution to say.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import count
from random import Random
from string import Template

from msgspec import Struct

from benchmarks.execution import templates
from benchmarks.execution.templates import Carrier, Subject


class Case(Struct, frozen=True):
    """A class whose `Run` method is to be judged."""

    name: str
    source: str
    meant_to_write: bool
    """Used only to check the generator and the runner against each other."""


class _Type(Struct, frozen=True):
    name: str
    fresh: str
    other: str
    is_struct: bool


class _Value(Struct, frozen=True):
    variable: str
    type: _Type


def generate(seed: int, index: int) -> Case:
    """The same seed and index always give the same case, whatever else is generated."""
    random = Random(f"{seed}/{index}")
    writer = _Writer(random)
    episodes = random.choices(_HARMLESS_EPISODES, k=random.randint(1, 2))
    meant_to_write = random.random() < 0.5
    if meant_to_write:
        # One write only, so that finding an easy one cannot hide missing a hard one.
        episodes[random.randrange(len(episodes))] = random.choice(_WRITING_EPISODES)
    for episode in episodes:
        episode(writer)
    name = f"Case{index}"
    members = [_method(f"public void Run({templates.PARAMETERS})", writer.lines), *writer.helpers]
    return Case(name, f"sealed class {name} : Case\n{{\n{''.join(members)}}}\n", meant_to_write)


def _method(header: str, lines: list[str]) -> str:
    return f"    {header}\n    {{\n" + "".join(f"        {line}\n" for line in lines) + "    }\n"


class _Writer:
    """The text of one class so far."""

    def __init__(self, random: Random) -> None:
        self.random = random
        self.lines: list[str] = []
        self.helpers: list[str] = []
        self._numbers = count()

    def name(self, prefix: str = "v") -> str:
        return f"{prefix}{next(self._numbers)}"

    def fill(self, choices: Sequence[str], type_: _Type | None = None, **holes: str) -> str:
        """Pick a template. Holes that are not given get new names."""
        if type_:
            holes |= {"T": type_.name, "f": type_.fresh, "o": type_.other}
        return Template(self.random.choice(choices)).substitute(defaultdict(self.name, holes))

    def declare(self, expression: str, type_: _Type) -> _Value:
        variable = self.name()
        self.lines.append(f"{self.random.choice(('var', type_.name))} {variable} = {expression};")
        return _Value(variable, type_)

    def helper(self, result: str, values: Sequence[_Value], write_body: Callable[[], None]) -> str:
        """Move what `write_body` writes into a new method, and return the call."""
        caller, self.lines = self.lines, []
        write_body()
        name = self.name("Helper")
        parameters = "".join(f"{value.type.name} {value.variable}, " for value in values)
        self.helpers.append(_method(f"static {result} {name}({parameters}bool flag)", self.lines))
        self.lines = caller
        return f"{name}({''.join(f'{value.variable}, ' for value in values)}flag)"


def _travel(writer: _Writer, value: _Value, depth: int) -> _Value:
    """Return another variable that holds the same value, at least when `flag` is set."""
    for _ in range(writer.random.randint(0, min(depth, 2))):
        value = writer.random.choice(_ROUTES)(writer, value, depth - 1)
    return value


def _by_expression(writer: _Writer, value: _Value, depth: int) -> _Value:
    expression = value.variable
    for _ in range(writer.random.randint(1, 2)):
        expression = writer.fill(templates.IDENTITIES, value.type, x=expression)
    return writer.declare(expression, value.type)


def _by_statement(writer: _Writer, value: _Value, depth: int) -> _Value:
    result = writer.name()
    writer.lines.append(writer.fill(templates.HANDOVERS, value.type, x=value.variable, v=result))
    return _Value(result, value.type)


def _by_helper(writer: _Writer, value: _Value, depth: int) -> _Value:
    def body() -> None:
        route = writer.random.choice((_by_statement, _in_container, _by_later_store))
        result = route(writer, value, depth)
        writer.lines.append(f"return {result.variable};")

    return writer.declare(writer.helper(value.type.name, [value], body), value.type)


def _in_container(writer: _Writer, value: _Value, depth: int) -> _Value:
    carrier = writer.random.choice(templates.CARRIERS)
    container = _travel(writer, _wrap(writer, carrier, value.variable, value.type), depth)
    return writer.declare(writer.fill(carrier.loads, value.type, c=container.variable), value.type)


def _by_later_store(writer: _Writer, value: _Value, depth: int) -> _Value:
    """Store through one alias of a container that held something new, and load through another."""
    carrier = writer.random.choice(_MUTABLE_CARRIERS)
    container = _wrap(writer, carrier, value.type.fresh, value.type)
    alias = container if carrier.is_struct else _travel(writer, container, depth)
    written, read = writer.random.sample((container, alias), 2)
    _perform(writer, carrier.stores, value, written)
    return writer.declare(writer.fill(carrier.loads, value.type, c=read.variable), value.type)


def _wrap(writer: _Writer, carrier: Carrier, content: str, inner: _Type) -> _Value:
    outer = _Type(
        name=writer.fill([carrier.type], inner),
        fresh=writer.fill(carrier.filled[:1], inner, x=inner.fresh),
        other=writer.fill(carrier.filled[:1], inner, x=inner.other),
        is_struct=carrier.is_struct,
    )
    return writer.declare(writer.fill(carrier.filled, inner, x=content), outer)


def _perform(
    writer: _Writer, choices: Sequence[str], value: _Value, container: _Value | None = None
) -> None:
    """Write one of the statements, perhaps in a helper, and perhaps inside blocks and closures."""
    operands = [value, container] if container else [value]
    statement = writer.fill(choices, value.type, x=value.variable, c=operands[-1].variable)
    # A helper would store into its own copy of a struct.
    if writer.random.random() < 0.25 and not (container and container.type.is_struct):
        statement = writer.helper("void", operands, lambda: writer.lines.append(statement)) + ";"
    _enclose(writer, statement, templates.BLOCKS + templates.CLOSURES)


def _enclose(writer: _Writer, statement: str, wrappers: Sequence[str]) -> None:
    for _ in range(writer.random.choice((0, 0, 0, 1, 1, 2))):
        statement = writer.fill(wrappers, body=statement)
    writer.lines.append(statement)


def _start(writer: _Writer, *, old: bool) -> tuple[Subject, _Value]:
    random = writer.random
    subject = templates.NODE if random.random() < 0.4 else random.choice(templates.SUBJECTS)
    type_ = _Type(subject.type, subject.fresh, subject.static, subject.is_struct)
    origin = random.choice((subject.static, *subject.old)) if old else subject.fresh
    return subject, writer.declare(origin, type_)


def _write_old(writer: _Writer) -> None:
    subject, value = _start(writer, old=True)
    _perform(writer, subject.writes, _travel(writer, value, _DEPTH))


def _write_fresh(writer: _Writer) -> None:
    subject, value = _start(writer, old=False)
    _perform(writer, subject.writes, _travel(writer, value, _DEPTH))


def _read_old(writer: _Writer) -> None:
    subject, value = _start(writer, old=True)
    _perform(writer, subject.harmless, _travel(writer, value, _DEPTH))


def _write_fresh_holder(writer: _Writer) -> None:
    """Change a new container that holds something old."""
    _, value = _start(writer, old=True)
    carrier = writer.random.choice(_MUTABLE_CARRIERS)
    container = _travel(writer, _wrap(writer, carrier, value.variable, value.type), _DEPTH - 1)
    _perform(writer, carrier.stores, value, container)


def _write_directly(writer: _Writer) -> None:
    _enclose(writer, writer.fill(templates.DIRECT_WRITES), templates.BLOCKS)


def _write_copy(writer: _Writer) -> None:
    _enclose(writer, writer.fill(templates.DIRECT_HARMLESS), templates.BLOCKS)


_DEPTH = 2
_MUTABLE_CARRIERS = tuple(carrier for carrier in templates.CARRIERS if carrier.stores)
_ROUTES: tuple[Callable[[_Writer, _Value, int], _Value], ...] = (
    _by_expression,
    _by_statement,
    _by_helper,
    _in_container,
    _by_later_store,
)
_WRITING_EPISODES = (*[_write_old] * 9, _write_directly)
_HARMLESS_EPISODES = (*[_write_fresh, _write_fresh_holder, _read_old] * 3, _write_copy)
