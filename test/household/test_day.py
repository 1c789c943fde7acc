"""Tests of the facts of the day: the periods, and who is away, asleep or busy."""

import datetime

import pytest
from support.worlds import KNOWLEDGE, home

from ros_value_planner.errors import InputError
from ros_value_planner.files import parse_yaml
from ros_value_planner.messages.observations import Observation, apply_observation
from ros_value_planner.scene_graph.day.day_facts import DayFacts
from ros_value_planner.world.clock import DAY, seconds_since_midnight
from ros_value_planner.world.day.day_file import DAY_FILE, read_day
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.knowledge import layered_files

MONDAY = datetime.date(2027, 2, 1)
FLAT = """
robot: {room: hall}
rooms:
  hall: {sam: , sofa_1: }
  bedroom: {bed_1: }
  study: {desk_1: }
passages: [{between: [hall, bedroom]}, {between: [hall, study]}]
residents:
  sam:
"""
WORKS = (
    FLAT
    + """
    meals: ["06:30", "19:00"]
    schedule:
      - {is: asleep, between: ["22:00", "06:00"], days: [Sunday, mon, tues, wed, thu]}
      - {is: Away, between: ["08:30", "17:30"], days: [mon, tue, wed, thu, fri]}
      - {is: busy, between: ["09:00", "12:00"], days: [sat]}
"""
)


def fact(text):
    name, *arguments = text.split()
    return Fact(name, tuple(arguments))


class Watched:
    """A belief that follows the day. Robot time is the seconds since Monday's midnight."""

    def __init__(self, text, memory=None):
        self.home = home(text)
        self.belief = self.home.state
        self.day = DayFacts(self.home, KNOWLEDGE.vocabulary, memory)
        self.now = 0.0

    def at(self, time, days=0):
        self.now = days * DAY + seconds_since_midnight(time)
        self.day.set_time(Moment(MONDAY, 0).later(self.now), self.now, self.belief, pytest.fail)
        return self._settle()

    def sense(self, *true, false=(), **fields):
        literals = [Literal(fact(t)) for t in true] + [Literal(fact(t), False) for t in false]
        observation = Observation(self.now, literals=tuple(literals), **fields)
        before, self.belief = self.belief, apply_observation(self.belief, observation)
        self.day.note_observation(observation, before, self.belief, self.now)
        return self._settle()

    def _settle(self):
        self.belief = apply_observation(self.belief, self.day.changes(self.belief, self.now))
        return {" ".join((each.name, *each.arguments)) for each in self.belief.facts}


def test_with_no_schedule_the_night_is_assumed_and_both_likely_rooms_are_slept_in():
    flat = Watched(FLAT)
    assert {"asleep sam", "slept_in bedroom", "slept_in hall", "at_night"} <= flat.at("03:00")
    assert "slept_in study" not in flat.at("03:00")
    after_waking = flat.at("07:10")
    assert "asleep sam" not in after_waking
    assert {"slept_in bedroom", "in_the_morning"} <= after_waking
    assert not {"slept_in bedroom", "slept_in hall", "at_night"} & flat.at("07:40")


@pytest.mark.parametrize(
    ("days", "time", "state"),
    [
        (0, "05:00", "asleep"),
        (0, "06:30", None),
        (0, "12:00", "away"),
        (4, "23:00", None),
        (5, "03:00", None),
        (5, "10:00", "busy"),
        (6, "12:00", None),
    ],
)
def test_a_schedule_follows_the_days_on_which_its_spells_begin(days, time, state):
    facts = Watched(WORKS).at(time, days)
    assert {each for each in ("asleep", "away", "busy") if f"{each} sam" in facts} == {state} - {
        None
    }


def test_someone_who_is_away_is_in_no_room_and_comes_back():
    flat = Watched(WORKS)
    assert "in_room sam hall" not in flat.at("12:00")
    assert "in_room sam hall" in flat.at("18:00")


def test_a_sensor_overrules_the_schedule():
    flat = Watched(WORKS)
    flat.at("08:00")
    flat.sense(false=["away sam"])
    assert "away sam" not in flat.at("15:00")
    facts = flat.sense("asleep sam", "in_room sam study", false=["in_room sam hall"])
    assert "slept_in study" in facts
    assert "slept_in bedroom" not in facts
    assert "asleep sam" in flat.at("19:00")
    assert "away sam" in flat.sense(unknown=(fact("away sam"), fact("asleep sam"))) | flat.at(
        "12:00", 1
    )


def test_someone_who_was_seen_awake_at_night_may_soon_be_asleep_again():
    flat = Watched(FLAT)
    flat.at("01:00")
    facts = flat.sense(false=["asleep sam"])
    assert "asleep sam" not in facts
    assert "slept_in bedroom" in facts
    assert "asleep sam" in flat.at("01:15")


def test_a_day_sleeper_is_learnt_and_remembered_after_a_restart(tmp_path):
    flat = Watched(FLAT, tmp_path / "memory.sqlite")
    for day in range(3):
        for minute in range(60):
            for hour, is_asleep in (2, False), (13, True):
                flat.now = day * DAY + hour * 3600 + minute * 60
                flat.sense(*["asleep sam"] * is_asleep, covers=("asleep",))
                flat.at(f"{hour}:{minute:02}", day)
    restarted = Watched(FLAT, tmp_path / "memory.sqlite")
    assert "asleep sam" in restarted.at("13:10", 3)
    assert "asleep sam" not in restarted.at("02:10", 4)
    assert "asleep sam" not in restarted.at("13:10", 5)  # Nothing is known of weekends.


def test_a_mealtime_ends_with_its_hours_or_with_the_meal():
    flat = Watched(WORKS)
    assert "between_meals sam" in flat.at("18:30")
    assert "between_meals sam" not in flat.at("19:05")
    flat.sense(quantities={fact("hunger sam"): 0.7})
    assert "between_meals sam" in flat.sense(quantities={fact("hunger sam"): 0.0})
    assert "between_meals sam" not in flat.at("06:40", 1)
    assert "between_meals sam" in flat.at("09:45", 1)


def test_a_meal_just_before_a_mealtime_counts_as_that_meal():
    flat = Watched(WORKS)
    flat.at("18:45")
    flat.sense(quantities={fact("hunger sam"): 0.95})
    flat.sense(quantities={fact("hunger sam"): 0.0})
    assert "between_meals sam" in flat.at("19:05")


def test_a_users_file_adds_a_period_and_keeps_the_bundled_ones():
    own = parse_yaml('periods: {siesta: {between: ["14:00", "15:00"]}}', "day.yaml")
    day = read_day([*layered_files(None, DAY_FILE), own])
    true = {each.fact.name for each in day.periods_at(Moment(MONDAY, 14.5 * 3600)) if each.positive}
    assert true == {"siesta", "in_the_afternoon"}
    assert day.is_usual_night(Moment(MONDAY, 0))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("    sleeps_in: bedrom", r"unknown room 'bedrom'.*bedroom"),
        ("    persona: hedonsit", r"hedonsit.*hedonist"),
        ("    persona: I hate all waste", "has no weights"),
        ("    schedule: [{is: dozing}]", "asleep"),
        ("    schedule: [{is: away, days: [monty]}]", "unknown day 'monty'"),
        ("    habits: [{does: reads, room: hall, uses: [book]}]", "under 'at'"),
        ("  alex:", "unknown resident 'alex'"),
    ],
)
def test_a_mistake_about_a_resident_is_named_with_its_line(text, message):
    with pytest.raises(InputError, match=message) as error:
        home(FLAT + text)
    assert error.value.place.line == 10
