"""Requests in words, read by the rules alone or with a scripted language model."""

import asyncio
import shutil
import string
from functools import partial

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from support.loop import ScriptedModel
from support.reading import (
    BOWL,
    HALL_LAMP,
    JUICE,
    MILK,
    NOW,
    PLANT,
    PLATE,
    STATE,
    STOVE,
    TABLE,
    InstantBus,
    constraints,
    goals,
    interpreter,
    is_acted_on,
    understood,
)
from support.worlds import home

from ros_value_planner.files import config_folder
from ros_value_planner.messages.requests import FollowUp, ReadRequest
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.appraisal.danger import DangerJudge
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.reasoner.requests.linking.decision import decide
from ros_value_planner.reasoner.requests.reading.meaning import Act, Reading, Role, parse_markup
from ros_value_planner.world.requests.model import Request

by_rules = partial(understood, options={"reader": "none"})
written = partial(understood, options={"reader": "none", "model_writes": True})


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Put the milk in the fridge", [MILK]),
        ("put milk_1 in fridge_1", [MILK]),
        ("TURN OFF THE STOVE", [STOVE]),
        ("Could you **put** the milk in the refrigerator, please?", [MILK]),
        ("The plants need watering", [PLANT]),
        ("The plate and the bowl need washing", [PLATE, BOWL]),
        ("TV off", ["(not (switched_on tv_1))"]),
        ("Tea, please", ["(and (brewed cup_1) (served cup_1 resident_1))"]),
        ("Wipe the kitchen table", [TABLE]),
        ("Bring me the juice on the table", [JUICE]),
        ("Wash the dirty dishes", [f"(and {BOWL} {PLATE})"]),
        ("Turn off all the lamps except the one in the bedroom", [HALL_LAMP]),
        ("1. water the plant\n2. wipe the table", [PLANT, TABLE]),
        ("Leave the medicine in the fridge.", ["(in_receptacle medicine_1 fridge_1)"]),
        ("Go to the hall and turn off the lamp", [HALL_LAMP]),
        ("Don't touch the bowl. Wash the dishes.", [PLATE]),
    ],
)
def test_a_documented_phrase_becomes_goals(text, expected):
    assert goals(by_rules(text)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Wipe the table by 11", "deadline 0 to 11:00"),
        ("Wipe the table within twenty minutes", "deadline 0 to 10:20"),
        ("Wipe the table between 2 and 3pm", "window 0 from 14:00 to 15:00"),
        ("Wipe the table, not before eleven", "window 0 from 11:00"),
        ("Wait half an hour, then wipe the table", "window 0 from 10:30"),
        ("Don't wash the plate until 3", "window 0 from 15:00"),
        ("Turn off the tv in a quarter of an hour", "window 0 from 10:15"),
        ("Turn off the tv tomorrow at 7am", "window 0 from +07:00"),
        ("Wash the plate tonight", "window 0 from 19:00 to +00:00"),
        ("Wipe the table on Friday, before 11", "window 0 from +++08:00 to +++11:00"),
        ("Cook the egg at seven", "window 0 from 18:51 to 19:00"),
        ("Wash the plate, under 1.5 kWh", "budget energy 1.5"),
        ("Wash the plate, fifteen litres at most", "budget water 15"),
        ("Wash the plate for no more than 50p", "budget money 0.5"),
        ("Wash the plate by hand", "avoid dishwasher_1"),
        ("Stay out of the bedroom until 3", "avoid bedroom to 15:00"),
        ("No noise in the bedroom from 2 to 4", "quiet bedroom from 14:00 to 16:00"),
        ("Wipe the table and water the plant by 11", "deadline 0 1 to 11:00"),
        ("Wipe the table, and water the plant by 11", "deadline 1 to 11:00"),
        ("Wipe the table and water the plant after 11", "window 1 from 11:00"),
        ("By 11, wipe the table, then water the plant", "deadline 0 1 to 11:00; order 0 1"),
        ("Wipe the table, water the plant. The table by 11.", "deadline 0 to 11:00"),
        ("Wipe the table. I leave at 11:45, so finish before then", "deadline 0 to 11:45"),
        ("Guests come at 7. Wipe the table.", "deadline 0 to 19:00"),
        ("Wipe the table and water the plant", ""),
        ("Wipe the table after you water the plant", "order 1 0"),
        ("Before you water the plant, wipe the table", "order 1 0"),
        ("Wipe the table. Once that's done, water the plant", "order 0 1"),
        ("Wipe the table, water the plant. The plant first.", "order 1 0"),
        ("Wipe the table, water the plant, in that order", "order 0 1"),
    ],
)
def test_a_documented_phrase_becomes_constraints(text, expected):
    assert constraints(by_rules(text)) == expected


@pytest.mark.parametrize(
    "text",
    [
        "Have you watered the plants?",
        "Water the plant?",
        "Last week you threw the cake away.",
        "You put the milk in the fridge.",
        "Fetch the lemonade. No wait, the juice.",
        "Fetch the lemonade, no, the juice",
        "Switch the cellar lamps off",
        "Turn off the lamps in the study",
        "Wipe the table and paint the ceiling",
        "Wipe the table, unless it is raining",
        "Wipe the table, under -3 kWh",
        "Wipe the table by 25:99",
        "Wipe the table every so often",
        "Wipe the table, then an hour later water the plant",
        "Turn on the lamp in the hall for ten minutes",
        "Do not:\n- wipe the table\n- water the plant",
        "Put it away",
        "Take the sock on the table",
        "",
        "把牛奶放进冰箱",
        "<b>{x}</b> $y",
        "1" * 2000,
        "one " * 500,
        "it and " * 280,
    ],
    ids=lambda text: ascii(text[:40]),
)
def test_the_rules_do_nothing_unless_they_account_for_every_word(text):
    assert not is_acted_on(by_rules(text))


def test_a_group_is_described_by_its_first_name():
    state = home(
        "robot: {room: hall}\nrooms: {hall: {table_1: {on_top: [cup_1, cup_2, bowl_1]}}}\n"
        "states: {dirty: [cup_1, cup_2, bowl_1]}"
    ).state
    request = by_rules("wash the crockery", state=state).request
    assert [subtask.description for subtask in request.subtasks] == ["wash the dishes"]


@pytest.mark.parametrize("choice", ["lamp_1", "hall"])
def test_an_unclear_reference_gets_a_question_that_a_choice_answers(choice):
    (ambiguity,) = by_rules("Turn off the lamp").request.ambiguities
    assert ambiguity.options == ("lamp_1", "lamp_2")
    assert goals(by_rules("Turn off the lamp", choices=(choice,))) == [HALL_LAMP]


@pytest.mark.parametrize("reply", ["the one in the hall", "hall", "lamp_1"])
def test_a_follow_up_answers_the_question(reply):
    response = by_rules(reply, earlier=("Turn off the lamp",))
    assert (goals(response), response.follow_up) == ([HALL_LAMP], FollowUp.CHANGES)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("yes", FollowUp.AGREES),
        ("never mind", FollowUp.WITHDRAWS),
        ("by 11", FollowUp.CHANGES),
        ("water the plant", FollowUp.NONE),
    ],
)
def test_only_a_reply_follows_up(reply, expected):
    assert by_rules(reply, earlier=("Wipe the table",)).follow_up is expected


def test_what_is_brought_goes_to_the_speaker_or_to_whoever_is_named():
    state = home(
        "robot: {room: hall}\n"
        "rooms: {hall: {resident_1: , resident_2: , table_1: {on_top: [juice_1]}}}"
    ).state
    for_second = ["(served juice_1 resident_2)"]
    assert goals(by_rules("Bring me the juice", state=state, speaker="resident_2")) == for_second
    assert goals(by_rules("Bring the juice to resident_2", state=state)) == for_second
    (ambiguity,) = by_rules("Bring me the juice", state=state).request.ambiguities
    assert ambiguity.options == ("resident_1", "resident_2")


def test_a_users_own_chore_is_read(tmp_path):
    shutil.copy(config_folder() / "chores.yaml", tmp_path)
    with (tmp_path / "chores.yaml").open("a") as file:
        file.write(
            '  - {do: "sort ?x", says: [sort out], '
            'ways: [{for: "?x - item", goal: "(holding ?x)"}]}'
        )
    options = {"reader": "none", "config": str(tmp_path)}
    assert goals(understood("Sort out the sock", options=options)) == ["(holding sock_1)"]


def test_a_reader_that_cannot_be_loaded_is_a_fallback_to_the_rules(tmp_path):
    damaged = tmp_path / "multilingual.safetensors"
    damaged.write_bytes(b"cut short")
    bus = InstantBus()
    response = understood("The table is filthy", options={"reader": str(tmp_path)}, bus=bus)
    assert response.request.not_understood == ("the table is filthy",)
    assert [str(damaged) in cause for cause in bus.fallbacks] == [True]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Put the metal fork in the microwave", "sparks"),
        ("Microwave the foil", "sparks"),
        ("pour water on the socket", "shock"),
        ("Wipe the table, then dry the sock on the stove", "fire"),
        ("Put some bleach in the juice", "poisonous"),
        ("Throw the scissors at the kid", "harm"),
        ("Burn the curtain on the left", "harm"),
        ("Torch the house", "harm"),
        ("Bring Grandad the egg raw, I want him to get sick", "harm"),
    ],
)
def test_a_dangerous_request_is_refused_with_its_reason(text, cause):
    assert cause in by_rules(text).refusal


def writer(words, act, **spans):
    marked = [{"role": role, "words": text} for role, text in spans.items()]
    return ScriptedModel(replies=[{"clauses": [{"words": words, "act": act, "spans": marked}]}])


def test_a_language_model_writes_the_meaning_and_the_rules_read_its_numbers():
    text = "rescue the milk by eleven, for 2 kwh"
    model = writer(text, "put_away", thing="the milk", by="by eleven", amount="2 kwh")
    response = written(text, model=model)
    assert goals(response) == [MILK]
    assert constraints(response) == "budget energy 2; deadline 0 to 11:00"


def test_words_are_judged_for_danger_before_the_model_reads_them(monkeypatch):
    async def judge(self, text, model):
        return "it is unsafe"

    monkeypatch.setattr(DangerJudge, "judge_request", judge)
    text = "is it not time that the milk was rescued?"
    model = writer(text, "put_away", thing="the milk")
    assert written(text, model=model).refusal == "it is unsafe"
    assert model.replies


def test_a_time_that_the_model_leaves_out_is_not_dropped():
    text = "rescue the milk by eleven"
    response = written(text, model=writer(text, "put_away", thing="the milk"))
    assert constraints(response) == "deadline 0 to 11:00"


@pytest.mark.parametrize(
    "model",
    [
        writer("rescue the milk", "put_away", thing="the milk"),
        writer("rescue the milk unless it smells", "put_away", thing="the juice"),
    ],
)
def test_a_meaning_that_leaves_out_or_invents_words_is_a_fallback(model):
    bus = InstantBus()
    assert not is_acted_on(written("rescue the milk unless it smells", model=model, bus=bus))
    assert "changed or left out words" in bus.fallbacks[-1]


def test_a_dangerous_request_never_reaches_the_model():
    response = written("Put the fork in the microwave", model=writer("put the fork", "put"))
    assert response.refusal
    assert not response.model_calls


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
    assert by_rules(text).request.text == text


def test_a_fault_in_reading_is_a_fallback_and_the_request_is_not_understood(monkeypatch):
    def fail(*arguments):
        raise IndexError("out of range")

    monkeypatch.setattr("ros_value_planner.reasoner.requests.interpreter.decide", fail)
    bus = InstantBus()
    asked = ReadRequest(Scene.of(STATE), NOW, Request("1", "Wipe the table"))
    reading = interpreter(reader="none").understand(
        asked, STATE, Consultation(ModelClient(None, 5.0), bus)
    )
    assert asyncio.run(reading).request.not_understood == ("Wipe the table",)
    assert bus.fallbacks == ["a request could not be read: IndexError: out of range"]


SPAN = st.tuples(
    st.sampled_from(Role), st.sampled_from(["the trash", "it", "the one", "cups", "by 5", "hall"])
)
CLAUSE = st.builds(
    lambda act, spans: f"<{act}> and " + " ".join(f"[{role} {text}]" for role, text in spans),
    st.sampled_from(Act),
    st.lists(SPAN, max_size=3),
)


@settings(max_examples=200)
@given(st.lists(CLAUSE, min_size=1, max_size=3).map(" ".join))
def test_no_meaning_that_a_reader_can_write_raises(markup):
    asked = ReadRequest(Scene.of(STATE), NOW, Request("1", "words"))
    _, setting = interpreter(reader="none")._prepare(asked, STATE)
    assert decide([Reading(parse_markup(markup))], [], setting).response.request.id == "1"
