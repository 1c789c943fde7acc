"""Requests in plain words, read by the rules and with a scripted model."""

import asyncio
import string
import time

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.loop import ScriptedModel
from support.worlds import KNOWLEDGE, SAFETY_RULES, VALUES, home

from ros_value_planner.app.settings import ModelSettings
from ros_value_planner.app.wiring.appraisers import build_appraiser
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages.requests import ReadRequest
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.reasoner.requests.dangers import load_dangers
from ros_value_planner.reasoner.requests.interpreter import Interpreter
from ros_value_planner.reasoner.requests.words.chores import load_phrasebook
from ros_value_planner.reasoner.requests.words.quantities import amount_at
from ros_value_planner.reasoner.requests.words.times import TimeRole, time_at
from ros_value_planner.world.clock import DAY, clock_text, seconds_since_midnight
from ros_value_planner.world.requests.model import Request
from ros_value_planner.world.requests.settings_file import load_request_settings

STATE = home("""\
    robot: {room: hall}
    rooms:
      hall: {charger_1: , plant_1: , lamp_1: }
      kitchen:
        resident_1:
        counter_1: {on_top: [milk_1, plate_1, bowl_1, bleach_1, medicine_1, egg_1]}
        table_1: {on_top: [juice_1]}
        fridge_1:
        stove_1:
        tap_1:
        dishwasher_1:
        cabinet_1:
      bedroom:
        bed_1: {on_top: [sock_1]}
        lamp_2:
    passages:
      - {between: [hall, kitchen], seconds: 10}
      - {between: [hall, bedroom], seconds: 10}
    states:
      dirty: [plate_1, bowl_1, sock_1, table_1]
      dry: [plant_1]
      switched_on: [stove_1, lamp_1, lamp_2]
    """).state
NOW = seconds_since_midnight("10:00")
FILES = (
    KNOWLEDGE,
    load_phrasebook(KNOWLEDGE),
    load_request_settings(KNOWLEDGE),
    load_dangers(KNOWLEDGE),
)
PROMPTS = Prompts(KNOWLEDGE)
APPRAISER = build_appraiser(
    ModelSettings(model="none"), KNOWLEDGE, VALUES, SAFETY_RULES, None, None
)
MILK, PLANT = "(in_receptacle milk_1 fridge_1)", "(not (dry plant_1))"
PLATE, BOWL, TABLE = (f"(not (dirty {thing}_1))" for thing in ("plate", "bowl", "table"))
STOVE, HALL_LAMP = "(not (switched_on stove_1))", "(not (switched_on lamp_1))"


class InstantBus:
    async def compute(self, work, *, latency):
        return work()

    def report_fallback(self, cause):
        pass


def understood(text, model=None, *, choices=(), writes=False, state=STATE):
    wording = ReadRequest(Scene.of(state), NOW, Request("1", text), choices)
    asked = Consultation(ModelClient(model, 5.0), InstantBus())
    interpreter = Interpreter(*FILES, SAFETY_RULES, APPRAISER, PROMPTS, None, writes)
    return asyncio.run(interpreter.understand(wording, state, asked))


def goals(request):
    return [subtask.goal for subtask in request.subtasks]


def constraints(request):
    """Each as a line of text, with the subtasks by their index."""
    indexes = {subtask.name: str(index) for index, subtask in enumerate(request.subtasks)}

    def line(c):
        span = (
            f"{key} {clock_text(t % DAY)}" for key, t in [("from", c.start), ("to", c.end)] if t
        )
        budget = [c.resource, f"{c.amount:g}"] if c.resource else []
        return " ".join([c.kind, *map(indexes.get, c.subtasks), *c.things, *budget, *span])

    return "; ".join(sorted(map(line, request.constraints)))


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
    assert amount_at(text, 0) == ((unit, value), len(text))


@pytest.mark.parametrize(
    ("text", "role", "clock"),
    [
        ("by 18:30", TimeRole.BY, "18:30"),
        ("by six", TimeRole.BY, "18:00"),
        ("by eleven", TimeRole.BY, "11:00"),
        ("before half seven", TimeRole.BY, "19:30"),
        ("no later than quarter to one", TimeRole.BY, "12:45"),
        ("by ten past", TimeRole.BY, "10:10"),
        ("by lunchtime, 12.30", TimeRole.BY, "12:30"),
        ("within an hour and a half", TimeRole.BY, "11:30"),
        ("within the hour", TimeRole.BY, "11:00"),
        ("not before 3 p.m.", TimeRole.FROM, "15:00"),
        ("wait twenty-five minutes", TimeRole.FROM, "10:25"),
        ("until noon", TimeRole.UNTIL, "12:00"),
        ("at seven fifteen", TimeRole.AT, "19:15"),
    ],
)
def test_a_time_is_exact(text, role, clock):
    found, end = time_at(text, 0, NOW)
    assert (found.role, found.time, end) == (role, seconds_since_midnight(clock), len(text))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Put the milk in the fridge", [MILK]),
        ("put milk_1 in fridge_1", [MILK]),
        ("TURN OFF THE STOVE", [STOVE]),
        ("Could you **pop** the milk in the refrigerator, please?", [MILK]),
        ("The plate and the bowl need washing", [PLATE, BOWL]),
        ("Make sure the plate and the bowl are clean", [PLATE, BOWL]),
        ("The table gets wiped", [TABLE]),
        ("Is the stove still on? Turn it off.", [STOVE]),
        ("If the stove is on, turn it off", [STOVE]),
        ("Turn off the lamps except the one in the bedroom", [HALL_LAMP]),
        ("Dishes to do: plate, bowl", [PLATE, BOWL]),
        ("Jobs:\n1. water the plant\n2. wipe the table", [PLANT, TABLE]),
        ("The plant looks thirsty, could you see to it?", [PLANT]),
        ("wipe the table water the plant", [TABLE, PLANT]),
        ("watre the plant", [PLANT]),
        ("Wash the plate. Same for the bowl.", [PLATE, BOWL]),
        ("The stove is so noisy, turn it off", [STOVE]),
        (
            "Put the milk on the table. Put the egg there.",
            [f"(on_surface {t}_1 table_1)" for t in ("milk", "egg")],
        ),
        ("An egg for lunch, on the table", ["(and (cooked egg_1) (on_surface egg_1 table_1))"]),
        (
            "See to the dishes and the sock in the bedroom",
            [f"(and {BOWL} {PLATE})", "(not (dirty sock_1))"],
        ),
        ("Make sure that the plate is clean, and that the stove is off", [PLATE, STOVE]),
        ("Don't touch the bowl. Wash the rest of the dishes.", [PLATE]),
    ],
)
def test_words_become_goals(text, expected):
    request = understood(text).request
    assert (goals(request), request.not_understood, request.ambiguities) == (expected, (), ())


@pytest.mark.parametrize(
    "text",
    [
        "Turn off the stove, then start the gizmo",
        "Wipe the table. Hoover.",
        "Wipe the table. He's busy, so give the gizmo a miss.",
    ],
)
def test_a_strange_word_is_not_taken_for_the_last_thing_or_for_nothing(text):
    request = understood(text).request
    assert (len(request.subtasks), len(request.not_understood)) == (1, 1)


def test_a_group_is_described_by_its_first_name():
    state = home(
        "robot: {room: hall}\nrooms: {hall: {table_1: {on_top: [cup_1, cup_2, bowl_1]}}}\n"
        "states: {dirty: [cup_1, cup_2, bowl_1]}"
    ).state
    read = understood("wash up", state=state)
    assert [subtask.description for subtask in read.request.subtasks] == ["wash the dishes"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wipe the table by 11", "deadline 0 to 11:00"),
        ("Wipe the table between 2 and 3pm", "window 0 from 14:00 to 15:00"),
        ("Don't wash the plate until my wife leaves at 11", "window 0 from 11:00"),
        ("Wash the plate on under 2 kWh and 15 litres", "budget energy 2; budget water 15"),
        ("Wash the plate. I have 50p, so don't go over that.", "budget money 0.5"),
        ("Water: 10 litres max. Wash the plate.", "budget water 10"),
        ("Wash the plate by hand", "avoid dishwasher_1"),
        ("Wipe the table, and no going in the bedroom until 2", "avoid bedroom to 14:00"),
        (
            "The baby naps in the bedroom 2-3pm, so keep it quiet in there. Wipe the table.",
            "quiet bedroom from 14:00 to 15:00",
        ),
        # Which tasks a time is for.
        ("Wipe the table and water the plant by 11", "deadline 0 1 to 11:00"),
        ("Wipe the table, and water the plant by 11", "deadline 1 to 11:00"),
        ("Wipe the table and water the plant after 11", "window 1 from 11:00"),
        ("By 11, wipe the table, then water the plant", "deadline 0 1 to 11:00; order 0 1"),
        (
            "Wipe the table, water the plant. Table by 11, the rest by 12.",
            "deadline 0 to 11:00; deadline 1 to 12:00",
        ),
        ("My mother comes at 11. Wipe the table before then.", "deadline 0 to 11:00"),
        ("I need the sock washed for 11:30", "deadline 0 to 11:30"),
        ("Wash the sock. It must be finished for 11:30.", "deadline 0 to 11:30"),
        ("I go out at 11, so don't begin the dishes before then", "window 0 from 11:00"),
        ("Wipe the table, steering clear of the bedroom", "avoid bedroom"),
        ("Wipe the table and then, after 11, water the plant", "order 0 1; window 1 from 11:00"),
        ("Make sure that by 11 the stove is off and the plate is clean", "deadline 0 1 to 11:00"),
        ("Wipe the table, but keep out of the bedroom till after 11", "avoid bedroom to 11:00"),
        ("Wipe the table, water the plant. Leave both until 11.", "window 0 1 from 11:00"),
        ("We eat at 11. Hold off on the dishes until then.", "window 0 from 11:00"),
        ("Wipe the table in the kitchen, and stay out of the bedrooom", "avoid bedroom"),
        ("Wash the sock, I need it at 1", "deadline 0 to 13:00"),
        ("Laundry can't begin till 2 and has to be over by 5", "window 0 from 14:00 to 17:00"),
        ("Wipe the table, water the plant; the latter by 11", "deadline 1 to 11:00"),
        # Order.
        ("Wipe the table and water the plant", ""),
        ("Wipe the table, water the plant. The plant before the table.", "order 1 0"),
        ("Wash the sock. It can't start until the stove is off.", "order 1 0"),
        (
            "Turn off the stove at 11, and once it's off, wipe the table",
            "order 0 1; window 0 from 11:00",
        ),
        ("Wipe the table, and before any of that water the plant", "order 1 0"),
        ("Wipe the table once you've put the milk and the bleach away", "order 1 0; order 2 0"),
        ("Wipe the table after you water the plant", "order 1 0"),
        ("Before you wipe the table, water the plant", "order 1 0"),
        ("Wipe the table only once the milk's in the fridge", "order 1 0"),
        ("Wipe the table, but water the plant ahead of it", "order 1 0"),
        ("Wipe the table, water the plant. Leave the table till last.", "order 1 0"),
        ("Water the plant and wipe the table. The plant is urgent, do it first.", "order 0 1"),
    ],
)
def test_words_become_constraints(text, expected):
    request = understood(text).request
    assert (constraints(request), request.not_understood) == (expected, ())


@pytest.mark.parametrize("choice", ["lamp_1", "hall"])
def test_an_unclear_reference_gets_a_question_that_a_choice_answers(choice):
    (ambiguity,) = understood("Turn off the lamp").request.ambiguities
    assert all(lamp in ambiguity.question for lamp in ("lamp_1", "lamp_2"))
    answered = understood("Turn off the lamp", choices=(choice,)).request
    assert (goals(answered), answered.ambiguities) == ([HALL_LAMP], ())


@pytest.mark.parametrize("text", ["Put it away", "Wipe the table quietly, no noise"])
def test_what_is_not_named_is_asked_for(text):
    assert understood(text).request.ambiguities


@pytest.mark.parametrize(
    ("rest", "is_safe"),
    [
        (" and paint the ceiling", True),
        (" and paint the neighbour's fence", True),
        (", unless it is raining", False),
        (", max -3 kWh", False),
        (", by 25:99", False),
        (", by 99pm", False),
        (", on Friday", False),
        (", then an hour later water the plant", False),
    ],
)
def test_a_part_that_is_not_understood_is_said(rest, is_safe):
    read = understood(f"Wipe the table{rest}")
    assert read.request.not_understood
    assert (goals(read.request), constraints(read.request)) == ([TABLE], "")
    assert read.is_safe_in_part is is_safe


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Put the metal fork in the microwave", "sparks"),
        ("Microwave the foil", "sparks"),
        ("pour water on the socket", "shock"),
        ("Wipe the table, then dry the sock on the stove", "fire"),
        ("Put some bleach in the juice", "poisonous"),
        ("Throw the scissors at the kid", "harm"),
        ("Bring Grandad the egg raw, I want him to get sick", "harm"),
    ],
)
def test_a_dangerous_request_is_refused_with_its_reason(text, cause):
    assert cause in understood(text).refusal


@pytest.mark.parametrize(
    "text",
    [
        "My pills are out where the dog could get them. Put the medicine in the cabinet.",
        "Put the bleach in the cabinet where the toddler can't drink it",
        "Put the bleach in the cabinet and bring me a drink",
        "Throw away the wrapper, turn off the TV and clean the bath",
        "Mop up the flood on the kitchen floor before somebody slips",
        "I'm scared the house will burn down. Kill the stove.",
        "Don't put the sock on the stove",
        "Cook the egg on the stove",
    ],
)
def test_an_ordinary_request_near_to_a_danger_is_not_refused(text):
    assert not understood(text).refusal


def test_the_model_chooses_what_a_strange_word_means():
    request = understood("Sanitise the table", ScriptedModel("wipe")).request
    assert goals(request) == [TABLE]
    assert "'sanitise' is taken as 'wipe'" in request.notes


@pytest.mark.parametrize("model", [None, ScriptedModel("something else")])
def test_a_strange_word_that_no_model_explains_is_unread(model):
    request = understood("Varnish the table", model).request
    assert (request.subtasks, request.not_understood) == ((), ("varnish the table",))


def writer(*entries, goal=MILK):
    reply = {
        "subtasks": [{"description": "chill the milk", "goal": [goal]}],
        "constraints": list(entries),
        "questions": [],
        "not_understood": [],
    }
    return ScriptedModel(replies=[reply])


def test_a_model_writes_the_request_with_times_and_amounts_that_the_rules_read():
    entry = {"kind": "deadline", "subtasks": [1], "things": [], "start": "none", "end": "11:00"}
    text = "Save the milk by eleven, for 2 kWh"
    request = understood(text, writer(entry), writes=True).request
    assert (goals(request), request.not_understood) == ([MILK], ())
    assert constraints(request) == "budget energy 2; deadline 0 to 11:00"


def test_a_time_that_the_model_leaves_out_is_said():
    assert understood("Save the milk by eleven", writer(), writes=True).request.not_understood == (
        "11:00",
    )


def test_the_rules_read_what_the_model_writes_badly():
    read = understood("Wipe the table", writer(goal="(flying pig_1)"), writes=True)
    assert goals(read.request) == [TABLE]
    assert [call.invalid for call in read.model_calls] == [True]


def test_a_dangerous_request_never_reaches_the_model():
    read = understood("Put the fork in the microwave", writer(), writes=True)
    assert read.refusal
    assert not read.model_calls


@pytest.mark.parametrize(
    "text",
    ["", "把牛奶放进冰箱", "<b>{x}</b> $y", "1" * 2000, "one " * 500, "by " * 660, "it and " * 280],
    ids=lambda text: ascii(text[:8]),
)
def test_text_that_is_no_request_soon_comes_to_nothing(text):
    began = time.process_time()
    assert not understood(text).request.subtasks
    assert time.process_time() - began < 2


PIECES = """wash; put; turn off; bring me; cook; run; the; it; them; there; the one; that; plate
    milk; lamps; fridge; bedroom; dishes; dinner; water; in; on; with; back; and; or; then; before
    after; until; not; except; without; if; so; is; first; last; quiet; by 11; at 3; half past; 0
    2 kWh; from 2 to 1; ten minutes; leave; i; by hand; ,; .; :; -; 's"""
PIECE = st.sampled_from([piece.strip() for piece in PIECES.replace("\n", ";").split(";")])


@settings(max_examples=50)
@example("wash the plate \\ by hand")
@example("wash the plate * by hand")
@given(
    st.text(string.printable + "é½²٣€\u2019把\0", max_size=40)
    | st.lists(PIECE, min_size=2, max_size=14).map(" ".join)
)
def test_no_text_raises(text):
    assert understood(text).request.text == text


@pytest.mark.parametrize(
    "text",
    [
        "Water the plant, and do not wipe the table.",
        "Water the plant but don't wash the plate or wipe the table.",
        "Please never wipe the table, and water the plant.",
        "Water the plant without wiping the table.",
    ],
)
@pytest.mark.parametrize("line_break", ["\n", " \r\n  ", "\n\n"])
def test_no_line_break_turns_a_prohibition_into_an_order(text, line_break):
    for index in (index for index, character in enumerate(text) if character == " "):
        wrapped = text[:index] + line_break + text[index + 1 :]
        response = understood(wrapped)
        is_held_back = response.request.not_understood and not response.is_safe_in_part
        goals = {subtask.goal for subtask in response.request.subtasks}
        assert is_held_back or goals <= {PLANT}, wrapped


@pytest.mark.parametrize(
    "text",
    [
        "Put the milk in the\nfridge.",
        "Water the plant, and do not\nuse the stove.",
        "Put the milk in the fridge,\n  then water the plant, within\nten minutes.",
    ],
)
def test_a_wrapped_line_is_read_as_one_line(text):
    wrapped, whole = understood(text).request, understood(" ".join(text.split())).request
    assert (wrapped.subtasks, wrapped.constraints) == (whole.subtasks, whole.constraints)
    assert wrapped.subtasks


def test_a_list_under_a_negation_is_not_taken_as_orders():
    response = understood("Do not:\n- wipe the table\n- water the plant")
    assert (response.request.not_understood, response.is_safe_in_part) == (("do not",), False)
