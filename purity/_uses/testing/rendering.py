"""Writes a sequence as the C# statements that a person would."""

import re
from collections.abc import Collection as Several
from collections.abc import Mapping
from typing import Final

from purity._uses.testing.operations import Form, Operation, Parameter, Type
from purity._uses.testing.sequences import (
    Collection,
    Constant,
    Function,
    Input,
    Null,
    Step,
    Steps,
    Variable,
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


def can_render(operation: Operation) -> bool:
    """The other operators, such as `++` and `true`, are no plain expressions."""
    return operation.form is not Form.OPERATOR or operation.name in (*OPERATORS, *_CONVERSIONS)


class Script:
    """One sequence's statements and expressions."""

    def __init__(
        self, steps: Steps, types: Mapping[str, Type], speller: Speller, kept: Several[int] = ()
    ) -> None:
        """A step gets a variable if a later one uses it, or if it is among `kept`."""
        self._steps, self._types, self._speller = steps, types, speller
        used = {*kept, *(index for step in steps for index in step.uses)}
        self.names = variable_names(steps, types, sorted(each for each in used if steps[each].type))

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
        operation = step.operation
        if operation is None:
            return self.input(step.inputs[0])
        given = step.inputs[bool(operation.receiver) :]
        pairs = zip(operation.parameters, given, strict=True)
        arguments = [self._argument(operation, *pair) for pair in pairs]
        name = identifier(operation.name)
        match operation.form:
            case Form.CONSTRUCTOR:
                return f"new {self._speller.type(operation.owner)}({', '.join(arguments)})"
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

    def member(self, receiver: str, operation: Operation) -> str:
        """Calls a method or a getter without parameters on any expression."""
        if operation.form is Form.GETTER:
            return f"{self._as_owner(receiver, operation)}.{_property_name(operation)}"
        return f"{self._as_owner(receiver, operation)}.{identifier(operation.name)}()"

    def _target(self, step: Step) -> str:
        operation = step.operation
        assert operation is not None
        if not operation.receiver:
            return self._speller.type(operation.owner)
        return self._as_owner(self.input(step.inputs[0]), operation)

    def _as_owner(self, receiver: str, operation: Operation) -> str:
        if operation.is_hidden:
            return f"({cast(self._speller.type(operation.owner), receiver)})"
        return receiver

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

    def _argument(self, operation: Operation, parameter: Parameter, given: Input) -> str:
        """Is cast wherever the compiler might otherwise choose another overload."""
        has_rivals = operation.is_overloaded or operation.form is Form.OPERATOR
        if parameter.is_out:
            return f"out {self._speller.type(parameter.type)} _" if has_rivals else "out _"
        text = self.input(given)
        if parameter.is_ref:  # No later step sees what the call leaves there.
            return f"ref new {self._speller.type(parameter.type)}[] {{ {text} }}[0]"
        if isinstance(given, Collection | Function) and operation.form is not Form.OPERATOR:
            has_rivals = parameter.is_contested
        if has_rivals and self._type_of(given) != parameter.type:
            return cast(self._speller.type(parameter.type), text)
        return text

    def _type_of(self, given: Input) -> str | None:
        match given:
            case Variable(index):
                return self._steps[index].type
            case Constant(type_) | Collection(type_):
                return type_.name
        return None

    def input(self, given: Input) -> str:
        match given:
            case Variable(index):
                return self.names[index]
            case Constant():
                return self._speller.constant(given)
            case Collection():
                return self._collection(given)
            case Function(type_, index, items):
                count = len(type_.parts) - 1
                names = ["x" if each == index else "_" for each in range(count)]
                body = "x" if index is not None else self.input(items[0]) if items else "{ }"
                return f"{names[0] if count == 1 else '(' + ', '.join(names) + ')'} => {body}"
            case Null():
                return "null"

    def _collection(self, collection: Collection) -> str:
        type_, items = collection.type, list(map(self.input, collection.items))
        is_evident = {self._type_of(each) for each in collection.items} == {type_.parts[0]}
        if type_.rank == 2:
            side = round(len(items) ** 0.5)
            items = [_braced(items[row * side :][:side]) for row in range(side)]
        if is_evident and type_.rank:
            return f"new[{',' * (type_.rank - 1)}] {_braced(items)}"
        return f"new {self._speller.type(type_.name)} {_braced(items)}"


def _property_name(accessor: Operation) -> str:
    return identifier(accessor.name.partition("_")[2])


def _braced(items: list[str]) -> str:
    return f"{{ {', '.join(items)} }}" if items else "{ }"
