"""Making the calls of one step, and judging what comes back."""

import asyncio
import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.any_type import MessageError, Pending
from ros_value_planner.messages.bus import (
    Bus,
    PeerError,
    PeerLostError,
    RefusedError,
    within_robot_time,
)
from ros_value_planner.messages.people import HelpRequest, Reply
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import ForeignMessage, RobotCall
from ros_value_planner.plugins import SkillError, load_plugin
from ros_value_planner.robots.bridge.calls import Call, Kind
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.expressions import (
    VARIABLE,
    Expression,
    Functions,
    NotYetError,
    UnreadableError,
    truth,
)
from ros_value_planner.robots.bridge.robot_file import full_type, ros_name
from ros_value_planner.robots.bridge.templates import as_yaml
from ros_value_planner.world.facts import Fact

_POLL_SECONDS = 0.1
_SUMMARY_LENGTH = 200
# The monitor closes its own question, and should be the first to.
_QUESTION_MARGIN = 2.0


@dataclass
class Caller:
    """With no `endpoints`, it is a dry run."""

    bus: Bus
    endpoints: Endpoints | None
    skill_id: str
    step: Fact
    arguments: Mapping[str, Any]
    functions: Functions
    # The latest of each name, from this step or an earlier one.
    results: dict[str, Any]
    patience: float
    # Only a goal that moves the robot is written down, and must stop before the next skill.
    moves_robot: bool = True

    async def make(self, call: Call) -> None:
        """Raises SkillError."""
        if (prepared := await self._prepare(call)) is None:
            return
        inputs, fields = prepared
        name, seconds = call.name, call.entry.deadline
        if call.kind is Kind.ASK:
            name = VARIABLE.sub(lambda match: self.arguments[match[0].lower()], name)
        elif call.kind is Kind.PLANSYS2:
            fields = {"action": self.step.name, "arguments": list(self.step.arguments), **fields}
        if self.endpoints is None:
            self._tell(call.kind, name, call.type, fields)
            return
        try:
            work = self._dispatch(call, name, inputs, fields)
            reply = await within_robot_time(
                self.bus, seconds + _QUESTION_MARGIN * (call.kind is Kind.ASK), work
            )
        except TimeoutError:
            cause = f"'{name}' did not finish within {seconds:g} s"
            raise SkillError(cause, ErrorType.TIMEOUT) from None
        if call.entry.result:
            self.results[call.entry.result] = reply.fields
        self._judge(call, reply, {**self.names(), **inputs, **reply.fields})

    def names(self) -> dict[str, Any]:
        return {**self.results, **self.arguments}

    async def send(
        self, kind: Kind, name: str, type_: str, fields: Mapping[str, Any]
    ) -> ForeignMessage:
        assert self.endpoints is not None
        told = self._tell(kind, name, type_, fields)
        with _as_skill_errors():
            reply = await self.endpoints.send(
                kind, name, type_, fields, is_tracked=self.moves_robot
            )
        status = {"goal_status": reply.status} if kind is Kind.ACTION else {}
        result = as_yaml({**status, **reply.fields})
        self.bus.publish(ports.ROBOT_CALLS, replace(told, stamp=self.bus.now(), result=result))
        return reply

    def _tell(self, kind: Kind, name: str, type_: str, fields: Mapping[str, Any]) -> RobotCall:
        request = str(fields) if isinstance(fields, Pending) else as_yaml(fields)
        told = RobotCall(self.bus.now(), self.skill_id, kind, name, type_, request)
        self.bus.publish(ports.ROBOT_CALLS, replace(told, dry_run=self.endpoints is None))
        return told

    async def _prepare(self, call: Call) -> tuple[Any, Any] | None:
        """None if it is to be left out. What has only just come into view is waited for."""

        def evaluate(expression: Expression, names: Mapping[str, Any]) -> Any:
            value = expression.value if self.endpoints else expression.value_or_pending
            return value(names, self.functions)

        deadline = self.bus.now() + self.patience
        while True:
            try:
                is_wanted = call.when is None or truth(evaluate(call.when, self.names()))
                return call.prepared(self.names(), evaluate) if is_wanted else None
            except NotYetError as error:
                if self.bus.now() >= deadline:
                    raise SkillError(str(error), error.error) from None
            except UnreadableError as error:
                raise SkillError(str(error), ErrorType.STRATEGY_ERROR) from None
            await asyncio.sleep(_POLL_SECONDS)

    async def _dispatch(self, call: Call, name: str, inputs: Any, fields: Any) -> ForeignMessage:
        if call.type:
            return await self.send(call.kind, name, call.type, fields)
        self._tell(call.kind, name, "", fields)
        if call.kind is Kind.ASK:
            with _as_skill_errors():
                answer = await self.bus.call(
                    ports.ASK_PERSON, HelpRequest(name, call.entry.deadline)
                )
            if answer.reply is not Reply.YES:
                said = "a person said no" if answer.reply is Reply.NO else "nobody answered"
                raise SkillError(f"{said}, to '{name}'", ErrorType.STRATEGY_ERROR)
            return ForeignMessage({})
        try:
            return ForeignMessage(
                dict(await load_plugin("skill", name)(_Context(self, fields)) or {})
            )
        except SkillError:
            raise
        except Exception as error:  # another package's code can raise anything
            raise SkillError(
                f"the skill '{name}' raised {error!r}", ErrorType.STRATEGY_ERROR
            ) from None

    def _judge(self, call: Call, reply: ForeignMessage, names: Mapping[str, Any]) -> None:
        """An aborted goal has failed, whatever its result says, unless the file allows for that."""

        def holds(condition: Expression) -> bool:
            with contextlib.suppress(UnreadableError):  # results differ from release to release
                return truth(condition.value(names, self.functions))
            return False

        is_ended = reply.status == "succeeded" or (
            call.entry.even_if_aborted and reply.status == "aborted"
        )
        if is_ended and (
            holds(call.succeeds_if) if call.succeeds_if else reply.fields.get("success", True)
        ):
            return
        error = next((error for error, test in call.errors.items() if holds(test)), ErrorType.NONE)
        raise SkillError(_failure(call.name, reply), error)


def _failure(name: str, reply: ForeignMessage) -> str:
    how = "failed" if reply.status == "succeeded" else f"was {reply.status}"
    said = ", ".join(f"{key} {value}" for key, value in _scalars(reply.fields, 2))
    return f"'{name}' {how}" + f" ({said[:_SUMMARY_LENGTH]})" * bool(said)


def _scalars(fields: Mapping[str, Any], depth: int) -> Iterator[tuple[str, Any]]:
    for name, value in fields.items():
        if isinstance(value, Mapping) and depth > 1:
            yield from ((f"{name}.{key}", inner) for key, inner in _scalars(value, depth - 1))
        elif value and not isinstance(value, Mapping | list):
            yield name, f"{value:g}" if isinstance(value, float) else value


@contextlib.contextmanager
def _as_skill_errors() -> Iterator[None]:
    try:
        yield
    except PeerLostError as error:
        raise SkillError(str(error), ErrorType.HARDWARE_FAULT) from None
    except (RefusedError, MessageError) as error:
        raise SkillError(str(error), ErrorType.SCRIPT_PARSING_ERROR) from None
    except PeerError as error:
        raise SkillError(str(error)) from None


@dataclass(frozen=True)
class _Context:
    """What a Python skill is given."""

    _caller: Caller
    inputs: Mapping[str, Any]

    def evaluate(self, expression: str) -> Any:
        functions = self._caller.functions
        try:
            return Expression(expression, Place("skill"), functions).value(
                self._caller.names(), functions
            )
        except (InputError, UnreadableError) as error:
            raise SkillError(str(error), getattr(error, "error", "")) from None

    async def send_goal(self, name: str, type: str, goal: Mapping[str, Any]) -> Mapping[str, Any]:
        reply = await self._caller.send(
            Kind.ACTION, ros_name(name), full_type(type, "action"), goal
        )
        if reply.status != "succeeded":
            raise SkillError(_failure(name, reply))
        return reply.fields

    async def call(self, name: str, type: str, request: Mapping[str, Any]) -> Mapping[str, Any]:
        reply = await self._caller.send(
            Kind.SERVICE, ros_name(name), full_type(type, "srv"), request
        )
        return reply.fields

    async def publish(self, name: str, type: str, message: Mapping[str, Any]) -> None:
        await self._caller.send(Kind.TOPIC, ros_name(name), full_type(type, "msg"), message)
