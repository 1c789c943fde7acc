"""Times and amounts, which are read exactly and never by a model."""

import datetime

import pytest
from support.reading import DATE, NOW

from ros_value_planner.reasoner.requests.reading.meaning import Role
from ros_value_planner.reasoner.requests.reading.quantities import read_amount
from ros_value_planner.reasoner.requests.reading.times import Now, find_times, read_time
from ros_value_planner.world.clock import DAY, clock_text

TUESDAY = Now(NOW, datetime.date.fromisoformat(DATE))


def shown(period):
    ends = dict.fromkeys(f"+{time // DAY:g} {clock_text(time)}" for time in period[:2])
    return " to ".join(ends).replace("+0 ", "")


@pytest.mark.parametrize(
    ("text", "unit", "value"),
    [
        ("2.5 kwh", "kWh", 2.5),
        ("1,500 wh", "kWh", 1.5),
        ("half a kilowatt-hour", "kWh", 0.5),
        ("a kilowatt hour and a half", "kWh", 1.5),
        ("one point two five kwh", "kWh", 1.25),
        ("a hundred and twenty litres", "l", 120),
        ("750ml", "l", 0.75),
        ("two gallons", "l", 7.57),
        ("£1.20", "", 1.2),
        ("80p", "", 0.8),
        ("two pounds fifty", "", 2.5),
    ],
)
def test_an_amount_is_exact(text, unit, value):
    assert read_amount(text) == (unit, value)


@pytest.mark.parametrize("text", ["-3 kwh", "2 kwh or 3 kwh", "a lot"])
def test_what_is_not_one_amount_is_not_read(text):
    assert read_amount(text) is None


@pytest.mark.parametrize(
    ("text", "role", "expected"),
    [
        ("by 18:30", Role.BY, "18:30"),
        ("by six", Role.BY, "18:00"),
        ("by eleven", Role.BY, "11:00"),
        ("before half seven", Role.BY, "19:30"),
        ("no later than quarter to one", Role.BY, "12:45"),
        ("by ten past", Role.BY, "10:10"),
        ("within an hour and a half", Role.BY, "11:30"),
        ("within the hour", Role.BY, "11:00"),
        ("not before 3 p.m.", Role.FROM, "15:00"),
        ("wait twenty-five minutes", Role.FROM, "10:25"),
        ("until noon", Role.UNTIL, "12:00"),
        ("at seven fifteen", Role.WHEN, "19:15"),
        ("in a quarter of an hour", Role.WHEN, "10:15"),
        ("tonight", Role.WHEN, "19:00 to +1 00:00"),
        ("tomorrow at 7am", Role.WHEN, "+1 07:00"),
        ("at 3 tomorrow", Role.WHEN, "+1 15:00"),
        ("on friday evening", Role.WHEN, "+3 18:00 to +3 22:00"),
        ("on tuesday at 9", Role.WHEN, "+7 09:00"),
        ("on 5 april at 6pm", Role.WHEN, "+34 18:00"),
        ("on the 1st at noon", Role.WHEN, "+30 12:00"),
        ("between midnight and 5", Role.BETWEEN, "+1 00:00 to +1 05:00"),
        ("between 2 and 3pm", Role.BETWEEN, "14:00 to 15:00"),
    ],
)
def test_a_time_is_found_and_read_exactly(text, role, expected):
    assert find_times(text) == [(0, len(text), role)]
    assert shown(read_time(text, role, TUESDAY)) == expected


@pytest.mark.parametrize(
    ("text", "role", "expected"),
    [
        ("on the twenty-first of march at 9", Role.WHEN, "+19 09:00"),
        ("by lunchtime, 12.30", Role.BY, "12:30"),
        ("from ten tonight until seven", Role.BETWEEN, "22:00 to +1 07:00"),
        ("a las dos menos cuarto", Role.WHEN, "13:45"),
        ("mañana por la mañana", Role.WHEN, "+1 08:00 to +1 12:00"),
        ("demain à 6h45", Role.WHEN, "+1 06:45"),
        ("dans deux heures", Role.WHEN, "12:00"),
        ("um halb acht", Role.WHEN, "19:30"),
        ("am samstagvormittag", Role.WHEN, "+4 08:00 to +4 12:00"),
    ],
)
def test_a_time_that_the_trained_reader_has_marked_is_read_exactly(text, role, expected):
    assert shown(read_time(text, role, TUESDAY)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "at 25:99",
        "at 99pm",
        "every morning",
        "an hour later",
        "yesterday at 7",
        "on 30 february",
        "on monday 3 march",
        "on 5/12",
        "friday week",
        "today at 8am",
        "at 6 or 7",
    ],
)
def test_what_is_not_one_coming_time_is_not_read(text):
    assert read_time(text, Role.WHEN, TUESDAY) is None
