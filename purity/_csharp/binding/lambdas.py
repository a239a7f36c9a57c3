"""Lambdas and anonymous methods.

Overload resolution tries a lambda against many delegate types. Its body is bound once for each
distinct list of parameter types, with the returned values left unconverted, and the trial that
wins becomes the finished function.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import Final

from msgspec import Struct, field

from purity._csharp.binding import bound, conversions, shapes
from purity._csharp.binding.aggregates import anonymous_members
from purity._csharp.binding.bound import Local, Node
from purity._csharp.binding.coercion import classify, common_type, convert
from purity._csharp.binding.context import Body, Context, Frame
from purity._csharp.binding.conversions import Conversion
from purity._csharp.binding.functions import delegate_type, result_type, returning
from purity._csharp.binding.operands import Pending, PendingFunction, Thrown, is_void, known
from purity._csharp.binding.shapes import UNKNOWN
from purity._csharp.symbols import core, signatures, type_syntax
from purity._csharp.symbols.members import Parameter, RefKind
from purity._csharp.symbols.types import NamedType, Type
from purity._csharp.syntax import limits, tree
from purity._csharp.syntax.limits import LimitError

_STATEMENTS: Final = {
    tree.Block,
    tree.Invocation,
    tree.Assignment,
    tree.New,
    tree.Await,
    tree.Throw,
}

CARRIER: Final = "<range variables>"
"""The name of a parameter whose members are in scope, as a query's transparent identifier is."""


class Trial(Struct, eq=False):
    parameters: tuple[Local, ...]
    code: Node
    """A block, or the unconverted value of an expression body."""
    frame: Frame
    values: list[Node]
    """What it returns, unconverted."""
    finished: tuple[Type | None, bound.Function] | None = None


class UnboundLambda(PendingFunction):
    context: Context
    syntax: tree.Lambda
    declared: tuple[Parameter, ...] | None
    log: list[tuple[UnboundLambda, Sequence[Parameter]]] | None = None
    """If there is one, it is told of every trial that is asked for."""
    _trials: dict[tuple[Type, ...], Trial] = field(default_factory=dict)
    _origin: str = ""

    def traits(self) -> Hashable | None:
        """What remains to be seen is the `values` and the flaws of its trials."""
        written, body = self.syntax.parameters, self.syntax.body
        if self.syntax.returns or any(each.modifiers or each.default for each in written or ()):
            return None
        is_block = type(body) is tree.Block
        count = None if written is None else len(written)
        never_ends = _never_ends(body) if is_block else type(body) is tree.Throw
        return count, self._is_async, is_block, _may_return_nothing(body), never_ends

    def come_from(self, origin: str) -> None:
        self._origin = origin

    @property
    def declared_types(self) -> tuple[Type, ...] | None:
        return None if self.declared is None else tuple(each.type for each in self.declared)

    @property
    def _is_async(self) -> bool:
        return "async" in self.syntax.modifiers

    def trial(self, parameters: Sequence[Parameter]) -> Trial:
        if self.log is not None:
            self.log.append((self, parameters))
        if self.declared is not None:
            parameters = self.declared
        key = () if self.syntax.parameters is None else tuple([each.type for each in parameters])
        trial = self._trials.get(key)
        if trial is None:
            trial = self._trials[key] = self._bind(parameters)
        return trial

    def _bind(self, parameters: Sequence[Parameter]) -> Trial:
        frame = Frame(is_async=self._is_async, open_returns=[])
        context = self.context.nested(frame)
        declared = _declare(context, self.syntax, parameters)
        for each in declared:
            each.origin = self._origin
        _charge(context.body, self.syntax)
        code = context.bind(self.syntax.body)
        if isinstance(self.syntax.body, tree.Block):
            values = [each.value for each in frame.open_returns or () if each.value]
        else:
            values = [] if is_void(code) or type(code) is Thrown else [code]
        return Trial(declared, code, frame, values)

    def _takes(self, parameters: Sequence[Parameter]) -> bool:
        written = self.syntax.parameters
        if written is None:
            return True
        return len(written) == len(parameters) and all(
            type_syntax.ref_kind(own.modifiers) is given.ref_kind
            for own, given in zip(written, parameters, strict=True)
        )

    def result(self, parameters: Sequence[Parameter], wanted: Type | None = None) -> Type | None:
        if self.syntax.returns:
            return self.context.scope.resolve_return_type(self.syntax.returns)
        if not self._takes(parameters):
            return None
        values = self.trial(parameters).values
        found = common_type(values) or _natural_function(values)
        if not self._is_async:
            return found
        if (
            found
            and type(wanted) is NamedType
            and len(wanted.arguments) == 1
            and shapes.is_task(wanted)
        ):
            return wanted.definition.construct((found,))
        task = "System.Threading.Tasks.Task"
        return core.well_known(f"{task}`1", found) if found else core.well_known(task)

    def natural_type(self) -> Type | None:
        if self.declared is None:
            return None
        return delegate_type(self.declared, self.result(self.declared))

    def fit(self, target: Type) -> Conversion | None:
        signature = shapes.function_signature(target)
        if signature is None:
            return self.fit_naturally(target)
        if not (self._takes(signature.parameters) and self._agrees_with(signature.parameters)):
            return None
        returns = signature.return_type
        if self._is_async and not (
            returns is None or shapes.is_task(returns) or shapes.is_unseen(returns)
        ):
            return None
        result = result_type(returns, self._is_async)
        if result is None and not _may_return_nothing(self.syntax.body):
            return None
        trial = self.trial(signature.parameters)
        whole = Conversion(conversions.Kind.OTHER, None, trial.frame.flaws)
        if result is None:
            return None if isinstance(self.syntax.body, tree.Block) and trial.values else whole
        if not trial.values:
            return whole if _never_ends(self.syntax.body) else None
        returned = [classify(each, result) for each in trial.values]
        return conversions.combine([whole, *returned], conversions.OTHER)

    def _agrees_with(self, parameters: Sequence[Parameter]) -> bool:
        return all(
            conversions.identical(own.type, given.type)
            or own.type.has_missing_part
            or given.type.has_missing_part
            for own, given in zip(self.declared or (), parameters, strict=False)
        )

    def matches_exactly(self, target: Type) -> bool:
        signature = shapes.function_signature(target)
        result = signature and result_type(signature.return_type, self._is_async)
        if not (signature and result):
            return False
        values = self.trial(signature.parameters).values
        if found := common_type(values):
            return conversions.identical(found, result)
        return bool(values) and all(
            isinstance(each, Pending) and each.matches_exactly(result) for each in values
        )

    def complete(self, target: Type) -> Node:
        signature = shapes.function_signature(target) or shapes.signature(self.natural_type())
        parameters = signature.parameters if signature else ()
        returns = signature.return_type if signature else UNKNOWN
        trial = self.trial(parameters)
        if trial.finished and not _serves(trial, returns):
            trial = self._bind(self.declared or parameters)
        if trial.finished is None:
            trial.finished = returns, self._finish(trial, returns)
            self.context.frame.flaws += trial.frame.flaws
        is_tree = shapes.full_name(target).startswith("System.Linq.Expressions.")
        return bound.Lambda(self.span, known(target), trial.finished[1], is_tree)

    def _finish(self, trial: Trial, returns: Type | None) -> bound.Function:
        result = result_type(returns, self._is_async)
        body = trial.code
        if isinstance(self.syntax.body, tree.Block):
            for each in trial.frame.open_returns or ():
                each.value = each.value and convert(each.value, result)
        else:
            body = returning(body, None if is_void(body) else result)
        returns_ref = any(type(each) is bound.AddressOf for each in trial.values)
        function = bound.Function(
            trial.parameters, body, known(returns), returns_ref, self._is_async
        )
        if attributes := signatures.read_attributes(self.context.scope, self.syntax.attributes):
            function.heading = bound.Heading("", self.span, attributes)
        return function


def bind_lambda(context: Context, syntax: tree.Lambda) -> Node:
    written = syntax.parameters
    is_typed = written is not None and all(each.type for each in written)
    declared = signatures.read_parameters(context.scope, written or ()) if is_typed else None
    return UnboundLambda(syntax.span, None, context, syntax, declared)


def _charge(body: Body, syntax: tree.Lambda) -> None:
    """Counts one more binding of a lambda. No other code of a member is bound more than once."""
    body.lambdas_bound += 1
    if body.lambdas_bound > limits.MOST_TRIALS:
        raise LimitError(f"its lambdas can be read in more than {limits.MOST_TRIALS:,} ways")
    if id(syntax) in body.lambdas_met:
        body.nodes_rebound += _size_of(syntax.body)
        if body.nodes_rebound > limits.MOST_REBINDING:
            steps = f"{limits.MOST_REBINDING:,} steps"
            raise LimitError(f"trying its lambdas against overloads takes more than {steps}")
    body.lambdas_met[id(syntax)] = syntax


def _size_of(code: tree.Node) -> int:
    """In syntax nodes. A lambda inside counts as one, since it is charged for itself."""
    nodes = [code]
    for node in nodes:
        if type(node) is not tree.Lambda:
            nodes += tree.children(node)
    return len(nodes)


def _declare(
    context: Context, syntax: tree.Lambda, given: Sequence[Parameter]
) -> tuple[Local, ...]:
    if syntax.parameters is None:
        return tuple(Local("", known(each.type), each.ref_kind) for each in given)
    declared = []
    for index, written in enumerate(syntax.parameters):
        type_ = given[index].type if index < len(given) else None
        ref_kind = type_syntax.ref_kind(written.modifiers) if written.modifiers else RefKind.VALUE
        if written.name == CARRIER:
            local = Local("", type_)
            context.names.own.update(anonymous_members(bound.Variable(syntax.span, type_, local)))
        else:
            local = context.declare(written.name, type_, ref_kind)
        declared.append(local)
    if [each.name for each in declared].count("_") > 1:
        del context.names.own["_"]
    return tuple(declared)


def _serves(trial: Trial, returns: Type | None) -> bool:
    """Whether a function that was finished for one of several ambiguous calls suits another."""
    assert trial.finished
    previous = trial.finished[0]
    if previous == returns:
        return True
    return previous is not None and all(shapes.is_unseen(each.type) for each in trial.values)


def _natural_function(values: list[Node]) -> Type | None:
    found = (each.natural_type() for each in values if isinstance(each, PendingFunction))
    return next(filter(None, found), None)


def _may_return_nothing(body: tree.Node) -> bool:
    while type(body) is tree.ConditionalAccess:
        body = body.access
    return body.operator in ("++", "--") if type(body) is tree.Unary else type(body) in _STATEMENTS


def _never_ends(body: tree.Node) -> bool:
    """Whether code without a `return` may still serve where a value is wanted."""
    match body:
        case tree.Block(statements=[*_, last]):
            return _never_ends(last)
        case tree.ExpressionStatement():
            return _never_ends(body.expression)
        case tree.If(otherwise=otherwise) if otherwise:
            return _never_ends(body.then) and _never_ends(otherwise)
        case tree.While(condition=tree.Literal(value=True)) | tree.For(condition=None):
            return True
        case tree.Try() | tree.Using() | tree.Lock():
            return _never_ends(body.body)
    return isinstance(body, tree.Throw)
