"""Lives some days in one household. The planner's four nodes are stopped and started every day."""

import datetime
import tempfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from ros_value_planner.app.settings import RobotSettings
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.app.wiring.robots import build_room_sight
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Core
from ros_value_planner.robots.embedded.robot import EmbeddedRobot
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.storage.database import close_databases
from ros_value_planner.tools.diary import Diary
from ros_value_planner.world.clock import DAY, clock_text
from ros_value_planner.world.day.residents import Resident
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.values.values_file import load_values
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.household.orders import OrderJudge
from ros_value_planner_benchmarks.household.people import Household
from ros_value_planner_benchmarks.household.residents import Memory, Residents, WatchedSimulation

LEARNING = "learning"
NO_LEARNING = "no_learning"
ROOM_SIGHT = "room_sight"
_ARM_OPTIONS: dict[str, dict[str, Any]] = {
    LEARNING: {},
    NO_LEARNING: {"learns": False},
    ROOM_SIGHT: {"sight": "room"},
}
_DIARY_TOPICS: tuple[ports.Topic[Any], ...] = (
    ports.MONITOR_STATUS,
    ports.SCENE,
    ports.EVENTS,
    ports.REQUESTS,
    ports.PREFERENCES,
)
# The first day is a Monday. The nodes restart at this time of each day.
FIRST_MOMENT = Moment(datetime.date(2027, 2, 1), 4 * 3600.0 + 10 * 60)


@dataclass(frozen=True)
class Episode:
    """One household, for some days, with one arm."""

    household: Household
    arm: str
    days: int

    @property
    def id(self) -> str:
        return f"{self.household.name}/{self.arm}/{self.days}"


class _Onlooker:
    """Keeps the diary and the fallbacks of one day, and ends the day."""

    def __init__(self) -> None:
        self.diary = Diary()
        self.fallbacks: list[str] = []

    async def run(self, bus: Bus) -> None:
        for topic in _DIARY_TOPICS:
            bus.subscribe(topic, self.diary.add)
        bus.subscribe(ports.FALLBACKS, lambda fallback: self.fallbacks.append(fallback.detail))
        await bus.sleep(DAY)


def run_episode(episode: Episode) -> Row:
    """Return the counts of each day, and the diary of the last."""
    began = time.process_time()
    people = episode.household.people()
    options = {"home": str(episode.household.home), "model": "none", "encoder": "none"}
    options |= _ARM_OPTIONS[episode.arm]
    settings = RobotSettings.among(options)
    knowledge = settings.knowledge()
    home = settings.initial_home()
    simulation = WatchedSimulation(home, load_dynamics(knowledge), load_values(knowledge), seed=0)
    told = {name: home.residents.get(name, Resident()) for name in people.days}
    true_days = {
        name: told[name].model_copy(update={"schedule": day.schedule, "habits": day.habits})
        for name, day in people.days.items()
    }
    simulation.add_resident_days(true_days)
    sight = build_room_sight(simulation, settings)
    memory = Memory()
    orders = OrderJudge(simulation, people.standing_orders)
    days = []
    fallbacks = []
    with tempfile.TemporaryDirectory() as folder:
        for day in range(episode.days):
            residents = Residents(simulation, people, memory)
            onlooker = _Onlooker()
            cores = _planner(options | {"state_folder": folder}, FIRST_MOMENT.later(day * DAY))
            cores["robot"] = EmbeddedRobot(simulation, 1, sight=sight)
            run_in_process(cores | {"residents": residents, "orders": orders, "end": onlooker})
            close_databases()
            days.append(dict(residents.counts))
            fallbacks += onlooker.fallbacks
    return {
        "id": episode.id,
        "household": episode.household.name,
        "arm": episode.arm,
        "residents": list(people.days),
        "days": days,
        "orders": orders.results(),
        "fallbacks": sorted(set(fallbacks))[:20],
        "diary": onlooker.diary.days(),
        "cpu": round(time.process_time() - began),
    }


def _planner(options: Mapping[str, Any], start: Moment) -> dict[str, Core]:
    options = {
        **options,
        "start_time": clock_text(start.time_of_day),
        "start_date": str(start.date),
    }
    specs = {name: NODES[name] for name in ports.PLANNER_NODES}
    return {name: spec.build(spec.settings.among(options)) for name, spec in specs.items()}
