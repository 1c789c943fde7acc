"""Tests of how objections are generalised."""

from dataclasses import replace

from ros_value_planner.monitor.household.evidence import Evidence, Reaction
from ros_value_planner.monitor.household.induction import Induction, hours_around
from ros_value_planner.world.values.preferences import Days, Occasion, WorkScope

HOUR = 3600
CAKE = Occasion("treat", "hedonism", "cake_1", "cake", "sam", "den", ("sam",), (), 15 * HOUR, False)
WIPE = Occasion("wipe", "achievement", "desk_1", "desk", "", "den", (), (), 15 * HOUR, False)


def said(reaction, occasion, hour=15, **changes):
    return Evidence(0.0, reaction, replace(occasion, time_of_day=hour * HOUR, **changes))


def scopes(objections, welcome=()):
    return [each.scope for each in Induction(welcome, (), 0.0).explain(objections)]


def test_one_never_is_about_that_kind_for_that_person_at_all_times():
    patience = [said(Reaction.ACCEPTED, CAKE, hour) for hour in range(9, 21)]
    expected = WorkScope(rule="treat", thing="cake", recipient="sam")
    assert scopes([said(Reaction.NEVER, CAKE)], patience) == [expected]


def test_two_kinds_are_joined_unless_a_third_was_welcome():
    nevers = [
        said(Reaction.NEVER, CAKE),
        said(Reaction.NEVER, CAKE, 10, thing="biscuit_1", kind="biscuit"),
    ]
    assert scopes(nevers) == [WorkScope(rule="treat", recipient="sam")]
    donut = replace(CAKE, thing="donut_1", kind="donut")
    donuts = [said(Reaction.ACCEPTED, donut, hour) for hour in range(9, 21)]
    assert {scope.thing for scope in scopes(nevers, donuts)} == {"cake", "biscuit"}


def test_not_now_from_a_busy_person_is_about_being_busy():
    busy = [said(Reaction.NOT_NOW, WIPE, hour, busy=("sam",)) for hour in (9, 16)]
    assert scopes(busy) == [WorkScope(rule="wipe", while_busy="sam")]


def test_objections_at_weekends_leave_the_welcome_weekdays_alone():
    weekends = [said(Reaction.NOT_NOW, WIPE, hour, is_weekend=True) for hour in (8, 9)]
    weekdays = [said(Reaction.ACCEPTED, WIPE, 8.5) for _ in range(5)]
    (scope,) = scopes(weekends, weekdays)
    assert scope.days is Days.WEEKENDS


def test_hours_may_cross_midnight():
    late, early = (replace(WIPE, time_of_day=hour * HOUR) for hour in (23.25, 1.25))
    assert hours_around(late, [early, WIPE]) == (22 * HOUR, 2.5 * HOUR)
    night = WorkScope(start=22 * HOUR, end=2.5 * HOUR)
    assert night.covers(early)
    assert not night.covers(WIPE)
    assert night.includes(WorkScope(rule="wipe", start=23 * HOUR, end=HOUR))
    assert not night.includes(WorkScope(start=HOUR, end=23 * HOUR))
