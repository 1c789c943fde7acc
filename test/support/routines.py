"""A small home with a routine, and a scene_graph that has watched it for some days."""

import datetime
import random

from ros_value_planner.scene_graph.routines.changes import PLACE, Change
from ros_value_planner.scene_graph.routines.history import History
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.day.times import Moment

HOME = """\
robot: {room: porch}
rooms:
  porch:
    charger_1:
  hall:
    table_1:
    desk_1:
    bookshelf_1: {on_top: [book_1, cup_1, pen_1]}
  lounge:
    resident_1:
    sofa_1:
passages:
  - {between: [porch, hall], seconds: 10}
  - {between: [hall, lounge], seconds: 10}
needs:
  resident_1: {hunger: 0, thirst: 0, boredom: 0}
"""
FIRST_MOMENT = Moment(datetime.date(2024, 1, 1), 0.0)


def at(day, hour):
    return FIRST_MOMENT.later(day * DAY + hour * 3600)


def moves_of_a_day(chance):
    """The book is read from 18:00 to 20:00. The pen follows the cup, which comes at any hour."""
    moves = [(18.0, "book_1", "sofa_1"), (20.0, "book_1", "bookshelf_1")]
    for earliest in 6, 10, 14:
        hour = earliest + chance.uniform(0, 2.5)
        moves += [(hour, "cup_1", "table_1"), (hour + 0.45, "pen_1", "desk_1")]
        moves += [(hour + 1.2, "cup_1", "bookshelf_1"), (hour + 1.3, "pen_1", "bookshelf_1")]
    return moves


def watch(history, days, first_day=0, moves_of=moves_of_a_day):
    """Add these days to a history."""
    chance = random.Random(first_day)
    history.advance(at(first_day, 0))
    history.record(Change(t, PLACE, "on_surface bookshelf_1") for t in ("book_1", "cup_1", "pen_1"))
    for day in range(first_day, first_day + days):
        ticks = [(tick / 6, "", "") for tick in range(1, 145)]
        for hour, thing, furniture in sorted(ticks + moves_of(chance)):
            history.advance(at(day, hour))
            if thing:
                history.record([Change(thing, PLACE, f"on_surface {furniture}", True)])
    history.save(print)
    return history


def memory_after(days, folder, **options):
    """Return a memory file with the history of these days."""
    watch(History(folder / "memory.sqlite"), days, **options)
    return folder / "memory.sqlite"
