"""The running home, which combines Gazebo with the symbolic simulation.

Gazebo decides the physical facts, which follow from poses and joints. The symbolic simulation
decides the rest, such as dirt, heat and the residents' needs.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ros_value_planner.robots.gazebo.catalogue import Catalogue
from ros_value_planner.robots.gazebo.client import Gazebo, Pose
from ros_value_planner.robots.gazebo.description import Description
from ros_value_planner.robots.gazebo.disturbances import DisturbanceInjector
from ros_value_planner.robots.gazebo.fact_reader import FactReader
from ros_value_planner.robots.gazebo.hardware import Hardware
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.painter import Painter
from ros_value_planner.robots.gazebo.scenario import Disturbance
from ros_value_planner.robots.simulator.dynamics import Dynamics
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.events import WorldEvent
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes, changes_of, why_cannot_start

_TICKS_PER_READING = 5
_TICKS_PER_SYMBOLIC_STEP = 20
# An item is falling if its height changes by more than this in one tick.
_FALL_PER_TICK = 0.004
# Facts are not read while an item is falling, but at least once in this many ticks.
_MAX_TICKS_PER_READING = 40


@dataclass(frozen=True)
class GazeboSetup:
    """Everything that is needed to start the home in Gazebo."""

    # The folder in which Gazebo is installed.
    prefix: Path
    house: House
    description: Description
    catalogue: Catalogue
    words: Vocabulary
    simulation: Simulation
    # The belief with which the planner starts.
    known: State
    disturbances: Sequence[Disturbance] = ()
    seed: int = 0
    with_window: bool = False
    with_camera: bool = False


def without_random_item_moves(dynamics: Dynamics, words: Vocabulary) -> Dynamics:
    """Remove the random events that move items. In Gazebo, only a scenario does that."""

    def moves_items(event: WorldEvent) -> bool:
        return any(
            isinstance(effect.change, Literal)
            and effect.change.fact.name in (words.on_top, words.inside)
            for effect in event.effects
        )

    rates = {event: rate for event, rate in dynamics.hourly_rates.items() if not moves_items(event)}
    return replace(dynamics, hourly_rates=rates)


class LiveHome:
    """Starts Gazebo, and keeps it and the symbolic simulation consistent with each other."""

    def __init__(self, setting: GazeboSetup) -> None:
        self.house = setting.house
        self.catalogue = setting.catalogue
        self.vocabulary = setting.words
        self.simulation = setting.simulation
        self.time_varying_functions = {
            *self.simulation.dynamics.file.needs,
            self.vocabulary.battery,
        }
        # Sentences about what has happened. The node removes each when it has reported it.
        self.news: list[str] = []
        self._ticks = 0
        self._last_reading_tick = 0

        self.gazebo = Gazebo(
            setting.prefix,
            self.house,
            setting.description,
            with_camera=setting.with_camera,
            with_window=setting.with_window,
        )
        self.hardware = Hardware(self.gazebo)
        self.fact_reader = FactReader(
            self.house, self.gazebo, self.hardware, self.vocabulary, self.catalogue.predicates
        )
        self.disturbance_injector = DisturbanceInjector(
            self.house, self.gazebo, self.hardware, self.vocabulary.on_top, setting.seed
        )
        facts = self.simulation.state.facts
        holders = [n for n in self.house.room_of if Fact(self.vocabulary.has_top, (n,)) in facts]
        self.disturbance_injector.schedule(setting.disturbances, holders)
        is_watched = setting.with_window or setting.with_camera
        self._painter = Painter(self.house, self.gazebo) if is_watched else None
        self.gazebo.step()
        self._read_facts()

    def tick(self, now: float) -> bool:
        """Step Gazebo by one tick, and return whether the facts were read again."""
        previous_poses = self.gazebo.poses.copy()
        self.gazebo.step()
        self._ticks += 1
        ticks_since_reading = self._ticks - self._last_reading_tick
        if ticks_since_reading < _TICKS_PER_READING:
            return False
        if ticks_since_reading < _MAX_TICKS_PER_READING and self._is_item_falling(previous_poses):
            return False
        symbolic_step = self._ticks // _TICKS_PER_SYMBOLIC_STEP
        if symbolic_step > self._last_reading_tick // _TICKS_PER_SYMBOLIC_STEP:
            self.advance_symbolic(now)
        self._last_reading_tick = self._ticks
        self._read_facts()
        self.news += self.disturbance_injector.inject_next(now)
        return True

    def advance_symbolic(self, now: float) -> None:
        """Advance the symbolic simulation.

        If it changes a physical fact, that change is scheduled in Gazebo. The fact changes only
        when it is read back from there.
        """
        before = self.simulation.state.facts
        self.news += self.simulation.advance(now)
        for fact in sorted(before ^ self.simulation.state.facts):
            became_true = fact not in before
            if fact in self.fact_reader.joint_facts:
                body, moving_part = self.fact_reader.joint_facts[fact]
                self.disturbance_injector.schedule_joint(body, moving_part, holds=became_true)
            elif became_true and fact.name in self.fact_reader.location_predicates:
                item, holder = fact.arguments[:2]
                self.disturbance_injector.schedule_put(item, holder, fact.name)
        self._read_facts()

    def finish_action(self, action: Fact, before: State, *, is_complete: bool) -> None:
        """Apply an action's symbolic effects after its motion, and score what it has changed.

        The symbolic effects are applied only if the motion was completed, its physical effects
        hold, and the action's precondition holds apart from those effects.
        """
        simulation = self.simulation
        self._read_facts()
        after = simulation.state
        expected = changes_of(action, before).truth
        physical = {f: holds for f, holds in expected.items() if self.fact_reader.is_physical(f)}
        has_physical_effects = all((f in after.facts) == holds for f, holds in physical.items())
        without_motion = Changes(physical, {}).undoing(before).applied_to(after)

        new_quantities: dict[Fact, float] = {}
        if (
            is_complete
            and has_physical_effects
            and not simulation.completes_by_itself(action)
            and not why_cannot_start(action, without_motion)
        ):
            effects = changes_of(action, without_motion)
            simulation.state = effects.applied_to(after)
            new_quantities = effects.quantities
            self._read_facts()

        facts = simulation.state.facts
        achieved = {fact: holds for fact, holds in expected.items() if (fact in facts) == holds}
        simulation.ledger.enter(before, Changes(achieved, new_quantities).applied_to(before))

    def can_afford(self, affordance: Fact) -> bool:
        """Return false for an affordance that needs a door or a switch which the body lacks."""
        (name,) = affordance.arguments
        predicates = self.catalogue.predicates
        return name not in self.house.bodies or all(
            Fact(state, (name,)) in self.fact_reader.joint_facts
            for state in (predicates.shut, predicates.switched_on)
            if self.vocabulary.states.get(state) == affordance.name
        )

    def _is_item_falling(self, previous_poses: Mapping[str, Pose]) -> bool:
        held = self.hardware.held
        return any(
            abs(previous_poses[item][2] - self.gazebo.poses[item][2]) > _FALL_PER_TICK
            for item in self.house.items
            if item != held
        )

    def _read_facts(self) -> None:
        """Copy the physical facts from Gazebo into the simulation, and update the colours."""
        self.simulation.state = self.fact_reader.read(self.simulation.state)
        if self._painter:
            self._painter.update(self.simulation.state.facts)
