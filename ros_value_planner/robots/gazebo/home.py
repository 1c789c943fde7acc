"""The running home: Gazebo for what has a pose or a joint, and our own model for the rest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ros_value_planner.robots.dynamics import Dynamics
from ros_value_planner.robots.gazebo.catalogue import Catalogue
from ros_value_planner.robots.gazebo.description import Description
from ros_value_planner.robots.gazebo.disturbances import DisturbanceInjector
from ros_value_planner.robots.gazebo.gazebo import Gazebo
from ros_value_planner.robots.gazebo.hardware import Hardware
from ros_value_planner.robots.gazebo.house import House
from ros_value_planner.robots.gazebo.painter import Painter
from ros_value_planner.robots.gazebo.reading import Reader
from ros_value_planner.robots.gazebo.scenario import Disturbance
from ros_value_planner.robots.simulation import Simulation
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes, changes_of, obstacle_to

_TICKS_PER_READING, _TICKS_PER_ADVANCE = 5, 20
# A thing that sinks faster than this in a tick is falling. Readings wait for it, but not for ever.
_FALLING, _MOST_TICKS_UNREAD = 0.004, 40


@dataclass(frozen=True)
class Setting:
    """All that is needed to start."""

    prefix: Path
    house: House
    description: Description
    catalogue: Catalogue
    words: Vocabulary
    simulation: Simulation
    # What the planner starts from.
    known: State
    disturbances: Sequence[Disturbance] = ()
    seed: int = 0
    with_window: bool = False
    with_camera: bool = False


def without_moving_things(dynamics: Dynamics, words: Vocabulary) -> Dynamics:
    """Whether things are moved about at random is left to the scenario."""
    rates = {
        event: rate
        for event, rate in dynamics.hourly_rates.items()
        if not any(
            isinstance(effect.change, Literal)
            and effect.change.fact.name in (words.on_top, words.inside)
            for effect in event.effects
        )
    }
    return replace(dynamics, hourly_rates=rates)


class LiveHome:
    def __init__(self, setting: Setting) -> None:
        self.house, self.catalogue, self.words = setting.house, setting.catalogue, setting.words
        self.simulation = simulation = setting.simulation
        self.drifting = {*simulation.dynamics.file.needs, self.words.battery}
        self.gazebo = Gazebo(
            setting.prefix,
            self.house,
            setting.description,
            setting.with_camera,
            setting.with_window,
        )
        self.hardware = Hardware(self.gazebo)
        parts = self.house, self.gazebo, self.hardware
        self.reader = Reader(*parts, self.words, self.catalogue.predicates)
        self.stagehand = DisturbanceInjector(*parts, self.words.on_top, setting.seed)
        facts = simulation.state.facts
        surfaces = [n for n in self.house.room_of if Fact(self.words.has_top, (n,)) in facts]
        self.stagehand.schedule(setting.disturbances, surfaces)
        is_watched = setting.with_window or setting.with_camera
        self._painter = Painter(self.house, self.gazebo) if is_watched else None
        self._ticks = self._read_at = 0
        self.news: list[str] = []
        self.gazebo.step()
        self.read()

    def tick(self, now: float) -> bool:
        """Whether the facts have been read afresh."""
        gazebo, earlier = self.gazebo, self.gazebo.poses.copy()
        gazebo.step()
        self._ticks += 1
        unread = self._ticks - self._read_at
        if unread < _TICKS_PER_READING:
            return False
        loose = self.house.items.keys() - {self.hardware.held}
        is_falling = any(abs(earlier[n][2] - gazebo.poses[n][2]) > _FALLING for n in loose)
        if is_falling and unread < _MOST_TICKS_UNREAD:
            return False
        if self._ticks // _TICKS_PER_ADVANCE > self._read_at // _TICKS_PER_ADVANCE:
            self.advance(now)
        self._read_at = self._ticks
        self.read()
        self.news += filter(None, [self.stagehand.act(now)])
        return True

    def read(self) -> None:
        self.simulation.state = state = self.reader.read(self.simulation.state)
        if self._painter:
            self._painter.show(state.facts)

    def advance(self, now: float) -> None:
        """What the model would move is staged in Gazebo, and is true once it is read from there."""
        simulation, reader = self.simulation, self.reader
        before = simulation.state.facts
        self.news += simulation.advance(now)
        for fact in sorted(before ^ simulation.state.facts):
            if fact in reader.movers:
                self.stagehand.set(*reader.movers[fact], fact not in before)
            elif fact.name in reader.of_places and fact not in before:
                self.stagehand.put(fact.arguments[0], fact.arguments[1], fact.name)
        self.read()

    def conclude(self, action: Fact, before: State, is_complete: bool) -> None:
        """Give a motion its modelled effects, if it has earned them, and count what it did."""
        simulation = self.simulation
        self.read()
        expected, now = changes_of(action, before), simulation.state
        physical = {f: holds for f, holds in expected.truth.items() if self.reader.is_physical(f)}
        undone = Changes(physical, {}).undoing(before).applied_to(now)
        is_earned = is_complete and all((f in now.facts) == v for f, v in physical.items())
        levels: dict[Fact, float] = {}
        if is_earned and not (
            simulation.completes_by_itself(action) or obstacle_to(action, undone)
        ):
            modelled = changes_of(action, undone)
            simulation.state, levels = modelled.applied_to(now), modelled.quantities
            self.read()
        done = {f: v for f, v in expected.truth.items() if (f in simulation.state.facts) == v}
        simulation.ledger.enter(before, Changes(done, levels).applied_to(before))
