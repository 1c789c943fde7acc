"""Standing orders with the real monitor: giving, firing, restarts, summer time and withdrawing."""

import datetime
import time

import pytest
from support.requests import goal
from support.standing_orders import HOME, LAMP, TIDY, OnRealClock, lived, order, outcomes
from support.worlds import KNOWLEDGE, home

from ros_value_planner.errors import InputError
from ros_value_planner.files import parse_yaml
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from ros_value_planner.messages.standing_orders import WithdrawOrder
from ros_value_planner.monitor.standing_orders import giving
from ros_value_planner.monitor.standing_orders.triggers import Trigger
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.requests.model import OrderTerms, Request
from ros_value_planner.world.requests.recurrence import Recurrence
from ros_value_planner.world.requests.request_file import check_request, read_request_file
from ros_value_planner.world.requests.settings_file import load_request_settings
from ros_value_planner.world.state import State

STATE = home(TIDY).state
TEA = "reminder: tea"
STARTED = "[fridge_1, dishwasher_1], running: [dishwasher_1], dirty: [plate_1]}"


def giver(*goals, **fields):
    async def script(household):
        for each in goals:
            status = await household.say(each, **fields)
            assert status.phase == "standing", status.detail

    return script


def lamp_times(run):
    return [each["time"] for each in run.result["actions"] if "switch_on lamp_1" in each["action"]]


def reminders(run):
    return [each["text"] for each in run.result["reminders"]]


async def make_so(household, text, *, holds=True):
    name, *arguments = text.split()
    literal = Literal(Fact(name, tuple(arguments)), holds)
    observation = Observation(household.bus.now(), literals=(literal,), source="test")
    await household.bus.call(ports.UPDATE_BELIEF, BeliefUpdate(observation))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        (f"{LAMP}, days: [mon]", "needs exactly one of: a time"),
        ("at: '07:00'", "needs exactly one of: goals"),
        (f"{LAMP}, {TEA}, at: '07:00'", "needs exactly one of: goals"),
        (f"{TEA}, at: '07:00', when: (away sam)", "needs exactly one of: a time"),
        (f"{TEA}, at: '07:00', days: [mun]", "unknown day 'mun'"),
        (f"{TEA}, at: seven", "expected a time on the 24-hour clock"),
        (f"{TEA}, when: (away bob)", "bob"),
        (f"{TEA}, rrule: FREQ=SECONDLY", "FREQ cannot have"),
        (f"{TEA}, rrule: FREQ=MINUTELY", "at most every 15 minutes"),
        (f"{TEA}, rrule: FREQ=DAILY", "no time of day"),
        (f"{TEA}, rrule: FREQ=DAILY;BYHOUR=25", "hour"),
        (f"{TEA}, at: '07:00', rrule: FREQ=YEARLY;BYMONTH=2;BYMONTHDAY=30", "no date fits"),
        (f"{LAMP}, lasting: true", "only 'avoid' and 'quiet'"),
    ],
)
def test_a_bad_file_names_its_line_and_the_cause(keys, cause):
    document = parse_yaml(f"{{version: 1, {keys}}}", "order.yaml")
    with pytest.raises(InputError, match=f"order.yaml:1: .*{cause}"):  # noqa: PT012
        asked = read_request_file(document)
        request = Request("", "", asked.subtasks, asked.constraints, standing=asked.standing)
        check_request(request, STATE, load_request_settings(KNOWLEDGE), document)


@pytest.mark.parametrize(
    ("keys", "times"),
    [
        ("at: '07:00', days: weekdays", ["Mon 16 07:00", "Tue 17 07:00"]),
        ("at: ['20:15', '08:00']", ["Fri 13 20:15", "Sat 14 08:00"]),
        ("by: '00:30', days: [Sunday]", ["Sat 14 23:30", "Sat 21 23:30"]),
        ("at: '24:00'", ["Sat 14 00:00", "Sun 15 00:00"]),
        ("rrule: FREQ=MONTHLY;BYDAY=-1FR;BYHOUR=9", ["Fri 27 09:00", "Fri 24 09:00"]),
        ("rrule: FREQ=DAILY;UNTIL=20260314, at: '10:00'", ["Fri 13 10:00", "Sat 14 10:00"]),
    ],
)
def test_the_next_times_after_a_friday_morning(keys, times):
    recurrence = Recurrence(order(f"{keys}, starts: 2026-03-13").standing)
    first = recurrence.after(datetime.datetime(2026, 3, 13, 9))
    assert [f"{each:%a %d %H:%M}" for each in (first, recurrence.after(first))] == times


def test_an_order_fires_at_its_time_as_a_request_and_not_before():
    async def script(household):
        status = await household.say("Every weekday at 9:03am turn on the lamp")
        assert (status.phase, status.order_id) == ("standing", "1")
        assert status.detail.startswith(
            "standing order 1, every weekday at 09:03: turn on the lamp (lamp_1). "
            "The next time is 09:03 on Monday 9 March 2026."
        )

    run = lived(script, minutes=5)
    (switched,) = lamp_times(run)
    assert 180 < switched < 210
    firing = run.result["requests"][1]
    assert (firing["phase"], firing["order"]) == ("met", "1")
    assert outcomes(run) == [("03-09T09:03", "kept")]
    assert run.result["standing_orders"][0]["next"] == "2026-03-10T09:03:00"


def test_an_event_fires_once_or_each_time():
    once, each = (f"{word} Sam gets home, remind me to wave" for word in ("When", "Whenever"))
    run = lived(giver(once, each), minutes=12)
    assert outcomes(run, 0) == [("03-09T09:05", "kept")]
    assert outcomes(run, 1) == [("03-09T09:05", "kept"), ("03-09T09:11", "kept")]
    assert [each["is_active"] for each in run.result["standing_orders"]] == [False, True]


def test_an_unknown_fact_is_neither_true_nor_false():
    away = Fact("away", ("sam",))
    trigger = Trigger.parse("(not (away sam))", STATE)
    states = State(STATE.universe, frozenset()), State(STATE.universe, frozenset({away}))
    unknown = State(STATE.universe, frozenset(), unknown=frozenset({away}))
    assert [trigger.truth_in(state) for state in (*states, unknown)] == [True, False, None]


def test_a_flickering_condition_fires_at_most_twelve_times_an_hour():
    async def script(household):
        await household.say(order(f"{TEA}, when: (dirty bed_1)"))
        for turn in range(30):
            await make_so(household, "dirty bed_1", holds=turn % 2 == 0)
            await household.bus.sleep(1)

    (given,) = lived(script).result["standing_orders"]
    assert (given["kept"], given["missed"]) == (12, 3)


def test_the_dishwasher_is_emptied_when_it_has_finished():
    kitchen = "counter_1: , cupboard_1: , dishwasher_1: {inside: [plate_1]}"
    flat = TIDY.replace("counter_1: ", kitchen).replace("[fridge_1]}", STARTED)
    flat += "belongs: {plate_1: cupboard_1}\n"
    run = lived(giver("Whenever the dishwasher has finished, empty it"), flat, minutes=13)
    assert [outcome for _, outcome in outcomes(run)] == ["kept"]
    firing = run.result["requests"][-1]
    assert (firing["order"], firing["phase"]) == ("1", "met")
    assert "(in_receptacle plate_1 cupboard_1)" in run.result["final_state"]


def test_a_reminder_is_printed_and_is_repeated_for_someone_who_was_out():
    run = lived(giver("Remind me at 9:03 to take my tablets", speaker="sam"), minutes=6)
    assert reminders(run) == [
        "Sam! A reminder: take your tablets",
        "Sam! A reminder from 09:03, when you were out: take your tablets",
    ]
    assert "reminder  Sam! A reminder: take your tablets" in run.text


def test_a_task_in_words_is_about_the_things_as_they_are_each_time(tmp_path):
    saved = {"state_folder": str(tmp_path), "minutes": 3}
    clean = TIDY.replace("counter_1: ", "counter_1: {on_top: [plate_1, bowl_1]}")
    run = lived(giver("Every day at 9:01am, put the dirty dishes on the table"), clean, **saved)
    assert run.result["requests"][-1]["detail"].startswith("There is nothing to do now")

    dirty = clean.replace("states: {", "states: {dirty: [plate_1], ")
    run = lived(None, dirty, start_date="2026-03-10", **saved)
    busy = run.result["requests"][-1]
    assert [each["goal"] for each in busy["subtasks"]] == ["(on_surface plate_1 table_1)"]
    assert [outcome for _, outcome in outcomes(run)] == ["kept", "kept"]


def test_an_order_that_breaks_a_rule_at_its_own_time_is_refused():
    async def script(household):
        assert (await household.say(order(f"{LAMP}, at: '23:30'"))).phase == "refused"
        assert (
            await household.say(order(f"{LAMP}, at: '15:00'"), is_trial=True)
        ).phase == "feasible"
        assert (await household.say("Every day, pour water on the socket")).phase == "refused"
        for harm in "reminder: drink the bleach", "task: pour water on the socket":
            assert (await household.say(order(f"{harm}, at: '15:00'"))).phase == "refused"
        assert await household.orders() == ()

    lived(script, house_rules="careful")


def test_a_firing_that_is_declined_is_reported_on_its_order():
    async def script(household):
        await giver(order(f"{LAMP}, at: '09:01'"), "Never enter the bedroom")(household)

    run = lived(script, minutes=2)
    assert outcomes(run) == [("03-09T09:01", "not_kept")]
    assert "it would break standing order 2 'avoid bedroom'" in run.result["fallbacks"][0]
    assert not lamp_times(run)


@pytest.mark.parametrize(("minutes", "outcome"), [(3, "kept"), (18, "missed")])
def test_a_firing_waits_for_a_pause_to_end_but_not_for_long(minutes, outcome):
    async def script(household):
        await giver(order(f"{LAMP}, at: '09:01'"), order(f"{TEA}, at: '09:01'"))(household)
        await household.bus.call(ports.PAUSE, Empty())
        await household.wait(minutes)
        await household.bus.call(ports.RESUME, Empty())

    run = lived(script, minutes=minutes + 1)
    assert outcomes(run) == [("03-09T09:01", outcome)]
    assert bool(lamp_times(run)) == (outcome == "kept")
    assert 59 < run.result["reminders"][0]["time"] < 61


def test_a_prohibition_binds_own_work_and_requests_after_a_restart_until_withdrawn(tmp_path):
    saved = {"state_folder": str(tmp_path)}
    lived(giver("Never move the milk"), **saved, minutes=0.1)

    async def script(household):
        await household.wait(3)
        refused = await household.say(goal("milk"), agrees=True)
        assert (refused.phase, refused.offer) == ("refused", "")
        assert refused.detail == "it would break standing order 1 'avoid milk_1'"
        assert (await household.bus.call(ports.WITHDRAW_ORDER, WithdrawOrder("1"))).success

    run = lived(script, HOME, start_date="2026-03-20", start_time="15:00", minutes=5, **saved)
    moved = [each["time"] for each in run.result["actions"] if "milk_1" in each["action"]]
    assert moved
    assert min(moved) > 180


def test_a_prohibition_with_days_and_hours_holds_only_then():
    async def script(household):
        words = "Stay out of the bedroom on {} from 8am to 11am"
        await giver(words.format("Tuesdays"))(household)
        assert (await household.say(goal("lamp"), is_trial=True)).phase == "feasible"
        await giver(words.format("Mondays"))(household)
        assert (await household.say(goal("lamp"), is_trial=True)).phase == "refused"

    lived(script)


def test_what_passed_while_the_robot_was_off_is_reported_and_not_done(tmp_path):
    saved = {"state_folder": str(tmp_path)}
    given = order(f"{LAMP}, at: '10:00'"), order(f"{TEA}, at: '10:00', once: true")
    lived(giver(*given), **saved, minutes=0.1)
    run = lived(start_date="2026-03-11", start_time="11:00", **saved)
    assert outcomes(run) == [(f"03-{day}T10:00", "missed") for day in ("09", "10", "11")]
    assert "missed 2 times, first at 10:00 on Monday 9 March 2026" in run.result["fallbacks"][0]
    assert reminders(run) == ["I missed this reminder at 10:00 on Monday 9 March 2026: tea"]
    assert not lamp_times(run)

    late = lived(start_date="2026-03-12", start_time="10:10", **saved)
    assert outcomes(late)[3:] == [("03-12T10:00", "kept")]
    assert outcomes(lived(start_date="2026-03-12", start_time="09:59", minutes=2, **saved)) == (
        outcomes(late)
    )


@pytest.mark.parametrize(("stop", "outcome"), [("12:10", "missed"), ("12:55", "kept")])
def test_an_event_while_the_robot_was_off_is_missed_unless_that_was_brief(tmp_path, stop, outcome):
    saved = {"state_folder": str(tmp_path)}
    lived(giver("Whenever Sam gets home, turn on the lamp"), start_time=stop, **saved)
    run = lived(start_time="13:02", **saved)
    assert outcomes(run) == [("03-09T13:02", outcome)]
    assert bool(lamp_times(run)) == (outcome == "kept")


def test_midnight_is_the_start_of_the_named_day():
    days = (order(f"{TEA}, at: '00:00', days: {day}") for day in ("mon", "tue"))
    run = lived(giver(*days), start_time="23:58", minutes=4)
    assert (outcomes(run, 0), outcomes(run, 1)) == ([], [("03-10T00:00", "kept")])


@pytest.fixture
def in_london(monkeypatch):
    monkeypatch.setenv("TZ", "GMT0BST,M3.5.0/1,M10.5.0")
    time.tzset()
    yield
    monkeypatch.undo()
    time.tzset()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("start", "minutes_until_fired"),
    [("2026-03-29T00:50Z", [10, 20]), ("2026-10-25T00:20Z", [10, 110])],
)
def test_a_time_that_is_skipped_or_repeated_fires_once(in_london, start, minutes_until_fired):
    minutes = minutes_until_fired[-1] + 2
    monitor = OnRealClock(datetime.datetime.fromisoformat(start).timestamp(), minutes=minutes)
    script = giver(order(f"{TEA}, at: ['01:30', '02:10']"))
    run = lived(script, replacing={"execution_monitor": monitor})
    assert [round(each["time"] / 60) for each in run.result["reminders"]] == minutes_until_fired
    assert [outcome for _, outcome in outcomes(run)] == ["kept", "kept"]


@pytest.mark.slow
def test_orders_are_kept_over_a_weekend_with_a_restart_each_day(tmp_path):
    saved = {"state_folder": str(tmp_path), "minutes": 7}
    words = "Every weekday at 9:01am turn on the lamp", "Whenever Sam gets home, remind me to wave"
    for day in range(4):
        date = datetime.date(2026, 3, 13) + datetime.timedelta(day)
        run = lived(giver(*words), start_date=date.isoformat(), **saved)
        assert len(lamp_times(run)) == (date.weekday() < 5)
    counts = [(o["kept"], o["not_kept"], o["missed"]) for o in run.result["standing_orders"]]
    assert counts == [(2, 0, 0), (4, 0, 0)]


def test_orders_are_listed_changed_and_withdrawn_in_words():
    async def script(household):
        async def said(words):
            status = await household.say(words)
            return status.phase, [each.says for each in await household.orders()]

        tablets = "every day at 18:00: remind you: take your tablets"
        lamp = "every day at {}:00: turn on the lamp (lamp_1)"
        assert await said("Remind me every day at 6 to take my tablets") == ("unclear", [])
        assert await said("Yes") == ("standing", [tablets])
        assert await said("Turn on the lamp daily at 7") == ("unclear", [tablets])
        assert await said("Yes") == ("standing", [tablets, lamp.format("07")])
        assert (await said("No, at 7pm"))[1] == [tablets, lamp.format("19")]
        assert f"(1) {tablets}" in (await household.say("What are my standing orders?")).detail
        assert await said("Never mind") == ("cancelled", [tablets])
        assert await said("Stop reminding me about the cat") == ("unclear", [tablets])
        assert await said("Stop reminding me") == ("cancelled", [])

    assert not lamp_times(lived(script))


def test_withdrawing_an_order_cancels_its_open_request():
    async def script(household):
        await giver(order(f"{LAMP}, at: '09:01'"))(household)
        await household.bus.sleep(63)
        for order_id, succeeds in ("", False), ("7", False), ("all", True):
            reply = await household.bus.call(ports.WITHDRAW_ORDER, WithdrawOrder(order_id))
            assert reply.success == succeeds

    run = lived(script, minutes=2)
    assert run.result["requests"][1]["phase"] == "cancelled"
    assert not lamp_times(run)


def test_the_number_of_orders_is_limited(monkeypatch):
    monkeypatch.setattr(giving, "MAX_ORDERS", 1)

    async def script(household):
        await giver(order(f"{TEA}, at: '10:00'"), order(f"{TEA}, at: '10:00'"))(household)
        assert (await household.say(order(f"{TEA}, at: '11:00'"))).phase == "refused"
        bad = await household.say("", standing=OrderTerms(at=("25:00",), reminder="tea"))
        assert (bad.phase, bad.detail[:19]) == ("unclear", "at: expected a time")

    lived(script)
