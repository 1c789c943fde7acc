"""Simulates what an injected fault does to the home and to a skill.

The skill's result says only what a real driver would know. It never names the injected fault.
"""

import asyncio
from collections.abc import Callable
from functools import partial

from ros_value_planner.messages.bus import Bus, wait_forever
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import Part, SkillResult
from ros_value_planner.robots.simulator.fault_injection import Fault, FaultInjector
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.transitions import changes_of

# A fault that does not last is over after a random time in this range.
_MIN_TRANSIENT_SECONDS = 2.0
_MAX_TRANSIENT_SECONDS = 8.0
_DROP_PROBABILITY = 0.5
_ABORTED = "the motion was aborted"


class FaultEffects:
    """Runs the skills into which a fault has been injected."""

    def __init__(
        self, bus: Bus, simulation: Simulation, faults: FaultInjector, observe: Callable[[], None]
    ) -> None:
        self._bus = bus
        self._simulation = simulation
        self._faults = faults
        self._observe = observe
        self._restore_tasks: set[asyncio.Task[None]] = set()

    async def simulate(self, fault: Fault) -> SkillResult:
        """Run the faulty skill and return its result. For a TIMEOUT, this never returns."""
        bus = self._bus
        simulation = self._simulation
        if fault.error is ErrorType.SCRIPT_PARSING_ERROR:
            return SkillResult(False, "the goal was not accepted", bus.now(), refused=True)
        if fault.error is ErrorType.TIMEOUT:
            await wait_forever()

        takes_full_time = fault.error in (ErrorType.EFFECT_MISSING, ErrorType.GRASP_FAILED)
        share_of_time = 1.0 if takes_full_time else fault.rng.uniform(0.1, 0.9)
        await bus.sleep(share_of_time * simulation.duration_of(fault.action))

        part = Part.BASE if fault.part is Part.BASE else Part.ARM
        match fault.error:
            case ErrorType.EFFECT_MISSING:
                return SkillResult(True, "", bus.now(), part)
            case ErrorType.GRASP_FAILED:
                self._maybe_drop(fault)
                return SkillResult(False, "the gripper closed fully", bus.now(), Part.GRIPPER)
            case ErrorType.HARDWARE_FAULT:
                return SkillResult(
                    False, _ABORTED, bus.now(), part, alarm="over-current in a drive"
                )
            case ErrorType.PRECONDITION_VIOLATED if fault.interference:
                simulation.apply(fault.interference)
            case ErrorType.OBJECT_NOT_FOUND if fault.hidden:
                simulation.hidden.add(fault.hidden)
                self._restore_later(fault, partial(simulation.hidden.discard, fault.hidden))
            case ErrorType.RESOURCE_EXHAUSTED:
                level = simulation.drain_battery()
                self._restore_later(fault, partial(simulation.set_battery, level))
        return SkillResult(False, _ABORTED, bus.now(), part)

    def _maybe_drop(self, fault: Fault) -> None:
        """Let a failed grasp drop the item, by chance. With a lasting fault it is never lifted."""
        if fault.lasts or fault.rng.random() > _DROP_PROBABILITY:
            return
        simulation = self._simulation
        before = simulation.state
        grasp = changes_of(fault.action, before)
        # The mishap's condition is tested in the state in which the item is held.
        simulation.state = grasp.applied_to(before)
        drop = self._faults.choose_mishap(fault.error, fault.action, fault.rng)
        simulation.state = before
        if drop:
            simulation.apply(grasp.then(drop))

    def _restore_later(self, fault: Fault, restore: Callable[[], None]) -> None:
        """Call `restore` after a few seconds, unless the fault is a lasting one."""
        if fault.lasts:
            return

        async def wait_and_restore() -> None:
            await self._bus.sleep(fault.rng.uniform(_MIN_TRANSIENT_SECONDS, _MAX_TRANSIENT_SECONDS))
            restore()
            self._observe()

        task = asyncio.create_task(wait_and_restore())
        self._restore_tasks.add(task)
        task.add_done_callback(self._restore_tasks.discard)
