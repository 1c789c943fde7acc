"""Questions, confirmations, follow-ups and speakers, with a scripted reader."""

from dataclasses import replace

import pytest
from support.requests import goal
from support.scripted_reader import LIVED_IN, means, talked

from ros_value_planner.messages.requests import FollowUp
from ros_value_planner.monitor import deeds
from ros_value_planner.world.requests.model import Ambiguity, Constraint, RequestGoal, Subtask
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS

NINE = 9 * 3600.0
QUESTION = "Shall I turn on lamp_1?"
IN_PART = "go on without what was not understood"
LATER = Constraint("window", start=NINE + 600)
LONG = "x" * 900
READINGS = {
    "lamp": means("lamp"),
    "milk": means("milk"),
    "lamp later": means("lamp", LATER),
    "lamp at once": means("lamp", Constraint("deadline", end=NINE + 5)),
    "it is dark": means("lamp", confirmation=QUESTION),
    "lamp and blorp": means("lamp", not_understood=("blorp",)),
    "dark, blorp": means("lamp", not_understood=("blorp",), confirmation=QUESTION),
    "blorp cheaply": means(
        "", Constraint("budget", resource="water", amount=1), not_understood=("blorp",)
    ),
    "by ten": means("", Constraint("deadline", end=NINE + 3600)),
    "hello": means(),
    "is it on?": means(answer="No, lamp_1 is off."),
    "burn it": means("lamp", refusal="it is dangerous", answer="No.", confirmation=QUESTION),
    "no, burn it": means("lamp", refusal="it is dangerous", follow_up=FollowUp.CHANGES),
    "no, the heater": means("heater", follow_up=FollowUp.CHANGES),
    "no, that": means(ambiguities=(Ambiguity("Which?"),), follow_up=FollowUp.CHANGES),
    LONG: means("lamp", LATER, follow_up=FollowUp.CHANGES),
    # The monitor must go by what it has shown, and not by this second reading.
    "yes": means("heater", follow_up=FollowUp.AGREES),
    "yes, blorp": means("lamp", not_understood=("blorp",), follow_up=FollowUp.AGREES),
    "never mind": means(follow_up=FollowUp.WITHDRAWS),
}


def conversation(*turns, **settings):
    """Each turn is a text or a goal. Return the run, and the last JSON of each request."""

    async def script(talk):
        for turn in turns:
            await talk.say(turn)

    run = talked(READINGS, script, **settings)
    return run, run.result["requests"]


def phases(requests):
    return [request["phase"] for request in requests]


def switched_on(run):
    return [action.split()[1] for action in run.actions if action.startswith("(switch_on")]


@pytest.mark.parametrize(
    ("said", "phase", "offer"),
    [
        ("lamp and blorp", "unclear", IN_PART),
        ("it is dark", "unclear", QUESTION),
        ("is it on?", "answered", ""),
        (RequestGoal("it is dark", is_trial=True), "feasible", ""),
        (RequestGoal("it is dark", accepts=("Shall I sing?",)), "unclear", QUESTION),
        (RequestGoal("burn it", agrees=True), "refused", ""),
        (RequestGoal("hello", agrees=True), "unclear", ""),
        (RequestGoal("by ten", agrees=True), "unclear", ""),
        (RequestGoal("blorp cheaply", agrees=True), "unclear", ""),
        (RequestGoal(subtasks=(Subtask("nothing", "(and)"),)), "unclear", ""),
        ("yes", "unclear", ""),
        ("never mind", "cancelled", ""),
    ],
)
def test_nothing_is_done(said, phase, offer):
    run, (request,) = conversation(said, minutes=0.5)
    assert (request["phase"], request["offer"], switched_on(run)) == (phase, offer, [])


def test_answers_and_confirmations_are_shown():
    run, (answered, asked) = conversation("is it on?", "it is dark", minutes=0.5)
    assert (answered["outcome"], answered["detail"]) == ("succeeded", "No, lamp_1 is off.")
    assert "answered  No, lamp_1 is off." in run.text
    assert (asked["detail"], run.text.count(QUESTION)) == (QUESTION, 1)


@pytest.mark.parametrize(
    "turns",
    [
        [RequestGoal("it is dark", accepts=(QUESTION,))],
        [RequestGoal("dark, blorp", agrees=True)],
        ["it is dark", "yes"],
        ["it is dark", "is it on?", RequestGoal("milk", is_trial=True), "yes"],
        ["it is dark", RequestGoal("yes", is_trial=True), "yes, blorp", "yes"],
        ["lamp and blorp", "yes"],
        ["dark, blorp", "yes", "yes"],
        ["dark, blorp", "yes", RequestGoal("yes", accepts=(QUESTION,))],
    ],
)
def test_an_offer_is_accepted_as_it_was_shown(turns):
    run, requests = conversation(*turns, minutes=0.5)
    assert (phases(requests).count("met"), requests[-1]["phase"]) == (1, "met")
    assert switched_on(run) == ["lamp_1"]


def test_yes_accepts_the_offer_of_a_conflict():
    _, (conflict, agreed) = conversation("lamp at once", "yes")
    assert (conflict["phase"], agreed["phase"], agreed["text"]) == ("conflict", "met", "yes")
    assert agreed["notes"] == [f"agreed: {conflict['offer']}"]


@pytest.mark.parametrize(
    "turns",
    [
        ["lamp later", "yes"],
        ["it is dark", "yes", "yes"],
        ["it is dark", "never mind", "yes"],
        ["it is dark", "no, burn it", "yes"],
        ["it is dark", "hello", "yes"],
        ["it is dark", goal("lamp", 'deadline, until: "09:01"', "avoid, things: [lamp_1]"), "yes"],
        [RequestGoal("it is dark", speaker="resident_1"), RequestGoal("yes", speaker="resident_2")],
    ],
)
def test_yes_repeats_nothing_if_no_offer_stands(turns):
    _, requests = conversation(*turns, minutes=0.3)
    last = requests[-1]
    assert (last["detail"], last["subtasks"]) == ("there is no offer to agree to", [])


@pytest.mark.parametrize(
    ("reply", "first", "second"),
    [
        ("no, the heater", "cancelled", "met"),
        ("no, that", "cancelled", "unclear"),
        ("never mind", "cancelled", "cancelled"),
        ("no, burn it", "working", "refused"),
        (RequestGoal("no, the heater", is_trial=True), "working", "feasible"),
        (RequestGoal("never mind", is_trial=True), "working", "cancelled"),
        (RequestGoal("never mind", speaker="resident_1"), "working", "cancelled"),
    ],
)
def test_a_follow_up_withdraws_the_speakers_last_request(reply, first, second):
    async def script(talk):
        statuses = await talk.say("lamp later"), await talk.say(reply)
        await talk.bus.sleep(20)
        assert list(map(talk.phase_of, statuses)) == [first, second]

    talked(READINGS, script, minutes=0.5)


def test_a_withdrawal_says_what_was_withdrawn():
    _, requests = conversation("lamp later", "yes", "never mind", "never mind", minutes=0.3)
    assert requests[2]["detail"] == "request 1 was withdrawn: lamp"
    assert requests[3]["detail"].startswith("nothing was withdrawn")


def test_the_words_accumulate_within_the_limit_and_are_forgotten():
    async def script(talk):
        async def earlier(text, **fields):
            await talk.say(text, **fields)
            return talk.heard[-1].earlier

        assert await earlier("lamp later") == ()
        assert await earlier("no, that") == ("lamp later",)
        assert await earlier("no, that", choices=("lamp_1",)) == ("lamp later",)
        assert await earlier("is it on?") == ("lamp later", "no, that")
        assert await earlier("hello", speaker="resident_1") == ()
        assert await earlier("hello") == ("lamp later", "no, that")
        assert await earlier(LONG) == ("hello",)
        for _ in range(3):
            assert 0 < len("".join(await earlier(LONG))) <= MAX_CHARACTERS
        await talk.bus.sleep(290)
        assert await earlier("is it on?")
        await talk.bus.sleep(10)
        assert await earlier("is it on?") == ()

    talked(READINGS, script, minutes=6)


def test_the_speaker_must_live_in_the_home():
    speakers = "Resident 1", "resident_3", "table_1"
    run, requests = conversation(*(RequestGoal("lamp", speaker=name) for name in speakers))
    assert phases(requests) == ["met", "unclear", "unclear"]
    assert (requests[0]["speaker"], "resident_1: lamp" in run.text) == ("resident_1", True)
    assert "the speaker 'resident_3' is not of this home" in requests[1]["detail"]


def test_the_reader_is_told_what_was_done_also_before_a_restart(tmp_path, monkeypatch):
    home = LIVED_IN.replace("counter_1: ,", "counter_1: , tap_1: , plant_1: , floor_1: ,")
    home = home.replace("states: {", "states: {switched_on: [tap_1], ")
    heard = []

    async def work(talk):
        await talk.say("milk")
        await talk.bus.sleep(150)
        await question(talk)

    async def question(talk):
        await talk.say("is it on?", speaker="resident_2")
        heard.append(talk.heard[-1])
        assert talk.heard[-1].scene.stamp == pytest.approx(talk.bus.now(), abs=1.1)

    saved = {"state_folder": str(tmp_path), "start_date": "2026-03-09"}
    talked(READINGS, work, home, minutes=3, **saved)
    first = heard[0]
    assert (first.speaker, first.date, bool(first.scene.origins)) == ("resident_2", "2026-03-09", 1)
    assert [replace(deed, clock=0) for deed in first.deeds[:2]] == [
        deeds.Deed(0, "turn off tap_1", ("tap_1",), succeeded=True),
        deeds.Deed(0, "milk", ("milk_1", "table_1"), succeeded=True),
    ]
    assert [deed.description for deed in first.deeds].count("milk") == 1
    assert NINE < first.deeds[0].clock < first.deeds[1].clock < first.clock

    talked(READINGS, question, start_time="10:00", minutes=0.1, **saved)
    assert heard[1].deeds[:2] == first.deeds[:2]
    monkeypatch.setattr(deeds, "MAX_DEEDS", 1)
    talked(READINGS, question, start_time="11:00", minutes=0.1, **saved)
    assert len(heard[2].deeds) == 1
