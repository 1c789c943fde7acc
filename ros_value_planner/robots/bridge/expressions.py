"""The expressions of a robot file. They have Python's syntax, but Python never executes them."""

import ast
import contextlib
import inspect
import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import MAX_NESTING
from ros_value_planner.messages.dynamic_messages import Pending
from ros_value_planner.messages.recovery import ErrorType

Functions = Mapping[str, Callable[..., Any]]

VARIABLE = re.compile(r"\?\w(?:[\w-]*\w)?")
_MAX_LENGTH = 1000
_QUOTED_OR_VARIABLE = re.compile(rf"""'[^']*'|"[^"]*"|({VARIABLE.pattern})""")
_VARIABLE_OR_FIRST_WORD = re.compile(rf"{VARIABLE.pattern}|^[a-z_0-9]+")
_CONSTANTS = {"true": True, "false": False, "pi": math.pi}
_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_ORDERINGS: dict[type, Callable[[float, float], bool]] = {
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}
_ALLOWED_NODES = (
    ast.BoolOp,
    ast.BinOp,
    ast.UnaryOp,
    ast.Compare,
    ast.IfExp,
    ast.Call,
    ast.keyword,
    ast.Constant,
    ast.Name,
    ast.Attribute,
    ast.Subscript,
    ast.List,
    ast.Tuple,
    ast.Load,
    ast.And,
    ast.Or,
    ast.Not,
    ast.USub,
    ast.Eq,
    ast.NotEq,
    ast.In,
    ast.NotIn,
    *_OPERATORS,
    *_ORDERINGS,
)


class EvaluationError(Exception):
    """An expression cannot be evaluated."""


class NaNError(EvaluationError):
    """An expression depends on a NaN, so its value is unknown."""


class NotYetKnownError(EvaluationError):
    """An expression depends on something that may still be sensed.

    `error` is the step's error type if the value does not come in time.
    """

    def __init__(self, cause: str, error: ErrorType = ErrorType.NONE) -> None:
        super().__init__(cause)
        self.error = error


def as_number(value: Any) -> float:
    """Convert a value to a float, which may be NaN. Raises EvaluationError."""
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise EvaluationError(f"'{str(value)[:40]}' is not a number") from None


def _as_real_number(value: Any) -> float:
    result = as_number(value)
    if math.isnan(result):
        raise NaNError("it is NaN")
    return result


def as_bool(value: Any) -> bool:
    """Convert a value to a bool. It may be text, as all of a robot file's scalars are."""
    if isinstance(value, str):
        return value.lower() not in ("", "false", "no", "off", "0")
    return bool(_as_real_number(value) if isinstance(value, float) else value)


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, bool) or isinstance(right, bool):
        return as_bool(left) == as_bool(right)
    if isinstance(left, int | float) or isinstance(right, int | float):
        return _as_real_number(left) == _as_real_number(right)
    return bool(left == right)


def _extreme(pick: Callable[..., float], *values: Any) -> float:
    """Apply min or max to one list or to several values. NaNs are ignored."""
    numbers = map(as_number, values[0] if len(values) == 1 else values)
    return pick((each for each in numbers if not math.isnan(each)), default=math.nan)


_BUILT_IN_FUNCTIONS: Functions = {
    "abs": lambda value: abs(as_number(value)),
    "min": lambda first, *rest: _extreme(min, first, *rest),
    "max": lambda first, *rest: _extreme(max, first, *rest),
    "len": lambda values: len(values),
    "any": lambda values: any(map(as_bool, values)),
    "index": lambda values, value: list(values).index(value),
    "radians": lambda degrees: math.radians(as_number(degrees)),
}


class Expression:
    """A parsed expression, which can be evaluated many times."""

    def __init__(self, text: str, place: Place, functions: Functions) -> None:
        """Parse the text, and check its calls against the signatures of `functions`.

        Raises InputError.
        """
        self.text = " ".join(text.split())
        self.place = place
        # A parameter such as ?to is not a Python name. This maps each substitute to its parameter.
        self._variables: dict[str, str] = {}
        if len(text) > _MAX_LENGTH:
            raise InputError(place, f"an expression may have {_MAX_LENGTH} characters")
        try:
            source = _QUOTED_OR_VARIABLE.sub(self._replace_variable, self.text)
            self._root = ast.parse(source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = getattr(error, "msg", "it is nested too deeply")
            raise self._error(f"cannot be read: {cause}") from None
        nodes = list(self._walk_and_check(self._root, {**_BUILT_IN_FUNCTIONS, **functions}, 0))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        called = [call.func for call in calls]
        names = [node for node in nodes if isinstance(node, ast.Name) and node not in called]
        # The parameters, results and fields that the expression needs.
        self.names = {self._name(node) for node in names} - _CONSTANTS.keys()
        # The function and the first argument of each call, if that is a parameter or a constant.
        self.lookups: list[tuple[str, str]] = []
        for call in calls:
            if call.args and (argument := self._literal_argument(call.args[0])):
                self.lookups.append((self._name(call.func), argument))

    def evaluate(self, names: Mapping[str, Any], functions: Functions) -> Any:
        """Return the expression's value. Raises EvaluationError."""
        try:
            return self._evaluate(self._root, names, {**_BUILT_IN_FUNCTIONS, **functions})
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise EvaluationError(f"{self.text}: {error}") from None

    def evaluate_or_pending(self, names: Mapping[str, Any], functions: Functions) -> Any:
        """Return the value, or a placeholder such as "<seen(cup_1)>" if it is not known yet."""
        with contextlib.suppress(NotYetKnownError):
            return self.evaluate(names, functions)

        def substitute(match: re.Match[str]) -> str:
            value = names.get(match[0].lower())
            return value.strip("<>") if isinstance(value, str) else match[0]

        return Pending(f"<{_VARIABLE_OR_FIRST_WORD.sub(substitute, self.text)}>")

    def _replace_variable(self, match: re.Match[str]) -> str:
        """Return a Python name for a parameter. Quoted text stays as it is."""
        if match[1] is None:
            return match[0]
        name = f"_{len(self._variables)}"
        self._variables[name] = match[1].lower()
        return name

    def _name(self, node: ast.expr) -> str:
        assert isinstance(node, ast.Name)
        return self._variables.get(node.id, node.id.lower())

    def _literal_argument(self, node: ast.expr) -> str:
        """Return a constant's text or a parameter's name. For any other node, return ""."""
        if isinstance(node, ast.Constant):
            return str(node.value)
        return self._variables.get(node.id, "") if isinstance(node, ast.Name) else ""

    def _error(self, cause: str) -> InputError:
        return InputError(self.place, f"'{self.text[:80]}' {cause}")

    def _walk_and_check(self, node: ast.AST, functions: Functions, depth: int) -> Iterator[ast.AST]:
        """Yield the node and all nodes below it. Raises InputError for one that is not allowed."""
        is_unsupported = isinstance(node, ast.Constant) and not isinstance(
            node.value, str | int | float
        )
        is_method = isinstance(node, ast.Call) and not isinstance(node.func, ast.Name)
        if is_unsupported or is_method or not isinstance(node, _ALLOWED_NODES):
            raise self._error("may have only fields, numbers, text, + - * /, tests and functions")
        if depth > MAX_NESTING:
            raise self._error(f"is nested more than {MAX_NESTING} deep")
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            name = self._name(node.func)
            if name not in functions:
                raise InputError(self.place, unknown("function", name, functions))
            try:
                keywords = {str(keyword.arg).lower(): None for keyword in node.keywords}
                inspect.signature(functions[name]).bind(*node.args, **keywords)
            except TypeError as error:
                raise self._error(f"calls {name} wrongly: {error}") from None
        yield node
        for child in ast.iter_child_nodes(node):
            yield from self._walk_and_check(child, functions, depth + 1)

    def _evaluate(self, node: ast.expr, names: Mapping[str, Any], functions: Functions) -> Any:
        def value_of(inner: ast.expr) -> Any:
            return self._evaluate(inner, names, functions)

        match node:
            case ast.Constant(value):
                return value
            case ast.Name():
                name = self._name(node)
                found = _CONSTANTS[name] if name in _CONSTANTS else _get_field(names, name)
                if isinstance(found, Pending):
                    raise NotYetKnownError(f"there is no result '{name}' yet")
                return found
            case ast.Attribute(owner, name):
                return _get_field(value_of(owner), name.lower())
            case ast.Subscript(owner, index):
                return value_of(owner)[int(value_of(index))]
            case ast.List(items) | ast.Tuple(items):
                return [value_of(item) for item in items]
            case ast.IfExp(test, body, otherwise):
                return value_of(body if as_bool(value_of(test)) else otherwise)
            case ast.BoolOp(op, parts):
                values = (as_bool(value_of(part)) for part in parts)
                return all(values) if isinstance(op, ast.And) else any(values)
            case ast.UnaryOp(ast.Not(), operand):
                return not as_bool(value_of(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return -as_number(value_of(operand))
            case ast.BinOp(left, op, right):
                return _calculate(value_of(left), op, value_of(right))
            case ast.Compare(left, relations, rights):
                sides = [value_of(side) for side in (left, *rights)]
                return all(map(_compare, sides, relations, sides[1:]))
        assert isinstance(node, ast.Call)
        keywords = {str(keyword.arg).lower(): value_of(keyword.value) for keyword in node.keywords}
        function = functions[self._name(node.func)]
        return function(*map(value_of, node.args), **keywords)


def _get_field(owner: Any, name: str) -> Any:
    """Return a field of a message, or that field of every message in a list."""
    if isinstance(owner, list):
        return [_get_field(item, name) for item in owner]
    if not (isinstance(owner, Mapping) and name in owner):
        raise EvaluationError(unknown("field", name, owner if isinstance(owner, Mapping) else ()))
    return owner[name]


def _calculate(left: Any, op: ast.operator, right: Any) -> Any:
    """Apply an arithmetic operator. "+" also joins two texts that are not both numbers."""
    try:
        return _OPERATORS[type(op)](as_number(left), as_number(right))
    except EvaluationError:
        if isinstance(op, ast.Add) and isinstance(left, str) and isinstance(right, str):
            return left + right
        raise


def _compare(left: Any, relation: ast.cmpop, right: Any) -> bool:
    match relation:
        case ast.Eq() | ast.NotEq():
            return _equal(left, right) == isinstance(relation, ast.Eq)
        case ast.In() | ast.NotIn():
            if isinstance(right, str):
                is_in = left in right
            else:
                is_in = any(_equal(left, item) for item in right)
            return is_in == isinstance(relation, ast.In)
    return _ORDERINGS[type(relation)](_as_real_number(left), _as_real_number(right))
