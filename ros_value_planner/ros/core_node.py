"""The lifecycle node that runs a core."""

import asyncio
import signal
import traceback
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol

import rclpy
from pydantic import BaseModel
from rcl_interfaces.msg import ParameterDescriptor, SetParametersResult
from rclpy.lifecycle import LifecycleNode, TransitionCallbackReturn
from rclpy.signals import SignalHandlerOptions

from ros_value_planner.errors import ExitCode, InputError, ValuePlannerError
from ros_value_planner.messages.bus import Core
from ros_value_planner.ros.bond import Bond
from ros_value_planner.ros.ros_bus import RosBus
from ros_value_planner.ros.threads import Threads
from ros_value_planner.storage.database import close_databases, flush_databases

_CORE_STOP_SECONDS = 1.5


class CoreFactory(Protocol):
    """Builds a node's core from its ROS parameters."""

    @property
    def settings(self) -> type[BaseModel]:
        """The model whose fields are declared as the node's parameters."""

    def from_parameters(self, name: str, parameters: Mapping[str, Any]) -> Core:
        """Build the core, or raise an error that says which parameter is wrong."""


class _BuildError(Exception):
    """The core could not be built. The cause is already in the log."""


class CoreNode(LifecycleNode):  # type: ignore[misc]
    """Builds a core when it is configured, and runs that core while it is active.

    Lifecycle and parameter callbacks run on the executor's thread. The core runs on the event loop.
    """

    def __init__(self, name: str, factory: CoreFactory, threads: Threads) -> None:
        super().__init__(name)
        self._exit_code: asyncio.Future[ExitCode] = threads.loop.create_future()
        self._role = name
        self._factory = factory
        self._threads = threads
        self._bus = RosBus(self, name, threads)
        self._diagnostics = self._bus.diagnostics
        self._bond = Bond(self)
        self._core: Core | None = None
        self._core_task: asyncio.Task[None] | None = None
        self._is_restarting = False
        self._build_failure_code = ExitCode.NOT_ACHIEVED
        self.declare_parameter("autostart", True)
        self.declare_parameter("exit_on_bad_input", False)
        defaults = factory.settings().model_dump(mode="json")
        for parameter, field in factory.settings.model_fields.items():
            # The type is dynamic, because a launch file turns "30" into an integer, not a float.
            descriptor = ParameterDescriptor(description=field.description, dynamic_typing=True)
            self.declare_parameter(parameter, defaults[parameter], descriptor)
        self.add_on_set_parameters_callback(self._on_new_parameters)

    async def run_until_ended(self) -> ExitCode:
        """Spin until `end` is called, or the core returns or fails. Return the exit code."""
        self._threads.start(self)
        reporting = asyncio.create_task(self._diagnostics.keep_publishing())
        polling = asyncio.create_task(self._bus.polled.keep_polling())
        if self.get_parameter("autostart").value:
            self._threads.executor.create_task(self._autostart)
        try:
            return await self._exit_code
        finally:
            reporting.cancel()
            polling.cancel()
            if self._core_task:
                self._core_task.cancel()  # This also cancels a skill that is running.
                await asyncio.wait([self._core_task], timeout=_CORE_STOP_SECONDS)
            flush_databases(self.get_logger().warning)

    def end(self, code: ExitCode) -> None:
        """End the node with this exit code, unless it has already ended."""
        if not self._exit_code.done():
            self._exit_code.set_result(code)

    def destroy_node(self) -> None:
        self._bus.polled.close()
        super().destroy_node()

    def on_configure(self, state: Any) -> Any:
        try:
            self._build_core({})
        except _BuildError as error:
            self._diagnostics.error = str(error)
            return TransitionCallbackReturn.FAILURE
        self._diagnostics.error = ""
        return self._enter_state("inactive")

    def on_activate(self, state: Any) -> Any:
        assert self._core is not None
        self._threads.loop.call_soon_threadsafe(self._start_core, self._core)
        if not self.get_parameter("autostart").value:
            self._bond.form()
        return self._enter_state("active")

    def on_deactivate(self, state: Any) -> Any:
        self._threads.loop.call_soon_threadsafe(self._stop_core)
        return self._enter_state("inactive")

    def on_cleanup(self, state: Any) -> Any:
        self._core = None
        return self._enter_state("unconfigured")

    def on_shutdown(self, state: Any) -> Any:
        self._threads.loop.call_soon_threadsafe(self._stop_core)
        self._core = None
        return self._enter_state("finalized")

    def _enter_state(self, state: str) -> Any:
        self._diagnostics.state = state
        if state != "active":
            self._bond.end()
        return TransitionCallbackReturn.SUCCESS

    def _autostart(self) -> None:
        if self._diagnostics.state != "unconfigured":
            return
        if self.trigger_configure() == TransitionCallbackReturn.SUCCESS:
            self.trigger_activate()
        elif self.get_parameter("exit_on_bad_input").value:
            self._threads.loop.call_soon_threadsafe(self.end, self._build_failure_code)

    def _on_new_parameters(self, parameters: list[Any]) -> Any:
        """Restart the core with the new settings. If they are wrong, refuse them and keep it."""
        settings = self._factory.settings.model_fields
        changes = {each.name: each.value for each in parameters if each.name in settings}
        if changes and self._core is not None:
            try:
                self._build_core(changes)
            except _BuildError as error:
                return SetParametersResult(successful=False, reason=str(error))
            if self._diagnostics.state == "active":
                self._threads.loop.call_soon_threadsafe(self._start_core, self._core)
        elif changes and self.get_parameter("autostart").value:
            self._threads.executor.create_task(self._autostart)
        return SetParametersResult(successful=True)

    def _build_core(self, changes: dict[str, Any]) -> None:
        """Replace the core with a new one. On failure, keep the old one and raise _BuildError."""
        settings = self._factory.settings
        values = {name: self.get_parameter(name).value for name in settings.model_fields}
        try:
            self._core = self._factory.from_parameters(self._role, values | changes)
        except Exception as error:  # rclpy would ignore it without logging it.
            self._build_failure_code = getattr(error, "exit_code", ExitCode.NOT_ACHIEVED)
            self._log_failure(error)
            raise _BuildError(str(error) or repr(error)) from error

    def _log_failure(self, error: Exception) -> None:
        is_expected = isinstance(error, ValuePlannerError)
        self.get_logger().error(str(error) if is_expected else traceback.format_exc())

    def _start_core(self, core: Core) -> None:
        self._stop_core()
        self._is_restarting = self._core_task is not None and not self._core_task.done()
        self._core_task = asyncio.create_task(self._run_core(core, self._core_task))

    def _stop_core(self) -> None:
        self._is_restarting = False
        self._bus.dismiss_handlers()
        if self._core_task and not self._core_task.cancelling():
            self._core_task.cancel()

    async def _run_core(self, core: Core, previous: "asyncio.Task[None] | None") -> None:
        if previous:
            await asyncio.wait([previous])
        self._is_restarting = False
        heartbeat = asyncio.create_task(self._bus.heartbeats.keep_beating())
        try:
            await core.run(self._bus)
            self.end(ExitCode.DONE)
        except Exception as error:
            self._log_failure(error)
            self.end(error.exit_code if isinstance(error, InputError) else ExitCode.NOT_ACHIEVED)
        finally:
            heartbeat.cancel()
            flush_databases(self.get_logger().warning)
            await self._bus.drop_handlers(keep_services=self._is_restarting)


_EXECUTOR_STOP_SECONDS = 0.5


async def host(
    name: str,
    factory: CoreFactory,
    arguments: Sequence[str],
    on_signal: ExitCode,
    on_start: Callable[[CoreNode], None] = lambda _: None,
) -> ExitCode:
    """Run a node until it ends, and return its exit code. A signal ends it with `on_signal`."""
    rclpy.init(args=list(arguments), signal_handler_options=SignalHandlerOptions.NO)
    threads = Threads()
    node = CoreNode(name, factory, threads)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        threads.loop.add_signal_handler(number, node.end, on_signal)
    on_start(node)
    code = await node.run_until_ended()
    if threads.stop(_EXECUTOR_STOP_SECONDS):
        node.destroy_node()
        rclpy.shutdown()
        close_databases()
    return code
