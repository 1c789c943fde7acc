"""Tests of learning what a household wants, in whole runs."""

import pytest
from support.loop import run_home
from support.worlds import MILK_OUT

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Latest
from ros_value_planner.messages.common import Empty
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.messages.household import GivenOpinion, PreferenceCorrection
from ros_value_planner.messages.people import Answer, QuestionKind
from ros_value_planner.messages.requests import Phase
from ros_value_planner.monitor.household.opinion_words import opinion_in
from ros_value_planner.world.requests.model import RequestGoal, Subtask

TREATS = """
robot: {room: den}
rooms:
  den:
    sam:
    shelf_1: {on_top: [chocolate_1, chocolate_2, biscuit_1, donut_1]}
residents: {sam: }
"""
CHORES = """
robot: {room: den}
rooms:
  den: {sam: , desk_1: , table_1: }
states: {dirty: [desk_1]}
residents: {sam: }
"""


async def started(bus, word):
    """Wait until the robot begins work whose description has this word."""
    events = Latest(bus, ports.EVENTS)
    await events.until(
        lambda e: e.kind is EventKind.SUBGOAL_STARTED and word in e.subgoal.description
    )
    await bus.sleep(2)


class Household:
    """Runs one home several times with one state folder, as over several days."""

    def __init__(self, folder):
        self._folder = folder
        self.replies = []
        self.learnt = ()

    def run(self, home, script=None, minutes=4, **settings):
        async def meanwhile(bus):
            bus.subscribe(ports.PREFERENCES, lambda m: setattr(self, "learnt", m.preferences))
            if script:
                await script(bus)

        settings = {"persona": "hedonist", "start_time": "15:00", **settings}
        folder = str(self._folder)
        return run_home(home, minutes=minutes, meanwhile=meanwhile, state_folder=folder, **settings)

    def says(self, opinion, when, answer=None):
        async def script(bus):
            await started(bus, when)
            self.replies.append(await bus.call(ports.GIVE_OPINION, GivenOpinion(opinion, "sam")))
            if answer is not None:
                question = await Latest(bus, ports.QUESTIONS).until(lambda q: not q.reply)
                assert question.kind is QuestionKind.PREFERENCE
                self.replies.append(question.text)
                await bus.call(ports.ANSWER, Answer(question.id, answer))

        return script

    def corrects(self, **fields):
        async def script(bus):
            await bus.sleep(1)
            listed = (await bus.call(ports.LIST_PREFERENCES, Empty())).preferences
            correction = PreferenceCorrection(**{"id": listed[0].id, **fields})
            self.replies.append(await bus.call(ports.CORRECT_PREFERENCE, correction))

        return script

    @property
    def sayings(self):
        return [preference.says for preference in self.learnt]


@pytest.fixture
def household(tmp_path):
    return Household(tmp_path)


def served(run):
    return [action.split()[1] for action in run.actions if action.startswith("(hand_over")]


def wiped(run):
    return [action.split()[1] for action in run.actions if action.startswith("(wipe")]


def test_never_stops_the_work_covers_its_kind_and_outlives_a_restart(household):
    only_chocolate = TREATS.replace(", biscuit_1, donut_1", "")
    first = household.run(only_chocolate, household.says("never", "chocolate"))
    assert first.outcomes[0][1] == "cancelled"
    assert "I do not bring sam any chocolate as a treat" in household.replies[0].message

    later = household.run(TREATS, start_time="19:00", start_date="2099-01-01")
    assert served(later)
    assert not [thing for thing in served(later) if "chocolate" in thing]
    decision = later.decisions[0]
    assert any('sam said "never"' in line for line in decision.considerations)
    assert any(option.objection.startswith("learnt:") for option in decision.options)


def test_not_now_is_about_those_hours_and_lapses(household):
    chores = {"persona": "achiever", "start_date": "2099-01-01"}
    household.run(CHORES, household.says("not-now", "wipe"), minutes=1, **chores)
    assert household.sayings == ["I do not wipe anything clean between 14:00 and 16:30"]
    other_table = CHORES.replace("[desk_1]", "[table_1]")
    assert wiped(household.run(other_table, **chores | {"start_date": "2099-01-02"})) == []
    assert wiped(household.run(CHORES, **chores | {"start_date": "2099-01-03"}, start_time="18:00"))
    assert wiped(household.run(CHORES, **chores | {"start_date": "2099-01-20"})) == ["desk_1"]


@pytest.mark.parametrize("answer", [True, False])
def test_one_question_settles_all_like_things(household, answer):
    household.run(TREATS, household.says("never", "treat", answer), minutes=1)
    assert household.replies[1] == "Would you rather I did not bring sam anything as a treat?"
    assert bool(served(household.run(TREATS))) is not answer


def test_a_veto_and_a_cancel_are_evidence(household):
    async def vetoes(bus):
        question = await Latest(bus, ports.QUESTIONS).until(lambda q: not q.reply)
        await bus.call(ports.ANSWER, Answer(question.id, False))

    async def cancels(bus):
        await started(bus, "treat")
        await bus.call(ports.CANCEL, Empty())

    household.run(CHORES, vetoes, minutes=1, persona="achiever", supervise="subgoals")
    household.run(TREATS, cancels, minutes=1)
    assert sorted(each.evidence.partition(",")[0] for each in household.learnt) == [
        'someone said "not now"',
        "someone said no",
    ]


def test_more_raises_the_gain_of_that_work(household):
    before = household.run(CHORES, household.says("more", "wipe"), persona="achiever")
    after = household.run(CHORES, persona="achiever")
    gains = [run.decisions[0].options[0].weighted_gain for run in (before, after)]
    assert gains[1] > 1.5 * gains[0]
    assert "I give more weight to getting chores done" in household.sayings


def test_a_preference_can_be_corrected_and_forgotten(household):
    settings = {"persona": "achiever"}
    household.run(CHORES, household.says("never", "wipe"), minutes=1, **settings)
    run = household.run(CHORES, household.corrects(start=14 * 3600, end=16 * 3600), **settings)
    assert not wiped(run)
    assert household.sayings == ["I do not wipe desk_1 clean between 14:00 and 16:00"]
    assert wiped(household.run(CHORES, start_time="17:00", **settings))
    assert wiped(household.run(CHORES, household.corrects(forgets=True), **settings))
    assert household.sayings == []


def test_nothing_is_learnt_against_work_that_keeps_the_home_safe(household):
    knife = CHORES.replace("desk_1: ,", "desk_1: {on_top: [knife_1]}, drawer_1: ,")
    knife = knife.replace("dirty: [desk_1]", "closed: []")
    household.run(knife, household.says("never", "knife"), minutes=1, persona="guardian")
    assert "keeps the home or the robot safe" in household.replies[0].message
    assert household.sayings == []
    assert "(put_in knife_1 drawer_1 den)" in household.run(knife, persona="guardian").actions


def test_cancelling_one_food_does_not_leave_other_food_to_spoil(household):
    async def cancels(bus):
        await started(bus, "fridge")
        await bus.call(ports.CANCEL, Empty())

    home = MILK_OUT.replace("[milk_1]", "[milk_1, cheese_1]")
    run = household.run(home, cancels, minutes=2, persona="steward")
    assert [outcome for _, outcome in run.outcomes][:2] == ["cancelled", "succeeded"]
    assert household.sayings == []


def moved_back(thing, dirty=""):
    return f"""
    robot: {{room: den}}
    rooms:
      den: {{sam: , desk_1: {{on_top: [{thing}]}}, tap_1: , cupboard_1: , drawer_1: }}
      hall: {{wardrobe_1: }}
    passages: [{{between: [den, hall]}}]
    residents: {{sam: }}
    states: {{dirty: [{dirty}]}}
    script:
      - for: ?f - fixture
        when: (in_receptacle {thing} ?f)
        after: 60
        then: (and (not (in_receptacle {thing} ?f)) (on_surface {thing} desk_1))
    """


def test_a_thing_that_is_put_back_twice_belongs_there_until_that_is_forgotten(household):
    settings = {"persona": "steward", "minutes": 3}
    for date in "2099-01-01", "2099-01-02":
        household.run(moved_back("scarf_1"), start_date=date, **settings)
    assert household.sayings == ["I keep scarf_1 at desk_1"]
    later = {"start_date": "2099-03-01", **settings}
    assert not [a for a in household.run(moved_back("scarf_1"), **later).actions if "put_in" in a]
    run = household.run(moved_back("scarf_1"), household.corrects(forgets=True), **later)
    assert "(put_in scarf_1 wardrobe_1 hall)" in run.actions


def test_no_place_is_learnt_for_a_dangerous_thing(household):
    for date in "2099-01-01", "2099-01-02", "2099-01-03":
        run = household.run(moved_back("knife_1"), start_date=date, persona="guardian")
        assert "(put_in knife_1 drawer_1 den)" in run.actions
    assert household.sayings == []


def test_with_learning_off_an_opinion_only_stops_the_work(household):
    run = household.run(TREATS, household.says("never", "treat"), minutes=1, learns=False)
    assert run.outcomes[0][1] == "cancelled"
    assert household.sayings == []


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (GivenOpinion("nevr"), "unknown opinion 'nevr'"),
        (GivenOpinion("never", "alex"), "unknown resident 'alex'"),
        (GivenOpinion("never", about="piano"), "no work of my own with 'piano'"),
    ],
)
def test_a_bad_opinion_is_refused(household, given, message):
    async def script(bus):
        await bus.sleep(5)
        household.replies.append(await bus.call(ports.GIVE_OPINION, given))

    household.run(TREATS, script, minutes=1)
    assert not household.replies[0].success
    assert message in household.replies[0].message


@pytest.mark.parametrize(
    ("text", "opinion"),
    [
        ("Not now, thanks.", "not_now"),
        ("oh, not right now, maybe later", "not_now"),
        ("Don\u2019t ever do that again!", "never"),
        ("please stop doing that anymore", "never"),
        ("Lovely, more of that", "more"),
        ("I like that?", ""),
        ("I don't like that", ""),
        ("not now, do the dishes first", ""),
        ("never move my papers", ""),
        ("more water", ""),
    ],
)
def test_only_a_whole_utterance_is_an_opinion(text, opinion):
    assert opinion_in(text) == opinion


def test_an_opinion_can_be_said_as_a_request_is(household):
    async def script(bus):
        await started(bus, "wipe")
        report = await bus.call(ports.REQUEST, RequestGoal("Never do that again", speaker="sam"))
        household.replies.append(report.status)

    run = household.run(CHORES, script, minutes=1, persona="achiever", reader="none")
    assert household.replies[0].phase is Phase.ANSWERED
    assert "I am stopping" in household.replies[0].detail
    assert household.sayings == ["I do not wipe desk_1 clean"]
    assert "learnt  I do not wipe desk_1 clean" in run.text


def test_an_opinion_just_after_a_request_is_not_held_against_earlier_work(household):
    async def script(bus):
        await bus.sleep(120)
        await bus.call(ports.REQUEST, RequestGoal("turn on the lamp", speaker="sam"))
        household.replies.append(await bus.call(ports.GIVE_OPINION, GivenOpinion("never", "sam")))

    home = CHORES.replace("table_1", "lamp_1")
    run = household.run(home, script, minutes=3, persona="achiever", reader="none")
    assert wiped(run) == ["desk_1"]
    assert (household.replies[0].success, household.sayings) == (False, [])


def test_an_opinion_on_a_thing_is_not_taken_to_be_about_work_before_the_latest(household):
    async def objects_to_the_request(bus):
        await started(bus, "wipe")
        await bus.sleep(90)
        await bus.call(
            ports.REQUEST, RequestGoal(subtasks=(Subtask("s", "(on_surface book_1 desk_1)"),))
        )
        household.replies.append(
            await bus.call(ports.GIVE_OPINION, GivenOpinion("never", "sam", "desk_1"))
        )

    home = CHORES.replace("table_1: ", "table_1: {on_top: [book_1]}")
    run = household.run(home, objects_to_the_request, persona="achiever", start_time="22:00")
    assert wiped(run) == ["desk_1"]
    assert "no work of my own with 'desk_1'" in household.replies[0].message
    assert household.sayings == []
