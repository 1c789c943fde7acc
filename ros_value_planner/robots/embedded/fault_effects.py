"""Acting a fault out. The result says what a driver would know, and never what was injected."""

import asyncio
from collections.abc import Callable

from ros_value_planner.messages.bus import Bus, forever
from ros_value_planner.messages.recovery import ErrorType
from ros_value_planner.messages.robot import Part, SkillResult
from ros_value_planner.robots.faults import Fault, Faults
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.world.transitions import changes_of

_PASSING_SECONDS = 2.0, 8.0
_DROP_SHARE = 0.5
_ABORTED = "the motion was aborted"


class FaultEffects:
    def __init__(
        self, bus: Bus, simulation: Simulation, faults: Faults, observe: Callable[[], None]
    ) -> None:
        self._bus = bus
        self._simulation = simulation
        self._faults = faults
        self._observe = observe
        self._passing: set[asyncio.Task[None]] = set()

    async def act_out(self, fault: Fault) -> SkillResult:
        bus, simulation, error = self._bus, self._simulation, fault.error
        part = Part.BASE if fault.part is Part.BASE else Part.ARM
        if error is ErrorType.SCRIPT_PARSING_ERROR:
            return SkillResult(False, "the goal was not accepted", bus.now(), refused=True)
        if error is ErrorType.TIMEOUT:
            await forever()
        runs_its_course = error in (ErrorType.EFFECT_MISSING, ErrorType.GRASP_FAILED)
        share = 1.0 if runs_its_course else fault.rng.uniform(0.1, 0.9)
        await bus.sleep(share * simulation.duration_of(fault.action))
        match error:
            case ErrorType.EFFECT_MISSING:
                return SkillResult(True, "", bus.now(), part)
            case ErrorType.GRASP_FAILED:
                self._slip(fault)
                return SkillResult(False, "the gripper closed fully", bus.now(), Part.GRIPPER)
            case ErrorType.HARDWARE_FAULT:
                return SkillResult(
                    False, _ABORTED, bus.now(), part, alarm="over-current in a drive"
                )
            case ErrorType.PRECONDITION_VIOLATED if fault.upset:
                simulation.apply(fault.upset)
            case ErrorType.OBJECT_NOT_FOUND if hidden := fault.hidden:
                simulation.hidden.add(hidden)
                self._unless_it_lasts(fault, lambda: simulation.hidden.discard(hidden))
            case ErrorType.RESOURCE_EXHAUSTED:
                level = simulation.run_down()
                self._unless_it_lasts(fault, lambda: simulation.set_battery(level))
        return SkillResult(False, _ABORTED, bus.now(), part)

    def _slip(self, fault: Fault) -> None:
        """A grasp that never works closes on nothing. One that slips may drop the thing."""
        simulation, before = self._simulation, self._simulation.state
        if fault.lasts or fault.rng.random() > _DROP_SHARE:
            return
        taken = changes_of(fault.action, before)
        simulation.state = taken.applied_to(before)
        dropped = self._faults.mishap(fault.error, fault.action, fault.rng)
        simulation.state = before
        if dropped:
            simulation.apply(taken.then(dropped))

    def _unless_it_lasts(self, fault: Fault, mend: Callable[[], None]) -> None:
        async def later() -> None:
            await self._bus.sleep(fault.rng.uniform(*_PASSING_SECONDS))
            mend()
            self._observe()

        if not fault.lasts:
            self._passing.add(task := asyncio.create_task(later()))
            task.add_done_callback(self._passing.discard)
