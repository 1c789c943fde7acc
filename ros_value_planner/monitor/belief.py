"""What the monitor believes about the home, the robot and the time."""

import datetime
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest, PeerError, call_with_retry
from ros_value_planner.messages.decisions import Appraisal, with_appraisals
from ros_value_planner.messages.latest_scene import LatestScene
from ros_value_planner.messages.memory import Whereabouts, with_guessed_places
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from ros_value_planner.messages.robot import Capabilities
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.execution.sent_step import SentStep
from ros_value_planner.world.clock import DAY, household_clock, local_date
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State


@dataclass(frozen=True)
class RunClock:
    """`started_at` and `ends_at` are in robot time."""

    bus: Bus
    started_at: float
    ends_at: float
    # The time of day at the start, in seconds. With None, it comes from robot time.
    start_time: float | None
    # Whole days added to the household's time, so that it never runs backwards after a restart.
    extra_days: int = 0
    # The date at `started_at`. With None, it comes from robot time, or is today in a simulation.
    start_date: datetime.date | None = None
    _created_on: datetime.date = field(default_factory=datetime.date.today)

    def seconds_left(self) -> float:
        return self.ends_at - self.bus.now()

    def household_time(self) -> float:
        """Return the seconds since the midnight before the first run. Requests use this time."""
        seconds = household_clock(self.bus.now(), self.started_at, self.start_time)
        return seconds + self.extra_days * DAY

    def time_of_day(self) -> float:
        return self.household_time() % DAY

    def date(self) -> datetime.date:
        days = household_clock(self.bus.now(), self.started_at, self.start_time) // DAY
        return self._first_date() + datetime.timedelta(days)

    def moment(self) -> Moment:
        return Moment(self.date(), self.time_of_day())

    def date_text(self) -> str:
        return self.date().isoformat()

    def keeping_dates(self, household_time: float, date: datetime.date) -> "RunClock":
        """Return this clock, on which `household_time` is still on `date`, as in an earlier run.

        A start date that was given, and is later than that allows, moves the clock forward.
        """
        is_from_real_clock = self.start_time is None and local_date(self.started_at)
        if is_from_real_clock and self.start_date is None:
            return self
        kept = date + datetime.timedelta(self.extra_days - household_time // DAY)
        if self.start_date and self.start_date > kept:
            return replace(self, extra_days=self.extra_days + (self.start_date - kept).days)
        return replace(self, start_date=kept)

    def _first_date(self) -> datetime.date:
        return self.start_date or local_date(self.started_at) or self._created_on

    def continuing(self, household_time: float, stamp: float) -> "RunClock":
        """Return this clock, moved to the day that an earlier run's clock would now show."""
        expected = household_time + max(self.bus.now() - stamp, 0.0)
        return replace(self, extra_days=round((expected - self.household_time()) / DAY))


class Belief:
    """The latest scene from scene_graph, with the assumptions of the latest decision."""

    def __init__(
        self,
        bus: Bus,
        config: MonitorConfig,
        clock: RunClock,
        scenes: LatestScene,
        capabilities: Latest[Capabilities],
    ) -> None:
        self._bus = bus
        self._config = config
        self._clock = clock
        self._capabilities = capabilities
        self.scenes = scenes
        self.appraisals: tuple[Appraisal, ...] = ()
        # The facts that the latest step should change. Any other change is not the robot's doing.
        self.expected_changes: frozenset[Fact] = frozenset()
        self._guesses: tuple[Whereabouts, ...] = ()
        # The steps that have failed or were interrupted, since any goal last sent a step.
        self._broken_off: list[SentStep] = []
        self._cached: tuple[Scene, State] | None = None

    @property
    def scene(self) -> Scene:
        return self.scenes.message

    @property
    def state(self) -> State:
        """The latest scene as a planning state, with the appraisals taken as true."""
        scene = self.scene
        universe = None
        if self._cached:
            cached_scene, cached_state = self._cached
            if cached_scene is scene:
                return cached_state
            if cached_scene.objects == scene.objects:
                universe = cached_state.universe
        state = with_appraisals(scene.state(self._config.domain, universe), self.appraisals)
        self._cached = scene, state
        return state

    @property
    def capabilities(self) -> Capabilities:
        """What the robot cannot do. A robot that publishes nothing can do everything."""
        return self._capabilities.message if self._capabilities.available else Capabilities()

    @property
    def battery(self) -> float:
        """The battery's level, or NaN if it is not known."""
        return self.scene.quantities.get(self._config.errands.battery, math.nan)

    @property
    def is_battery_low(self) -> bool:
        reserve = self._config.parameters.battery_reserve
        return reserve > 0 and self.battery <= reserve

    def assume(
        self, appraisals: tuple[Appraisal, ...], guesses: tuple[Whereabouts, ...] = ()
    ) -> None:
        """Use the appraisals of a decision, and its guesses of where missing things are."""
        self.appraisals = appraisals
        self._guesses = guesses
        self._cached = None

    def expect(self, changes: Iterable[Literal]) -> None:
        """Record the changes of the step that is about to be sent."""
        self.expected_changes = frozenset(literal.fact for literal in changes)
        self._broken_off = []

    def state_with_guesses(self) -> State:
        """Return the state with each missing thing in its most likely place."""
        if not self._guesses:
            return self.state
        missing = self._config.spots.missing(self.state)
        return with_guessed_places(
            self.state, (guess for guess in self._guesses if guess.thing in missing)
        )

    def harmless_guesses(self, guesses: Sequence[Whereabouts]) -> tuple[Whereabouts, ...]:
        """Leave out each guess that would be a hazard, because a guess must not forbid work."""
        if not guesses:
            return ()
        guessed = with_guessed_places(self.state, guesses)
        hazards = self._config.safety_rules.hazards(guessed, self._clock.time_of_day())
        endangered = {name for hazard in hazards for name in hazard.objects}
        return tuple(guess for guess in guesses if guess.thing not in endangered)

    async def note_broken_off(self, sent: SentStep) -> None:
        """Put each thing that a failed or interrupted step was moving in exactly one place."""
        await self._correct_places(sent)
        self._broken_off.append(sent)

    async def recheck_places(self) -> None:
        """Correct those places again. A step's observation may arrive long after its result."""
        for sent in self._broken_off:
            await self._correct_places(sent)

    async def _correct_places(self, sent: SentStep) -> None:
        if corrections := sent.place_corrections(self.state):
            assumed = " ".join(map(str, corrections))
            self._bus.report_fallback(f"after {sent.step.action}, assumed {assumed}")
            await self.correct(corrections)

    async def correct(self, corrections: Sequence[Literal]) -> None:
        """Send corrections to scene_graph, and wait for the scene that contains them."""
        observation = Observation(
            self.scene.stamp, literals=tuple(corrections), source=ports.MONITOR
        )
        timeout = self._config.parameters.effect_timeout
        try:
            response = await call_with_retry(
                self._bus, ports.UPDATE_BELIEF, BeliefUpdate(observation), timeout
            )
            await self.scenes.arrives(lambda scene: scene.revision >= response.revision, timeout)
        except PeerError as error:
            self._bus.report_fallback(f"the belief could not be corrected: {error}")
