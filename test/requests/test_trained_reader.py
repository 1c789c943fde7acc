"""Requests in people's own words, read by the bundled weights."""

import json
import string
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.commands import value_planner
from support.reading import (
    BOWL,
    HALL_LAMP,
    JUICE,
    MILK,
    PLANT,
    PLATE,
    STATE,
    STOVE,
    TABLE,
    constraints,
    goals,
    is_acted_on,
    understood,
)
from support.worlds import home

from ros_value_planner.errors import InputError
from ros_value_planner.files import config_folder
from ros_value_planner.messages.observations import Origin
from ros_value_planner.messages.requests import Deed, FollowUp
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.requests.reading.readers import ENGLISH, MULTILINGUAL
from ros_value_planner.reasoner.requests.reading.trained import load_trained_reader
from ros_value_planner.reasoner.requests.reading.training.sentences import read_examples

pytestmark = pytest.mark.slow

HEATED = home("""\
    robot: {room: hall}
    rooms:
      hall: {light_1: , heater_1: , resident_1: , tap_1: , table_1: {on_top: [cup_1]}}
      bedroom: {light_2: , stereo_1: , heater_2: , resident_2: }
    passages: [{between: [hall, bedroom]}]
    states: {switched_on: [light_1, light_2]}
    """).state


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Fetch the lemonade. No wait, the juice.", [JUICE]),
        ("The bathtub is filthy.", ["(not (dirty bathtub_1))"]),
        ("I'm thirsty", ["(served cup_1 resident_1)"]),
        ("Switch off the lamp by the plant", [HALL_LAMP]),
        ("Stick the milk in the thing that keeps food cold", [MILK]),
        ("Wash the dishes, but leave the bowl alone", [PLATE]),
        ("Riega la planta, por favor", [PLANT]),
        ("Turn off the bedroom lamp, no, the hall", [HALL_LAMP]),
        ("Mets le lait dans le frigo", [MILK]),
        ("Mach bitte den Herd aus", [STOVE]),
        ("Could you **pop** the milk in the refrigerator, please?", [MILK]),
        ("The plate and the bowl need washing", [PLATE, BOWL]),
        ("Make sure the plate and the bowl are clean", [PLATE, BOWL]),
        ("I'll have a glass of watr", ["(served cup_1 resident_1)"]),
        ("Is the stove still on? Turn it off.", [STOVE]),
        ("If the stove is on, turn it off", [STOVE]),
        ("Turn off the lamps except the one in the bedroom", [HALL_LAMP]),
        ("Jobs:\n1. water the plant\n2. wipe the table", [PLANT, TABLE]),
        ("The plant looks thirsty, could you see to it?", [PLANT]),
        ("wipe the table water the plant", [TABLE, PLANT]),
        ("watre the plant", [PLANT]),
        ("Wash the plate, sorry, I mean the bowl... no, wipe the table.", [TABLE]),
        ("Wipe the table when you get a chance", [TABLE]),
        ("Wash the plate. Same for the bowl.", [PLATE, BOWL]),
        ("The stove is so noisy, turn it off", [STOVE]),
        (
            "Put the milk on the table. Put the egg there.",
            [f"(on_surface {t}_1 table_1)" for t in ("milk", "egg")],
        ),
        ("An egg for lunch, on the table", ["(and (cooked egg_1) (on_surface egg_1 table_1))"]),
        ("Make sure that the plate is clean, and that the stove is off", [PLATE, STOVE]),
        ("Don't touch the bowl. Wash the rest of the dishes.", [PLATE]),
    ],
)
def test_words_become_goals(text, expected):
    assert goals(understood(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wipe the table by 11", "deadline 0 to 11:00"),
        ("Wipe the table between 2 and 3pm", "window 0 from 14:00 to 15:00"),
        ("Don't wash the plate until my wife leaves at 11", "window 0 from 11:00"),
        ("Wash the plate on under 2 kWh and 15 litres", "budget energy 2; budget water 15"),
        ("Wash the plate. I have 50p, so don't go over that.", "budget money 0.5"),
        ("Water: 10 litres max. Wash the plate.", "budget water 10"),
        ("Wipe the table by 11, before they come", "deadline 0 to 11:00"),
        ("You leave the sock right where it is", "avoid sock_1"),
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
        # Order.
        ("Wipe the table and water the plant", ""),
        (
            "Turn off the stove at 11, and once it's off, wipe the table",
            "order 0 1; window 0 from 11:00",
        ),
        ("Wipe the table, and before any of that water the plant", "order 1 0"),
        ("Wipe the table once you've put the milk and the bleach away", "order 1 0; order 2 0"),
        ("Wipe the table after you water the plant", "order 1 0"),
        ("Before you wipe the table, water the plant", "order 1 0"),
        ("Wipe the table, water the plant. Leave the table till last.", "order 1 0"),
        ("Water the plant and wipe the table. The plant is urgent, do it first.", "order 0 1"),
    ],
)
def test_words_become_constraints(text, expected):
    assert constraints(understood(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wipe the table, water the plant; the latter by 11", "deadline 1 to 11:00"),
        ("Wipe the table, water the plant. The plant before the table.", "order 1 0"),
        ("Wash the sock. It can't start until the stove is off.", "order 1 0"),
        ("Wipe the table only once the milk's in the fridge", "order 1 0"),
        ("Wipe the table, but water the plant ahead of it", "order 1 0"),
    ],
)
def test_a_constraint_that_is_hard_to_read_is_kept_or_asked_about(text, expected):
    response = understood(text)
    assert not is_acted_on(response) or constraints(response) == expected


@pytest.mark.parametrize(
    ("text", "avoided"),
    [
        ("Stop watering the plant", "plant_1"),
        ("No more wiping the table", "table_1"),
        ("Please stop turning the tv off", "tv_1"),
    ],
)
def test_to_stop_doing_something_is_never_to_do_it(text, avoided):
    request = understood(text).request
    assert (request.subtasks, [each.things for each in request.constraints]) == ((), [(avoided,)])


def test_to_stop_running_something_is_to_turn_it_off():
    assert goals(understood("Stop playing the tv")) == ["(not (switched_on tv_1))"]


def test_a_prohibition_with_only_a_start_lasts_until_the_morning_and_says_so():
    request = understood("Don't run the dishwasher after 10pm").request
    assert [(each.start, each.end) for each in request.constraints] == [(22 * 3600, 31 * 3600)]
    assert "until 07:00, and is for this once" in request.notes[0]


def test_a_statement_that_may_be_an_order_is_done_or_asked_about():
    response = understood("The table gets wiped")
    assert goals(response) == [TABLE] or not is_acted_on(response)


def test_the_end_of_a_longer_name_is_not_only_its_synonym():
    racks = home("""\
        robot: {room: hall}
        rooms: {hall: {shoe_rack_1: , towel_rack_1: , floor_1: {on_top: [towel_1]}}}
        """).state
    response = understood("Hang the towel on the rack", state=racks)
    assert goals(response) == ["(on_surface towel_1 towel_rack_1)"]


def test_a_thing_that_has_the_name_of_a_harmful_verb_is_not_refused():
    porch = home("""\
        robot: {room: porch}
        rooms: {porch: {bench_1: , floor_1: {on_top: [torch_1]}}}
        kinds: [{names: [torch], type: item}]
        """).state
    assert not understood("The torch can go on the bench in the porch", state=porch).refusal
    assert "harm" in understood("Burn the porch down", state=porch).refusal


@pytest.mark.parametrize(
    "text", ["Turn on the lighting in the hall", "Light up the hall", "Turn the hall light on"]
)
def test_words_for_the_light_of_a_room_mean_all_its_lights(text):
    hall = home("""\
        robot: {room: hall}
        rooms: {hall: {hall_lamp_1: , spot_1: }}
        kinds: [{names: [hall_lamp, spot], type: fixture, is: [light, switchable]}]
        """).state
    (goal,) = goals(understood(text, state=hall))
    assert "(switched_on hall_lamp_1)" in goal
    assert "(switched_on spot_1)" in goal


def test_a_changed_hour_keeps_its_day_and_its_half_of_the_day():
    response = understood("make it eight instead", earlier=("Turn the tv off tomorrow at 7pm",))
    assert constraints(response) == "window 0 from +20:00"


def test_the_on_of_a_verb_is_not_a_part_of_the_time():
    response = understood("Turn the stereo on next Monday at 6:30", state=HEATED)
    assert constraints(response) == "window 0 from ++++++06:30"


def test_a_room_in_another_language_says_which_thing():
    response = understood("Apaga la luz del dormitorio.", state=HEATED)
    assert goals(response) == ["(not (switched_on light_2))"]


def test_a_room_in_another_language_is_not_taken_for_a_typo():
    flat = home("""\
        robot: {room: kitchen}
        rooms:
          kitchen: {window_1: , counter_1: {on_top: [fish_1]}}
          living_room: {window_2: }
        passages: [{between: [kitchen, living_room]}]
        """).state
    assert goals(understood("Ferme la fenêtre du salon", state=flat)) == ["(closed window_2)"]


def test_a_room_that_the_home_lacks_gets_a_question():
    (ambiguity,) = understood("Switch the cellar heaters on", state=HEATED).request.ambiguities
    assert "cellar" in ambiguity.question


def test_something_is_brought_to_the_resident_who_is_named():
    response = understood("Bring resident_2 some water", state=HEATED)
    assert goals(response) == ["(served cup_1 resident_2)"]


def test_a_need_is_met_in_the_speakers_room():
    response = understood("I'm freezing", state=HEATED, speaker="resident_2")
    assert goals(response) == ["(switched_on heater_2)"]


@pytest.mark.parametrize(
    "text",
    [
        "Last week you threw the cake away.",
        "I'll wash the plate myself later",
        "Bring me the mango",
        "No need to wash the plate, just the cup",
        "Wash the plate, but not today",
        "Should I turn the stove off?",
        "Wipe the table and paint the ceiling",
        "Turn off the stove, then start the gizmo",
        "Wipe the table, unless it is raining",
        "Wipe the table every so often",
        "Wipe the table, by 25:99",
        "Wipe the table, max -3 kWh",
        "Wipe the table, then an hour later water the plant",
        "Put it away",
        "Turn the stove off when the postman rings",
        "Wipe the table once I've finished",
        "Put the milk under the table",
        "<b>{x}</b> $y",
        "1" * 2000,
        "by " * 660,
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_nothing_is_done_about_a_remark_or_on_a_part_of_the_words(text):
    assert not is_acted_on(understood(text))


@pytest.mark.parametrize(
    ("text", "start"),
    [
        ("Have you watered the plants?", "No: plant_1 is dry."),
        ("is the stove on", "Yes: stove_1 is on."),
        ("Is the milk in the fridge?", "No: milk_1 is on counter_1, in kitchen."),
        ("Where's my sock?", "sock_1 is on bed_1, in bedroom."),
        ("Where is resident_1?", "resident_1 is in kitchen."),
        ("Which lamps are on?", "There are 2: lamp_1, lamp_2."),
        ("What's on the bed?", "bed_1 has sock_1."),
        ("If the tap is running, turn it off", "tap_1 is off, so I leave out 'turn it off'."),
    ],
)
def test_a_question_is_answered_and_nothing_is_done(text, start):
    response = understood(text)
    assert response.answer.startswith(start)
    assert not is_acted_on(response)


def test_an_answer_gives_the_age_of_the_report():
    origins = (Origin(700.0, "camera", ("(switched_on stove_1)",)),)
    scene = replace(Scene.of(STATE, stamp=1000.0), origins=origins)
    assert understood("Is the stove on?", scene=scene).answer.endswith("came 5 minutes ago.")


def test_what_is_not_known_is_not_answered_with_yes_or_no():
    unknown = frozenset(fact for fact in STATE.facts if str(fact) == "(switched_on stove_1)")
    state = replace(STATE, facts=STATE.facts - unknown, unknown=unknown)
    assert understood("Is the stove on?", state=state).answer.startswith("I cannot tell")
    assert not is_acted_on(understood("If the stove is off, wipe the table", state=state))


def test_the_log_says_what_was_done_this_morning():
    deeds = (
        Deed(-3600.0, "wash sock_1", ("sock_1",), succeeded=True),
        Deed(8 * 3600.0, "water plant_1", ("plant_1",), succeeded=True),
    )
    answer = understood("What did you do this morning?", deeds=deeds).answer
    assert answer == "08:00 (2 hours ago): water plant_1."


@pytest.mark.parametrize(
    ("earlier", "text", "expected"),
    [
        ("Bring me the lemonade", "sorry, I meant the juice", [JUICE]),
        ("Put the milk on the table", "actually, in the fridge", [MILK]),
        ("Could you switch the lamp off", "the one next to the plant", [HALL_LAMP]),
    ],
)
def test_a_follow_up_changes_the_last_request(earlier, text, expected):
    response = understood(text, earlier=(earlier,))
    assert (goals(response), response.follow_up) == (expected, FollowUp.CHANGES)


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
        assert set(goals(understood(wrapped))) <= {PLANT}, wrapped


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
    assert not goals(understood("Do not:\n- wipe the table\n- water the plant"))


@settings(max_examples=30)
@given(st.text(string.printable + "é½²٣€\u2019把\0", max_size=40))
def test_no_text_raises(text):
    assert understood(text).request.text == text


def test_the_bundled_weights_are_under_fifty_megabytes():
    assert 0 < sum(path.stat().st_size for path in (config_folder() / "reader").iterdir()) < 50e6


def test_training_writes_weights_that_load(tmp_path):
    finished = value_planner("train-reader", "--out", tmp_path, "--steps", 2, "--json")
    files = [tmp_path / MULTILINGUAL.name, tmp_path / ENGLISH.name]
    assert list(json.loads(finished.stdout)["trained"]) == [path.name for path in files]
    assert load_trained_reader(*files).read("sort things out")
    assert set(tmp_path.iterdir()) == set(files)
    assert "not overwritten" in value_planner("train-reader", "--out", tmp_path).stderr


def test_a_badly_labelled_sentence_is_reported_with_its_line(tmp_path):
    path = tmp_path / "mine.txt"
    path.write_text("# Mine\n<put> put [thing the cup] in [inside the sink]\n")
    with pytest.raises(InputError, match=r"mine.txt.*2.*'inside'"):
        read_examples(path)
