"""Writes a sequence as the C# statements that a person would."""

import re
from collections import Counter
from collections.abc import Collection as Several
from collections.abc import Iterable, Iterator, Mapping, Sequence
from string import ascii_lowercase
from typing import Final

from purity._uses.testing.operations import Form, Operation, Parameter, Type
from purity._uses.testing.sequences import (
    DEFAULT,
    Argument,
    Call,
    Collection,
    Compound,
    Constant,
    Formula,
    Function,
    Input,
    Null,
    Step,
    Steps,
    Stub,
    Variable,
    type_of,
)
from purity._uses.testing.spelling import Speller, cast, identifier, operand
from purity._uses.testing.variables import variable_names

OPERATORS: Final = {
    "op_Addition": "+",
    "op_Subtraction": "-",
    "op_Multiply": "*",
    "op_Division": "/",
    "op_Modulus": "%",
    "op_BitwiseAnd": "&",
    "op_BitwiseOr": "|",
    "op_ExclusiveOr": "^",
    "op_LeftShift": "<<",
    "op_RightShift": ">>",
    "op_UnsignedRightShift": ">>>",
    "op_Equality": "==",
    "op_Inequality": "!=",
    "op_LessThan": "<",
    "op_LessThanOrEqual": "<=",
    "op_GreaterThan": ">",
    "op_GreaterThanOrEqual": ">=",
    "op_UnaryPlus": "+",
    "op_UnaryNegation": "-",
    "op_LogicalNot": "!",
    "op_OnesComplement": "~",
}
_CONVERSIONS: Final = ("op_Implicit", "op_Explicit")
_PLACEHOLDER: Final = re.compile(r"\$([\d*=TE])")
_EXTENSION: Final = re.compile(r"\[([\w.]+)\](?=\w)")


class Script:
    """One sequence's statements and expressions."""

    def __init__(
        self,
        steps: Steps,
        types: Mapping[str, Type],
        speller: Speller,
        kept: Several[int] = (),
        inlined: Several[int] = (),
    ) -> None:
        """A step gets a variable if it is among `kept`, or if a later one uses it.

        One that is `inlined` is written where it is used, and has no statement.
        """
        self._steps, self._types, self._speller = steps, types, speller
        uses = Counter([*kept, *(index for step in steps for index in step.uses)])
        self._outs = {
            given.index
            for step in steps
            for parameter, given in step.arguments
            if parameter.is_out and isinstance(given, Variable)
            if not any(given.index in earlier.uses for earlier in steps[: steps.index(step)])
        }
        """The variables that an `out` argument declares."""
        self._inlined = {*inlined, *(index for index in self._outs if uses[index] == 1)}
        named = sorted(index for index in uses.keys() - self._inlined if steps[index].type)
        self.names = variable_names(steps, types, named)

    def statements(self, count: int) -> list[str]:
        """Those of the first steps."""
        absent = self._inlined | self._outs
        return [self.statement(index) for index in range(count) if index not in absent]

    def statement(self, index: int) -> str:
        step = self._steps[index]
        if index in self.names:
            return f"var {self.names[index]} = {self.expression(step)};"
        return f"{self.action(step)};"

    def action(self, step: Step) -> str:
        """An expression that may stand as a statement."""
        forms = (Form.METHOD, Form.SETTER, Form.CONSTRUCTOR)
        stands = step.operation and step.operation.form in forms
        return self.expression(step) if stands else f"_ = {self.expression(step)}"

    def expression(self, step: Step) -> str:
        """The step need not be one of the sequence's own."""
        is_awaited = step.operation and step.operation.awaited
        return f"await {self.call(step)}" if is_awaited else self.call(step)

    def call(self, step: Step) -> str:
        """As `expression`, but a task is not awaited."""
        operation = step.operation
        if operation is None:
            return self.input(step.inputs[0])
        passed = (pair for pair in step.arguments if not pair[0].is_member)
        arguments = [self._argument(step, *pair) for pair in passed]
        name = identifier(operation.name)
        match operation.form:
            case Form.CONSTRUCTOR:
                members = ((p.name, given) for p, given in step.arguments if p.is_member)
                return self._new(self._speller.type(operation.owner), arguments, members)
            case Form.OPERATOR:
                return self._operator(operation, arguments)
            case Form.FIELD:
                return f"{self._target(step)}.{name}"
            case Form.GETTER:
                return self._property(step, arguments)
            case Form.SETTER:
                return f"{self._property(step, arguments[:-1])} = {arguments[-1]}"
        if operation.type_arguments:
            name += f"<{', '.join(map(self._speller.type, operation.type_arguments))}>"
        return f"{self._target(step)}.{name}({', '.join(arguments)})"

    def _new(self, type_: str, arguments: list[str], members: Iterable[tuple[str, Input]]) -> str:
        settings = [f"{identifier(name)} = {self.input(given)}" for name, given in members]
        parentheses = f"({', '.join(arguments)})" if arguments or not settings else ""
        return f"new {type_}{parentheses} {_braced(settings) if settings else ''}".rstrip()

    def _target(self, step: Step) -> str:
        operation = step.operation
        assert operation is not None
        if not operation.receiver:
            return self._speller.type(operation.owner)
        if operation.is_hidden:
            return f"({cast(self._speller.type(operation.owner), self.input(step.inputs[0]))})"
        return self._primary(step.inputs[0])

    def _primary(self, given: Input, parameters: Sequence[str] = ()) -> str:
        """In parentheses, unless a member's name can follow it."""
        text = self.input(given, parameters)
        if isinstance(given, Variable) and given.index in self._inlined:
            step = self._steps[given.index]
            given = Call(step.operation, step.inputs) if step.operation else step.inputs[0]
        match given:
            case Formula(_, form) if re.match(r"\(\$T\)|\$0 ", form):
                return f"({text})"
            case Call(operation) if operation.form is Form.OPERATOR:
                return f"({text})"
            case Constant() | Function():
                return operand(text)
        return text

    def _property(self, step: Step, indices: list[str]) -> str:
        assert step.operation is not None
        if indices:
            return f"{self._target(step)}[{', '.join(indices)}]"
        return f"{self._target(step)}.{_property_name(step.operation)}"

    def _operator(self, operation: Operation, arguments: list[str]) -> str:
        if operation.name in _CONVERSIONS:
            return cast(self._speller.type(operation.result or ""), arguments[0])
        *left, right = (
            each if re.fullmatch(r"-[\w.]+", each) and arguments[1:] else operand(each)
            for each in arguments
        )
        symbol = OPERATORS[operation.name]
        return f"{left[0]} {symbol} {right}" if left else f"{symbol}{right}"

    def _argument(self, step: Step, parameter: Parameter, given: Input) -> str:
        """Is cast wherever the compiler might otherwise choose another overload."""
        operation = step.operation
        assert operation is not None
        has_rivals = operation.is_overloaded or operation.form is Form.OPERATOR
        if parameter.is_out:
            return self._out(step, given, parameter.type if has_rivals else None)
        text = self.input(given)
        if parameter.is_ref and isinstance(given, Variable):
            return f"ref {text}"
        if parameter.is_ref:  # No later step sees what the call leaves there.
            return f"ref new {self._speller.type(parameter.type)}[] {{ {text} }}[0]"
        if isinstance(given, Variable) and given.index in self._inlined:
            step = self._steps[given.index]
            given = given if step.operation else step.inputs[0]
        if isinstance(given, Collection | Function) and operation.form is not Form.OPERATOR:
            has_rivals = parameter.is_contested
        if has_rivals and self.type_of(given) != parameter.type:
            return cast(self._speller.type(parameter.type), text)
        return text

    def _out(self, step: Step, given: Input, type_: str | None) -> str:
        """With a type, if overloads may differ only in that."""
        spelled = self._speller.type(type_) if type_ else None
        if not isinstance(given, Variable) or given.index in self._inlined:
            return f"out {spelled} _" if spelled else "out _"
        is_first = step is next(user for user in self._steps if given.index in user.uses)
        name = self.names[given.index]
        return f"out {spelled or 'var'} {name}" if is_first else f"out {name}"

    def type_of(self, given: Input) -> str | None:
        return self._steps[given.index].type if isinstance(given, Variable) else type_of(given)

    def input(self, given: Input, parameters: Sequence[str] = ()) -> str:
        """`parameters` has the names of those of the lambda that it is in."""
        match given:
            case Variable(index) if index in self._inlined:
                return self.expression(self._steps[index])
            case Variable(index):
                return self.names[index]
            case Argument(index):
                return parameters[index]
            case Constant():
                return self._speller.constant(given)
            case Collection():
                return self._collection(given, parameters)
            case Function():
                return self._function(given)
            case Formula():
                return self._formula(given, parameters)
            case Stub(_, name, properties, items):
                results = zip(properties, items, strict=True)
                return self._new(name, [], (pair for pair in results if not _is_default(pair[1])))
            case Call(operation, items):
                return self.call(Step(operation, items))
            case Null():
                return "null"

    def _function(self, function: Function) -> str:
        count = len(function.type.parts) - 1
        letters = f"x{ascii_lowercase}" if count == 1 else ascii_lowercase
        free = [letter for letter in letters if letter not in self.names.values()]
        used = {part.index for part in _own_parts(function.items) if isinstance(part, Argument)}
        names = [free[index] if index in used else "_" for index in range(count)]
        body = self.input(function.items[0], names) if function.items else "{ }"
        return f"{names[0] if count == 1 else '(' + ', '.join(names) + ')'} => {body}"

    def _formula(self, formula: Formula, parameters: Sequence[str]) -> str:
        items = [self.input(item, parameters) for item in formula.items]
        for namespace in _EXTENSION.findall(formula.text):
            self._speller.mentioned.add(namespace)
            self._speller.imported.add(namespace)
        text = self._speller.type(_EXTENSION.sub("", formula.text))
        type_ = formula.type.name if formula.type else ""

        def expand(placeholder: re.Match[str]) -> str:
            match placeholder[1]:
                case "T":
                    return self._speller.type(type_)
                case "E":
                    return self._speller.type(type_[type_.index("<") + 1 : -1])
                case "*":
                    return ", ".join(items)
                case "=":
                    return ", ".join(map("[{}] = {}".format, items[::2], items[1::2]))
            index = int(placeholder[1])
            is_enclosed = text[placeholder.end() :].startswith((")", "]", " + "))
            return items[index] if is_enclosed else self._primary(formula.items[index], parameters)

        return _PLACEHOLDER.sub(expand, text).replace("{  }", "{ }", not items)

    def _collection(self, collection: Collection, parameters: Sequence[str]) -> str:
        type_, items = collection.type, [self.input(item, parameters) for item in collection.items]
        are_stubs = any(self._is_stub(item) for item in collection.items)
        is_evident = set(map(self.type_of, collection.items)) == {type_.parts[0]} and not are_stubs
        if type_.rank == 2:
            side = round(len(items) ** 0.5)
            items = [_braced(items[row * side :][:side]) for row in range(side)]
        if is_evident and type_.rank:
            return f"new[{',' * (type_.rank - 1)}] {_braced(items)}"
        contents = f" {_braced(items)}" if items or type_.rank else "()"
        return f"new {self._speller.type(type_.name)}{contents}"

    def _is_stub(self, given: Input) -> bool:
        """Its variable has the type of the class, and not of the interface."""
        inputs = self._steps[given.index].inputs if isinstance(given, Variable) else ()
        return bool(inputs) and isinstance(inputs[0], Stub)


def _own_parts(inputs: Iterable[Input]) -> Iterator[Input]:
    """Those that are in no further lambda."""
    for given in inputs:
        yield given
        if isinstance(given, Compound) and not isinstance(given, Function):
            yield from _own_parts(given.items)


def _is_default(given: Input) -> bool:
    return isinstance(given, Null) or (isinstance(given, Formula) and given.text == DEFAULT)


def _property_name(accessor: Operation) -> str:
    return identifier(accessor.name.partition("_")[2])


def _braced(items: list[str]) -> str:
    return f"{{ {', '.join(items)} }}" if items else "{ }"
