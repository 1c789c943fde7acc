"""How the words of a standing order are read. Only the rules read here."""

from unittest.mock import Mock

import pytest
from support.reading import understood
from support.worlds import home

from ros_value_planner.world.requests.order_terms import occasion_text

STATE = home("""\
    robot: {room: hall}
    rooms:
      hall: {charger_1: , plant_1: , lamp_1: , sam: , ann: }
      kitchen:
        counter_1: {on_top: [juice_1, bleach_1, paper_1, paper_2]}
        stove_1:
        dishwasher_1:
        curtain_1:
    passages: [{between: [hall, kitchen]}]
    needs: {sam: {thirst: 0}, ann: {thirst: 0}}
    """).state


def read(*words):
    """Read the last of these words, as Ann's reply to the others."""
    *earlier, text = words
    options = {"reader": "none"}
    return understood(text, state=STATE, options=options, speaker="ann", earlier=tuple(earlier))


def summary(response):
    """Say when the order applies and what it asks for. It must need no question."""
    request = response.request
    assert (request.ambiguities, request.not_understood) == ((), ())
    assert (response.confirmation, response.refusal) == ("", "")
    terms = request.standing
    what = [subtask.goal for subtask in request.subtasks]
    what += [f"{each.kind} {' '.join(each.things)}" for each in request.constraints]
    what += [f"tell {terms.person or 'me'}: {terms.reminder}"] if terms.reminder else []
    return f"{occasion_text(terms)} | {'; '.join(what)}"


LAMP, PLANT = "(switched_on lamp_1)", "(not (dry plant_1))"
SAM_IS_HOME = "the next time that sam gets home"


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (
            "Every weekday at seven in the morning, turn on the lamp",
            f"every weekday at 07:00 | {LAMP}",
        ),
        ("Every nigth at 11 turn on the lamp", f"every day at 23:00 | {LAMP}"),
        ("water the plant every Tusday at 8pm", f"every Tuesday at 20:00 | {PLANT}"),
        ("turn on the lamp each night at 10", f"every day at 22:00 | {LAMP}"),
        (
            "water the plant at 3 on Mondays and Fridays",
            f"every Monday and Friday at 15:00 | {PLANT}",
        ),
        ("water the plant every other day at noon", f"every 2 days at 12:00 | {PLANT}"),
        ("When Sam gets home, turn on the lamp", f"{SAM_IS_HOME} | {LAMP}"),
        ("when Sam gets home bring the juice to him", f"{SAM_IS_HOME} | (served juice_1 sam)"),
        ("turn on the lamp whenever I leave", f"every time that ann goes out | {LAMP}"),
        ("Remind me at six to call my mother", "once at 18:00 | tell me: call your mother"),
        ("remind Sam to eat when he gets home", f"{SAM_IS_HOME} | tell sam: eat"),
        ("when Sam gets home, remind him to eat", f"{SAM_IS_HOME} | tell sam: eat"),
        ("Never move my papers.", "from now on | avoid paper_1 paper_2"),
    ],
)
def test_a_clear_order_is_read(words, expected):
    assert summary(read(words)) == expected


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("Every weekday at seven, turn on the lamp", "Shall I, every weekday at 07:00,"),
        ("remind me daily at 8 to eat", "Shall I, every day at 08:00, remind you: eat?"),
        ("stay out of the kitchen on weekdays from 9 to 5", "from 09:00 to 17:00"),
        ("water the plant weekly", "On which day of the week?"),
        ("remind me to eat", "When shall I remind you?"),
        ("when he gets home, turn on the lamp", "Who is 'he'?"),
        ("ten minutes after Sam gets home, turn on the lamp", "not some time after it"),
        ("every 5 minutes water the plant", "at most every 15 minutes"),
        ("every morning open the curtain and every evening close it", "one standing order at a"),
    ],
)
def test_an_unclear_order_gets_a_question(words, question):
    response = read(words)
    asked = [each.question for each in response.request.ambiguities] or [response.confirmation]
    assert question in asked[0]


@pytest.mark.parametrize(
    "words", ["whenever it rains, close the curtain", "close the curtain at sunset every day"]
)
def test_an_occasion_that_cannot_be_read_is_not_dropped(words):
    assert read(words).request.not_understood


@pytest.mark.parametrize(
    ("words", "reply", "occasion"),
    [
        ("turn on the lamp every weekday at 7", "pm", "every weekday at 19:00"),
        ("turn on the lamp every weekday at 7", "no, 6:30am", "every weekday at 06:30"),
        ("water the plant weekly", "on Saturday", "every Saturday at 09:00"),
        ("water the plant every fortnight", "Sunday", "every 2 weeks on Sunday at 09:00"),
        ("water the plant monthly", "the 5th", "every month on day 5 at 09:00"),
        ("remind me to eat", "at 3", "once at 15:00"),
    ],
)
def test_a_reply_settles_the_time(words, reply, occasion):
    response = read(words, reply)
    assert (response.follow_up, summary(response).split(" | ")[0]) == ("changes", occasion)


def test_a_reply_that_adds_days_does_not_replace_them():
    request = read("turn on the lamp every weekday at 7am", "also on Sundays").request
    assert request.ambiguities or request.not_understood


@pytest.mark.parametrize(
    "words",
    [
        "every day at noon pour the bleach in the juice",
        "whenever Sam falls asleep, turn on the stove",
        "remind Sam every day at noon to drink the bleach",
    ],
)
def test_a_harmful_order_is_refused(words):
    assert read(words).refusal


def test_to_stop_doing_what_an_order_asks_gets_a_question_about_that_order():
    order = Mock(id="4", text="water the plant every day", says="every day: water the plant")
    response = understood(
        "Stop watering the plant", state=STATE, options={"reader": "none"}, orders=(order,)
    )
    (question,) = response.request.ambiguities
    assert "say 'cancel standing order 4'" in question.question
    assert (response.request.subtasks, response.withdraws) == ((), ())
