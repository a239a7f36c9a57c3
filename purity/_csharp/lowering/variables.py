"""Maps one function's C# variables to IR variables.

The solver ignores order, so `xs = xs.ToList(); xs.Add(1);` would seem to write the argument.
Giving each assignment a version of its own restores the order where it matters. An assignment
that is a step of a sequence hides the earlier values from the steps after it. Any other only adds
a value. Leaving a sequence joins all the values it had, which covers every jump out of it.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from purity._analysis.ir.builder import Builder
from purity._analysis.ir.instructions import NOTHING, Variable
from purity._csharp.binding import bound
from purity._csharp.library import layout
from purity._csharp.lowering.storage import Storage, StoragePlan
from purity._csharp.symbols.members import RefKind


class Variables:
    def __init__(self, builder: Builder, plan: StoragePlan, function: bound.Function) -> None:
        self._builder = builder
        self._plan = plan
        self._function = function
        self._has_loops = plan.scopes[function].has_loops
        self._plain: set[bound.Local] = set()
        """Those that are known to hold references directly, and to have a variable."""
        self._untracked: set[bound.Local] = set()
        self._storage: dict[bound.Local, Storage] = {}
        self._current: dict[bound.Local, Variable] = {}
        self._history: list[dict[bound.Local, list[Variable]]] = [{}]
        """For each open region, the versions of what it assigned, the one on entry first."""

    def storage(self, local: bound.Local) -> Storage:
        found = self._storage.get(local)
        if found is None:
            found = self._storage[local] = self._plan.storage(local, self._function)
        return found

    def bind(self, local: bound.Local, variable: Variable) -> None:
        """Says where a parameter or a capture already is."""
        self._current[local] = variable

    def home(self, local: bound.Local) -> Variable:
        """The IR variable that now holds its value or, if it is indirect, its address."""
        if local not in self._current:
            if self.storage(local) is not Storage.INDIRECT:
                if not layout.holds_references(local.type):
                    return NOTHING
                self._current[local] = self._builder.variable()
            elif local.ref_kind is RefKind.VALUE:
                self._current[local] = self._builder.new()
            else:
                self._current[local] = self._builder.variable()
        return self._current[local]

    def read(self, local: bound.Local) -> Variable:
        if local in self._plain:
            return self._current[local]
        if local in self._untracked:
            return NOTHING
        if not layout.holds_references(local.type):
            self._untracked.add(local)
            return NOTHING
        home = self.home(local)
        if self.storage(local) is Storage.INDIRECT:
            return self._builder.load(home)
        self._plain.add(local)
        return home

    def assign(self, local: bound.Local, value: Variable, *, replaces: bool = False) -> None:
        storage = self.storage(local)
        if storage is Storage.INDIRECT:
            self._builder.store(self.home(local), source=value, subject=local.name)
        elif not layout.holds_references(local.type):
            return
        elif storage is Storage.SINGLE:
            self._builder.copy(self.home(local), value)
        else:
            previous = NOTHING if replaces else self._current.get(local, NOTHING)
            self._add_version(local, previous, value)

    def _add_version(self, local: bound.Local, *values: Variable) -> None:
        # One that a loop may later add to needs a variable of its own.
        may_grow = self._has_loops and self._plan.is_assigned(local)
        version = NOTHING if may_grow else self._builder.union(*values)
        if version == NOTHING:
            version = self._builder.variable()
            self._builder.copy(version, *values)
        on_entry = self._current.get(local, NOTHING)
        self._history[-1].setdefault(local, [on_entry]).append(version)
        self._current[local] = version

    @contextmanager
    def identical(self, local: bound.Local, other: bound.Local) -> Iterator[None]:
        """Code that runs only if two variables hold one object, so either may stand for both."""
        plain = Storage.INDIRECT not in (self.storage(local), self.storage(other))
        if not plain or self._plan.is_assigned(local):
            yield
            return
        own, self._current[local] = self.home(local), self.home(other)
        yield
        self._current[local] = own

    def enter_region(self) -> None:
        """Starts code that control may leave early, or run again."""
        self._history.append({})

    def leave_region(self, *, repeats: bool = False) -> None:
        for local, (on_entry, *versions) in self._history.pop().items():
            if repeats and on_entry != NOTHING:
                self._builder.copy(on_entry, *versions)
            if on_entry == NOTHING and len(versions) == 1:
                self._history[-1].setdefault(local, [NOTHING]).append(versions[0])
            else:
                self._current[local] = on_entry
                self._add_version(local, on_entry, *versions)
