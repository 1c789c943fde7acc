"""The expressions of a robot file. They look like Python's, but are only parsed, and never run."""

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
from ros_value_planner.messages.any_type import Pending
from ros_value_planner.messages.recovery import ErrorType

Functions = Mapping[str, Callable[..., Any]]

VARIABLE = re.compile(r"\?\w(?:[\w-]*\w)?")
_MAX_LENGTH = 1000
_QUOTED_OR_VARIABLE = re.compile(rf"""'[^']*'|"[^"]*"|({VARIABLE.pattern})""")
_WORDS = {"true": True, "false": False, "pi": math.pi}
_ARITHMETIC: dict[type, Callable[[float, float], float]] = {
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
_SYNTAX = (
    *(ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Compare, ast.IfExp, ast.Call, ast.keyword),
    *(ast.Constant, ast.Name, ast.Attribute, ast.Subscript, ast.List, ast.Tuple, ast.Load),
    *(ast.And, ast.Or, ast.Not, ast.USub, ast.Eq, ast.NotEq, ast.In, ast.NotIn),
    *_ARITHMETIC,
    *_ORDERINGS,
)


class UnreadableError(Exception):
    """An expression has no value."""


class UnmeasuredError(UnreadableError):
    """It depends on a NaN."""


class NotYetError(UnreadableError):
    """It depends on something that may yet be sensed."""

    def __init__(self, cause: str, error: ErrorType = ErrorType.NONE) -> None:
        super().__init__(cause)
        self.error = error


def number(value: Any) -> float:
    try:
        return float(value)
    except (TypeError, ValueError, OverflowError):
        raise UnreadableError(f"'{str(value)[:40]}' is not a number") from None


def _measured(value: Any) -> float:
    if math.isnan(result := number(value)):
        raise UnmeasuredError("it is NaN")
    return result


def truth(value: Any) -> bool:
    """A scalar of the file is text until it is used."""
    if isinstance(value, str):
        return value.lower() not in ("", "false", "no", "off", "0")
    return bool(_measured(value) if isinstance(value, float) else value)


def _equal(left: Any, right: Any) -> bool:
    if isinstance(left, bool) or isinstance(right, bool):
        return truth(left) == truth(right)
    if isinstance(left, int | float) or isinstance(right, int | float):
        return _measured(left) == _measured(right)
    return bool(left == right)


def _extreme(pick: Callable[..., float], *values: Any) -> float:
    numbers = map(number, values[0] if len(values) == 1 else values)
    return pick((each for each in numbers if not math.isnan(each)), default=math.nan)


ARITHMETIC: Functions = {
    "abs": lambda value: abs(number(value)),
    "min": lambda first, *rest: _extreme(min, first, *rest),
    "max": lambda first, *rest: _extreme(max, first, *rest),
    "len": lambda values: len(values),
    "any": lambda values: any(map(truth, values)),
    "index": lambda values, value: list(values).index(value),
    "radians": lambda degrees: math.radians(number(degrees)),
}


class Expression:
    def __init__(self, text: str, place: Place, functions: Functions) -> None:
        """Only the signatures of `functions` are used."""
        self.text, self.place = " ".join(text.split()), place
        # An action's parameters are no Python names, so each is replaced by one.
        self._variables: dict[str, str] = {}
        if len(text) > _MAX_LENGTH:
            raise InputError(place, f"an expression may have {_MAX_LENGTH} characters")
        try:
            source = _QUOTED_OR_VARIABLE.sub(self._stand_in, self.text)
            self._root = ast.parse(source, mode="eval").body
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            cause = getattr(error, "msg", "it is nested too deeply")
            raise self._error(f"cannot be read: {cause}") from None
        nodes = list(self._checked(self._root, {**ARITHMETIC, **functions}, 0))
        calls = [node for node in nodes if isinstance(node, ast.Call)]
        names = (n for n in nodes if isinstance(n, ast.Name) and n not in [c.func for c in calls])
        self.names = {self._name(node) for node in names} - _WORDS.keys()
        # Each function whose first argument is a parameter or plain text, with that argument.
        self.lookups = [
            (self._name(call.func), first)
            for call in calls
            if call.args and (first := self._subject(call.args[0]))
        ]

    def value(self, names: Mapping[str, Any], functions: Functions) -> Any:
        try:
            return self._value(self._root, names, {**ARITHMETIC, **functions})
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            raise UnreadableError(f"{self.text}: {error}") from None

    def value_or_pending(self, names: Mapping[str, Any], functions: Functions) -> Any:
        with contextlib.suppress(NotYetError):
            return self.value(names, functions)

        def filled_in(match: re.Match[str]) -> str:
            value = names.get(match[0].lower())
            return value.strip("<>") if isinstance(value, str) else match[0]

        return Pending(f"<{re.sub(rf'{VARIABLE.pattern}|^[a-z_0-9]+', filled_in, self.text)}>")

    def _stand_in(self, match: re.Match[str]) -> str:
        if match[1] is None:
            return match[0]
        self._variables[name := f"_{len(self._variables)}"] = match[1].lower()
        return name

    def _name(self, node: ast.expr) -> str:
        assert isinstance(node, ast.Name)
        return self._variables.get(node.id, node.id.lower())

    def _subject(self, node: ast.expr) -> str:
        if isinstance(node, ast.Constant):
            return str(node.value)
        return self._variables.get(node.id, "") if isinstance(node, ast.Name) else ""

    def _error(self, cause: str) -> InputError:
        return InputError(self.place, f"'{self.text[:80]}' {cause}")

    def _checked(self, node: ast.AST, functions: Functions, depth: int) -> Iterator[ast.AST]:
        is_odd = isinstance(node, ast.Constant) and not isinstance(node.value, str | int | float)
        is_method = isinstance(node, ast.Call) and not isinstance(node.func, ast.Name)
        if is_odd or is_method or not isinstance(node, _SYNTAX):
            raise self._error("may have only fields, numbers, text, + - * /, tests and functions")
        if depth > MAX_NESTING:
            raise self._error(f"is nested more than {MAX_NESTING} deep")
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name):
            if (name := self._name(node.func)) not in functions:
                raise InputError(self.place, unknown("function", name, functions))
            try:
                keywords = {str(keyword.arg).lower(): None for keyword in node.keywords}
                inspect.signature(functions[name]).bind(*node.args, **keywords)
            except TypeError as error:
                raise self._error(f"calls {name} wrongly: {error}") from None
        yield node
        for child in ast.iter_child_nodes(node):
            yield from self._checked(child, functions, depth + 1)

    def _value(self, node: ast.expr, names: Mapping[str, Any], functions: Functions) -> Any:
        def of(inner: ast.expr) -> Any:
            return self._value(inner, names, functions)

        match node:
            case ast.Constant(value):
                return value
            case ast.Name():
                name = self._name(node)
                found = _WORDS[name] if name in _WORDS else _field(names, name)
                if isinstance(found, Pending):
                    raise NotYetError(f"there is no result '{name}' yet")
                return found
            case ast.Attribute(owner, name):
                return _field(of(owner), name.lower())
            case ast.Subscript(owner, index):
                return of(owner)[int(of(index))]
            case ast.List(items) | ast.Tuple(items):
                return [of(item) for item in items]
            case ast.IfExp(test, body, otherwise):
                return of(body if truth(of(test)) else otherwise)
            case ast.BoolOp(op, parts):
                return (all if isinstance(op, ast.And) else any)(truth(of(p)) for p in parts)
            case ast.UnaryOp(op, operand):
                return not truth(of(operand)) if isinstance(op, ast.Not) else -number(of(operand))
            case ast.BinOp(left, op, right):
                return _calculated(of(left), op, of(right))
            case ast.Compare(left, relations, rights):
                sides = [of(side) for side in (left, *rights)]
                return all(map(_compared, sides, relations, sides[1:]))
        assert isinstance(node, ast.Call)
        keywords = {str(keyword.arg).lower(): of(keyword.value) for keyword in node.keywords}
        return functions[self._name(node.func)](*map(of, node.args), **keywords)


def _field(owner: Any, name: str) -> Any:
    if isinstance(owner, list):
        return [_field(item, name) for item in owner]
    if not (isinstance(owner, Mapping) and name in owner):
        raise UnreadableError(unknown("field", name, owner if isinstance(owner, Mapping) else ()))
    return owner[name]


def _calculated(left: Any, op: ast.operator, right: Any) -> float | str:
    try:
        return _ARITHMETIC[type(op)](number(left), number(right))
    except UnreadableError:
        if isinstance(op, ast.Add) and isinstance(left, str) and isinstance(right, str):
            return left + right
        raise


def _compared(left: Any, relation: ast.cmpop, right: Any) -> bool:
    match relation:
        case ast.Eq() | ast.NotEq():
            return _equal(left, right) == isinstance(relation, ast.Eq)
        case ast.In() | ast.NotIn():
            is_in = left in right if isinstance(right, str) else any(_equal(left, r) for r in right)
            return is_in == isinstance(relation, ast.In)
    return _ORDERINGS[type(relation)](_measured(left), _measured(right))
