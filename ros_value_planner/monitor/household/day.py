"""Telling scene_graph the household's time, so that the belief has the facts of the day."""

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, PeerError, call_with_timeout
from ros_value_planner.messages.household import DayUpdate
from ros_value_planner.monitor.belief import Belief, RunClock
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.reporting import StatusPublisher
from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.values.persona import Persona

_MINUTE = 60.0
_TIMEOUT = 10.0


class HouseholdDay:
    """Keeps scene_graph's time up to date, and says who is up."""

    def __init__(
        self,
        bus: Bus,
        config: MonitorConfig,
        clock: RunClock,
        belief: Belief,
        status: StatusPublisher,
    ) -> None:
        self._bus = bus
        self._config = config
        self._clock = clock
        self._belief = belief
        self._status = status
        self._has_failed = False
        # The persona of each resident who has one, under the resident's name.
        self.personas: tuple[Persona, ...] = ()

    def people_who_are(self, state: Presence) -> list[str]:
        belief = self._belief.state
        people = self._config.day.people(belief)
        return [person for person in people if Fact(state, (person,)) in belief.facts]

    def people_up(self) -> list[str]:
        """Return the residents who are at home and awake."""
        absent = {*self.people_who_are(Presence.ASLEEP), *self.people_who_are(Presence.AWAY)}
        return [name for name in self._config.day.people(self._belief.state) if name not in absent]

    @property
    def is_alone(self) -> bool:
        """Whether the home has residents, and all of them are asleep or away."""
        return bool(self._config.day.people(self._belief.state)) and not self.people_up()

    @property
    def would_wake_someone(self) -> bool:
        """Whether a question could be heard only by people who are asleep."""
        return bool(self.people_who_are(Presence.ASLEEP)) and not self.people_up()

    async def keep_updating(self) -> None:
        """Tell the time at the start of each minute. Never returns."""
        while True:
            await self._bus.sleep(_MINUTE - self._clock.time_of_day() % _MINUTE + 0.001)
            await self.update()

    async def note_speaker(self, speaker: str) -> None:
        """Correct the belief if it says that someone who has just spoken is asleep."""
        if speaker in self.people_who_are(Presence.ASLEEP):
            await self.update(speaker)

    async def update(self, speaker: str = "") -> None:
        """Tell the time, and wait for the scene that follows from it. A `speaker` is awake."""
        bus = self._bus
        if self._config.task or not bus.is_served(ports.UPDATE_DAY):
            return  # Peers reports a missing scene_graph.
        request = DayUpdate(
            time_of_day=self._clock.time_of_day(),
            date=self._clock.date_text(),
            is_idle=self._status.is_idle,
            awake=(speaker,) if speaker else (),
        )
        try:
            response = await call_with_timeout(bus, ports.UPDATE_DAY, request, _TIMEOUT)
        except PeerError as error:
            if not self._has_failed:
                bus.report_fallback(f"who is asleep or away may be out of date: {error}")
            self._has_failed = True
            return
        self._has_failed = False
        self.personas = response.personas
        await self._belief.scenes.arrives(lambda s: s.revision >= response.revision, _TIMEOUT)
