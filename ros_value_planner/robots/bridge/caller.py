"""Makes the calls of one step, and decides from each reply whether the call succeeded."""

import asyncio
import contextlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.errors import InputError, Place
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import (
    Bus,
    PeerError,
    PeerLostError,
    RefusedError,
    with_robot_timeout,
)
from ros_value_planner.messages.dynamic_messages import MessageError, Pending
from ros_value_planner.messages.people import HelpRequest, Reply
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import ForeignMessage, RobotCall
from ros_value_planner.plugins import SkillError, load_plugin
from ros_value_planner.robots.bridge.calls import Call, CallKind, RenderedCall
from ros_value_planner.robots.bridge.endpoints import Endpoints
from ros_value_planner.robots.bridge.expressions import (
    VARIABLE,
    EvaluationError,
    Expression,
    Functions,
    NotYetKnownError,
    as_bool,
)
from ros_value_planner.robots.bridge.robot_file import checked_ros_name, full_type
from ros_value_planner.robots.bridge.templates import as_yaml
from ros_value_planner.world.facts import Fact

_POLL_SECONDS = 0.1
_MAX_SUMMARY_LENGTH = 200
# A call with `again_if` is repeated after this time, in which a gripper has come to rest.
_AGAIN_SECONDS = 0.5
# This is added to a question's deadline, so that the monitor closes the question first.
_QUESTION_MARGIN_SECONDS = 2.0


@dataclass
class Caller:
    """Makes calls for one step, and publishes each on `robot_calls`.

    With no `endpoints`, this is a dry run: the calls are published, but not made.
    """

    bus: Bus
    endpoints: Endpoints | None
    skill_id: str
    step: Fact
    arguments: Mapping[str, Any]
    functions: Functions
    # The latest result under each `as` name, from this step or an earlier one.
    results: dict[str, Any]
    # How long an expression may wait for something to be sensed.
    lookup_seconds: float
    # Only a goal that moves the robot is saved in the journal, and must stop before the next skill.
    moves_robot: bool = True
    # How long the plan allows for the step.
    planned_seconds: float = 0.0

    async def make(self, call: Call) -> None:
        """Make a call, unless its `when` is false. Raises SkillError if it fails or times out."""
        rendered = await self._render(call)
        if rendered and call.other_types and self.endpoints:
            with _as_skill_errors():
                call = await self.endpoints.as_served(call)
            rendered = await self._render(call)
        if rendered is None:
            return
        name = call.name
        fields = rendered.fields
        timeout = call.entry.deadline
        if call.kind is CallKind.ASK:
            name = VARIABLE.sub(lambda match: self.arguments[match[0].lower()], name)
            timeout += _QUESTION_MARGIN_SECONDS
        elif call.kind is CallKind.PLANSYS2:
            fields = {"action": self.step.name, "arguments": list(self.step.arguments), **fields}
        if self.endpoints is None:
            self._publish_call(call.kind, name, call.type, fields)
            return
        names = {**self.names(), **rendered.inputs}

        async def dispatch() -> ForeignMessage:
            reply = await self._dispatch(call, name, fields)
            if call.again_if and self.holds(call.again_if, {**names, **reply.fields}):
                await self.bus.sleep(_AGAIN_SECONDS)
                return await self._dispatch(call, name, fields)
            return reply

        try:
            reply = await with_robot_timeout(self.bus, timeout, dispatch())
        except TimeoutError:
            cause = f"'{name}' did not finish within {call.entry.deadline:g} s"
            raise SkillError(cause, ErrorType.TIMEOUT) from None
        if call.entry.result:
            self.results[call.entry.result] = reply.fields
        self._check_reply(call, reply, {**self.names(), **rendered.inputs, **reply.fields})

    def holds(self, test: Expression, names: Mapping[str, Any]) -> bool:
        """Return False also if the test cannot be evaluated, as results differ between releases."""
        try:
            return as_bool(test.evaluate(names, self.functions))
        except EvaluationError:
            return False

    def names(self) -> dict[str, Any]:
        """Return the values that an expression can refer to by name."""
        return {**self.results, **self.arguments}

    async def send(
        self, kind: CallKind, name: str, type_name: str, fields: Mapping[str, Any]
    ) -> ForeignMessage:
        """Send a goal, request or message, and return the reply. Raises SkillError."""
        assert self.endpoints is not None
        record = self._publish_call(kind, name, type_name, fields)
        with _as_skill_errors():
            reply = await self.endpoints.send(
                kind,
                name,
                type_name,
                fields,
                is_tracked=self.moves_robot,
                planned_seconds=self.planned_seconds,
            )
        status = {"goal_status": reply.status} if kind is CallKind.ACTION else {}
        result = as_yaml({**status, **reply.fields})
        self.bus.publish(ports.ROBOT_CALLS, replace(record, stamp=self.bus.now(), result=result))
        return reply

    def _publish_call(
        self, kind: CallKind, name: str, type_name: str, fields: Mapping[str, Any]
    ) -> RobotCall:
        record = RobotCall(
            stamp=self.bus.now(),
            skill_id=self.skill_id,
            kind=kind,
            name=name,
            type=type_name,
            request=str(fields) if isinstance(fields, Pending) else as_yaml(fields),
            dry_run=self.endpoints is None,
        )
        self.bus.publish(ports.ROBOT_CALLS, record)
        return record

    async def _render(self, call: Call) -> RenderedCall | None:
        """Evaluate the call's expressions. Return None if its `when` is false.

        An object may only just have come into view, so this waits for values not yet sensed.
        """
        deadline = self.bus.now() + self.lookup_seconds
        while True:
            try:
                if call.when and not as_bool(self._evaluate(call.when, self.names())):
                    return None
                return call.render(self.names(), self._evaluate)
            except NotYetKnownError as error:
                if self.bus.now() >= deadline:
                    raise SkillError(str(error), error.error) from None
            except EvaluationError as error:
                raise SkillError(str(error), ErrorType.STRATEGY_ERROR) from None
            await asyncio.sleep(_POLL_SECONDS)

    def _evaluate(self, expression: Expression, names: Mapping[str, Any]) -> Any:
        if self.endpoints is None:
            return expression.evaluate_or_pending(names, self.functions)
        return expression.evaluate(names, self.functions)

    async def _dispatch(self, call: Call, name: str, fields: Any) -> ForeignMessage:
        if call.type:
            return await self.send(call.kind, name, call.type, fields)
        self._publish_call(call.kind, name, "", fields)
        if call.kind is CallKind.ASK:
            await self.ask_person(name, call.entry.deadline)
            return ForeignMessage({})
        return await self._run_python_skill(name, fields)

    async def ask_person(self, question: str, seconds: float) -> None:
        """Raise SkillError unless a person answers yes."""
        with _as_skill_errors():
            answer = await self.bus.call(ports.ASK_PERSON, HelpRequest(question, seconds))
        if answer.reply is not Reply.YES:
            outcome = "a person said no" if answer.reply is Reply.NO else "nobody answered"
            raise SkillError(f"{outcome}, to '{question}'", ErrorType.STRATEGY_ERROR)

    async def _run_python_skill(self, name: str, inputs: Mapping[str, Any]) -> ForeignMessage:
        try:
            skill = load_plugin("skill", name)
            result = await skill(_SkillContext(self, inputs))
            return ForeignMessage(dict(result or {}))
        except SkillError:
            raise
        except Exception as error:  # Another package's code can raise anything.
            cause = f"the skill '{name}' raised {error!r}"
            raise SkillError(cause, ErrorType.STRATEGY_ERROR) from None

    def _check_reply(self, call: Call, reply: ForeignMessage, names: Mapping[str, Any]) -> None:
        """Raise SkillError if the reply shows a failure.

        An aborted goal has failed whatever its result says, unless the call has `even_if_aborted`.
        """
        is_allowed_abort = call.entry.even_if_aborted and reply.status == "aborted"
        if reply.status == "succeeded" or is_allowed_abort:
            if call.succeeds_if:
                has_succeeded = self.holds(call.succeeds_if, names)
            else:
                has_succeeded = reply.fields.get("success", True)
            if has_succeeded:
                return
        cause = _describe_failure(call.name, reply)
        for error_type, condition in call.errors.items():
            if self.holds(condition, names):
                raise SkillError(cause, error_type)
        raise SkillError(cause)


def _describe_failure(name: str, reply: ForeignMessage) -> str:
    outcome = "failed" if reply.status == "succeeded" else f"was {reply.status}"
    summary = ", ".join(_describe_scalars(reply.fields, depth=2))
    if summary:
        return f"'{name}' {outcome} ({summary[:_MAX_SUMMARY_LENGTH]})"
    return f"'{name}' {outcome}"


def _describe_scalars(fields: Mapping[str, Any], depth: int) -> Iterator[str]:
    """Yield "name value" for each scalar that is not zero or empty, down to this depth."""
    for name, value in fields.items():
        if isinstance(value, Mapping) and depth > 1:
            for inner in _describe_scalars(value, depth - 1):
                yield f"{name}.{inner}"
        elif value and not isinstance(value, Mapping | list):
            yield f"{name} {value:g}" if isinstance(value, float) else f"{name} {value}"


@contextlib.contextmanager
def _as_skill_errors() -> Iterator[None]:
    """Convert the bus's errors to a SkillError with the matching error type."""
    try:
        yield
    except PeerLostError as error:
        raise SkillError(str(error), ErrorType.HARDWARE_FAULT) from None
    except (RefusedError, MessageError) as error:
        raise SkillError(str(error), ErrorType.SCRIPT_PARSING_ERROR) from None
    except PeerError as error:
        raise SkillError(str(error)) from None


@dataclass(frozen=True)
class _SkillContext:
    """The argument of a Python skill. `plugins.SkillContext` describes it."""

    _caller: Caller
    inputs: Mapping[str, Any]

    def evaluate(self, expression: str) -> Any:
        functions = self._caller.functions
        try:
            parsed = Expression(expression, Place("skill"), functions)
            return parsed.evaluate(self._caller.names(), functions)
        except NotYetKnownError as error:
            raise SkillError(str(error), error.error) from None
        except (InputError, EvaluationError) as error:
            raise SkillError(str(error)) from None

    async def send_goal(self, name: str, type: str, goal: Mapping[str, Any]) -> Mapping[str, Any]:
        reply = await self._caller.send(
            CallKind.ACTION, checked_ros_name(name), full_type(type, "action"), goal
        )
        if reply.status != "succeeded":
            raise SkillError(_describe_failure(name, reply))
        return reply.fields

    async def call(self, name: str, type: str, request: Mapping[str, Any]) -> Mapping[str, Any]:
        reply = await self._caller.send(
            CallKind.SERVICE, checked_ros_name(name), full_type(type, "srv"), request
        )
        return reply.fields

    async def publish(self, name: str, type: str, message: Mapping[str, Any]) -> None:
        await self._caller.send(
            CallKind.TOPIC, checked_ros_name(name), full_type(type, "msg"), message
        )
