"""Has the runner run one sequence, as `data/runner/Execution/Interpreter.cs` does."""

from collections.abc import Iterable

from msgspec import Struct

from purity._uses.testing.runner import Runner
from purity._uses.testing.sequences import (
    Argument,
    Collection,
    Constant,
    Function,
    Input,
    Null,
    Step,
    Steps,
    Variable,
)


class Value(Struct, frozen=True):
    exact: str | None = None
    """The handle of its type, or `None` for null."""
    text: str | None = None
    """The text of a `Constant`, if it is one."""
    digest: int = 0
    """A hash of its nearest state."""


class Outcome(Struct, frozen=True, kw_only=True):
    values: tuple[Value, ...]
    """Each variable as it was at the end, up to the step that threw."""
    changed: tuple[int, ...]
    """The variables whose digests the last step changed."""
    thrown: str | None = None
    """The type of the exception."""


def run(runner: Runner, steps: Steps) -> Outcome | None:
    """`None` if the process was lost."""
    return runner.ask("run", {"steps": encoded(steps)}, Outcome)


def encoded(steps: Iterable[Step]) -> list[object]:
    """As the runner's `Step[]`."""
    return [
        {
            "member": step.operation and step.operation.handle,
            "exact": step.operation and step.operation.exact,
            "inputs": list(map(_encoded, step.inputs)),
        }
        for step in steps
    ]


def _encoded(given: Input) -> dict[str, object]:
    match given:
        case Variable(index):
            return {"kind": "variable", "index": index}
        case Constant(type_, text):
            return {"kind": "constant", "type": type_.handle, "text": text}
        case Collection(type_, items):
            return {"kind": "collection", "type": type_.handle, "items": [*map(_encoded, items)]}
        case Function(type_, items):
            return {"kind": "function", "type": type_.handle, "items": [*map(_encoded, items)]}
        case Argument(index):
            return {"kind": "parameter", "index": index}
    assert isinstance(given, Null), "only the runner itself makes the others"
    return {"kind": "null"}
