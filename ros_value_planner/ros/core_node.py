"""A lifecycle node around a core: configuring builds it, and it runs while the node is active."""

import asyncio
import traceback
from collections.abc import Mapping
from typing import Any, Protocol

from pydantic import BaseModel
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn

from ros_value_planner.errors import ExitCode, ValuePlannerError
from ros_value_planner.messages.bus import Core
from ros_value_planner.ros.ros_bus import RosBus
from ros_value_planner.ros.threads import Threads
from ros_value_planner.storage.database import flush_databases

_STOP_SECONDS = 1.5


class CoreFactory(Protocol):
    """Builds a node's core from its ROS parameters."""

    @property
    def settings(self) -> type[BaseModel]:
        """The model whose fields are declared as the node's parameters."""

    def from_parameters(self, name: str, parameters: Mapping[str, Any]) -> Core:
        """Build the core, or raise an error that says which parameter is wrong."""


class CoreNode(LifecycleNode):  # type: ignore[misc]
    def __init__(self, name: str, spec: CoreFactory, threads: Threads) -> None:
        super().__init__(name)
        self.ended: asyncio.Future[ExitCode] = threads.loop.create_future()
        self._role, self._spec = name, spec
        self._threads = threads
        self._bus = RosBus(self, name, threads)
        self._health = self._bus.health
        self._core: Core | None = None
        self._running: asyncio.Task[None] | None = None
        self._is_restarting = False
        self._failure = ExitCode.NOT_ACHIEVED
        self.declare_parameter("autostart", True)
        self.declare_parameter("exit_on_bad_input", False)
        defaults = spec.settings().model_dump(mode="json")
        for parameter, field in spec.settings.model_fields.items():
            # Dynamic, because a launch file turns "30" into an integer where a float is meant.
            descriptor = ParameterDescriptor(description=field.description, dynamic_typing=True)
            self.declare_parameter(parameter, defaults[parameter], descriptor)
        self.add_on_set_parameters_callback(self._on_new_parameters)

    async def live(self) -> ExitCode:
        """Until `end` is called, or the core returns or fails."""
        self._threads.start(self)
        reporting = asyncio.create_task(self._health.keep_publishing())
        collecting = asyncio.create_task(self._bus.mailboxes.keep_collecting())
        if self.get_parameter("autostart").value:
            self._threads.executor.create_task(self._start_by_itself)
        try:
            return await self.ended
        finally:
            reporting.cancel()
            collecting.cancel()
            if self._running:
                self._running.cancel()  # so that a skill under way is cancelled too
                await asyncio.wait([self._running], timeout=_STOP_SECONDS)
            flush_databases(self.get_logger().warning)

    def end(self, code: ExitCode) -> None:
        if not self.ended.done():
            self.ended.set_result(code)

    def _start_by_itself(self) -> None:
        if self._health.state != "unconfigured":
            return
        if self.trigger_configure() == TransitionCallbackReturn.SUCCESS:
            self.trigger_activate()
        elif self.get_parameter("exit_on_bad_input").value:
            self._threads.loop.call_soon_threadsafe(self.end, self._failure)

    def _on_new_parameters(self, parameters: list[Any]) -> Any:
        """A configured node takes new settings and starts over, or refuses them and goes on."""
        changes = {
            p.name: p.value for p in parameters if p.name in self._spec.settings.model_fields
        }
        if changes and self._core is not None:
            if fault := self._build(changes):
                return SetParametersResult(successful=False, reason=fault)
            if self._health.state == "active":
                self._threads.loop.call_soon_threadsafe(self._start, self._core)
        elif changes and self.get_parameter("autostart").value:
            self._threads.executor.create_task(self._start_by_itself)
        return SetParametersResult(successful=True)

    def _build(self, changes: dict[str, Any]) -> str:
        """Replace the core; or say why not, and leave it as it was."""
        settings = self._spec.settings
        values = {name: self.get_parameter(name).value for name in settings.model_fields}
        try:
            self._core = self._spec.from_parameters(self._role, values | changes)
        except Exception as error:  # rclpy would swallow it without a word
            self._failure = getattr(error, "exit_code", ExitCode.NOT_ACHIEVED)
            self._log_failure(error)
            return str(error) or repr(error)
        return ""

    def _log_failure(self, error: Exception) -> None:
        is_expected = isinstance(error, ValuePlannerError)
        self.get_logger().error(str(error) if is_expected else traceback.format_exc())

    def on_configure(self, state: Any) -> Any:
        self._health.error = self._build({})
        return TransitionCallbackReturn.FAILURE if self._health.error else self._reach("inactive")

    def on_activate(self, state: Any) -> Any:
        assert self._core is not None
        self._threads.loop.call_soon_threadsafe(self._start, self._core)
        return self._reach("active")

    def on_deactivate(self, state: Any) -> Any:
        self._threads.loop.call_soon_threadsafe(self._stop)
        return self._reach("inactive")

    def on_cleanup(self, state: Any) -> Any:
        self._core = None
        return self._reach("unconfigured")

    def on_shutdown(self, state: Any) -> Any:
        self._threads.loop.call_soon_threadsafe(self._stop)
        self._core = None
        return self._reach("finalized")

    def _reach(self, state: str) -> Any:
        self._health.state = state
        return TransitionCallbackReturn.SUCCESS

    def _start(self, core: Core) -> None:
        self._stop()
        self._is_restarting = self._running is not None and not self._running.done()
        self._running = asyncio.create_task(self._run(core, self._running))

    def _stop(self) -> None:
        self._is_restarting = False
        self._bus.dismiss_handlers()
        if self._running and not self._running.cancelling():
            self._running.cancel()

    async def _run(self, core: Core, previous: "asyncio.Task[None] | None") -> None:
        if previous:
            await asyncio.wait([previous])
        self._is_restarting = False
        beating = asyncio.create_task(self._bus.heartbeats.keep_beating())
        try:
            await core.run(self._bus)
            self.end(ExitCode.DONE)
        except Exception as error:
            self._log_failure(error)
            self.end(ExitCode.NOT_ACHIEVED)
        finally:
            beating.cancel()
            flush_databases(self.get_logger().warning)
            await self._bus.drop_handlers(for_good=not self._is_restarting)
