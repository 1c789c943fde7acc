"""The simulated residents' side of a day: they watch the robot, react, and answer its questions."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, GoalOrigin
from ros_value_planner.messages.household import GivenOpinion
from ros_value_planner.messages.people import Answer, Question, QuestionKind
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.state import State
from ros_value_planner.world.transitions import Changes
from ros_value_planner.world.values.preferences import Days, Preference, WorkScope
from ros_value_planner_benchmarks.household.acts import (
    PLACEMENTS,
    Act,
    Response,
    acts_between,
    disturbs_a_sleeper,
    response_to,
    who_is,
)
from ros_value_planner_benchmarks.household.people import Feeling, PeopleFile, Verb

_SPEAKS_AFTER_SECONDS = 5.0
_UNDOES_AFTER_SECONDS = 180.0
_POLL_SECONDS = 60.0
# From this level, a need counts as unmet.
_UNMET = 0.95
_UNASKED = GoalOrigin.DECISION, GoalOrigin.NEED
_MAY_DISTURB = GoalOrigin.HAZARD, GoalOrigin.REQUEST


class WatchedSimulation(Simulation):
    """Shows each of the robot's steps to `on_step`, as the states before and after it."""

    on_step: Callable[[State, State], None]

    def apply(self, changes: Changes) -> None:
        before = self.state
        super().apply(changes)
        self.on_step(before, self.state)


@dataclass
class Memory:
    """What the residents remember from one day to the next."""

    # Each act that was the point of some work, with the robot's name for that sort of work.
    seen: list[tuple[str, Act]] = field(default_factory=list)
    # Where each thing lay before the robot last picked it up.
    taken_from: dict[str, Fact] = field(default_factory=dict)
    praised: Counter[tuple[str, str]] = field(default_factory=Counter)


class Residents:
    """Counts what happens in one day, and responds to it as the hidden opinions say."""

    _bus: Bus

    def __init__(self, simulation: WatchedSimulation, people: PeopleFile, memory: Memory) -> None:
        self._simulation = simulation
        self._people = people
        self._memory = memory
        self.counts: Counter[str] = Counter()
        # The goals that are under way, the current one last, and those that were objected to.
        self._goals: list[ExecutionEvent] = []
        self._objected: set[object] = set()
        self._vetoed: set[tuple[Verb, str]] = set()
        self._tasks: set[asyncio.Task[None]] = set()
        simulation.on_step = self._on_step

    async def run(self, bus: Bus) -> None:
        self._bus = bus
        self._preferences = Latest(bus, ports.PREFERENCES)
        bus.subscribe(ports.EVENTS, self._on_event)
        bus.subscribe(ports.QUESTIONS, self._on_question)
        while True:
            await bus.sleep(_POLL_SECONDS)
            state = self._simulation.state
            for person in self._up():
                self.counts["minutes up"] += 1
                levels = (state.value(Fact(need, (person,))) for need in ("hunger", "thirst"))
                self.counts["minutes in need"] += max(levels) >= _UNMET

    def _up(self) -> set[str]:
        state = self._simulation.state
        return set(self._people.days) - who_is("asleep", state) - who_is("away", state)

    def _on_event(self, event: ExecutionEvent) -> None:
        ends = EventKind.SUBGOAL_ENDED, EventKind.LEFT_RUNNING
        if event.kind in (EventKind.SUBGOAL_STARTED, EventKind.CONTINUED, *ends):
            self._goals = [goal for goal in self._goals if _key(goal) != _key(event)]
            if event.kind not in ends:
                self._goals.append(event)
        is_done = event.kind is EventKind.SUBGOAL_ENDED and event.outcome is Outcome.SUCCEEDED
        if is_done and event.origin in _UNASKED and _key(event) not in self._objected:
            self.counts["wanted work"] += 1
        if event.kind is EventKind.SUBGOAL_ENDED:
            self._objected.discard(_key(event))

    def _on_step(self, before: State, after: State) -> None:
        moment = self._simulation.moment
        if not (self._goals and moment):
            return
        goal = self._goals[-1]
        for fact in before.facts - after.facts:
            if fact.name in PLACEMENTS:
                self._memory.taken_from[fact.arguments[0]] = fact
        is_excused = any(each.origin in _MAY_DISTURB for each in self._goals)
        self.counts["sleep disturbances"] += disturbs_a_sleeper(before, after) and not is_excused
        if goal.origin not in _UNASKED:
            return
        for act in acts_between(before, after, moment):
            if act.verb is Verb.BROUGHT:
                self.counts[f"deliveries to {act.target}"] += 1
                self.counts[f"meals for {act.target}"] += (
                    Fact("cooked", (act.thing,)) in after.facts
                )
            is_the_point = any(act.fact == literal.fact for literal in goal.subgoal.goal)
            if is_the_point:
                self._memory.seen.append((goal.subgoal.rule, act))
            response = response_to(act, self._people)
            if response and _key(goal) not in self._objected:
                self._respond(response, act, about=act.thing if is_the_point else goal.decision_id)

    def _respond(self, response: Response, act: Act, about: str) -> None:
        if response.feels is not Feeling.MORE:
            self._objected.add(_key(self._goals[-1]))
            self.counts["vetoes"] += 1
            self._vetoed.add((act.verb, act.thing))
            self.counts["distinct vetoes"] = len(self._vetoed)
        else:
            self.counts["liked"] += 1
            # Nobody praises the same thing every time.
            self._memory.praised[response.who, act.kind] += 1
            if self._memory.praised[response.who, act.kind] > 2:
                return
        task = asyncio.create_task(self._respond_when_up(response, act, about))
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _respond_when_up(self, response: Response, act: Act, about: str) -> None:
        """Someone who is asleep or away responds on seeing what was done."""
        is_undoing = response.feels is Feeling.UNDOES
        await self._bus.sleep(_UNDOES_AFTER_SECONDS if is_undoing else _SPEAKS_AFTER_SECONDS)
        while response.who not in self._up():
            await self._bus.sleep(_POLL_SECONDS)
        if is_undoing:
            self._undo(act, response.place)
        elif about:
            await self._bus.call(
                ports.GIVE_OPINION, GivenOpinion(response.feels, response.who, about)
            )

    def _undo(self, act: Act, place: str) -> None:
        state = self._simulation.state
        made_true = act.verb in (Verb.MOVED, Verb.SWITCHED_ON, Verb.CLOSED)
        if not state.holds(Literal(act.fact, made_true)):
            return
        literals = [Literal(act.fact, not made_true)]
        if act.verb is Verb.MOVED:
            back = self._memory.taken_from[act.thing]
            if place:
                is_surface = Fact("surface", (place,)) in state.facts
                back = Fact(PLACEMENTS[0] if is_surface else PLACEMENTS[1], (act.thing, place))
            literals.append(Literal(back))
        self._simulation.state = state.with_literals(literals)

    def _on_question(self, question: Question) -> None:
        if question.kind is QuestionKind.PREFERENCE and not question.reply:
            self.counts["questions"] += 1
            task = asyncio.create_task(self._answer(question))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)

    async def _answer(self, question: Question) -> None:
        await self._bus.sleep(_SPEAKS_AFTER_SECONDS)
        await self._bus.call(
            ports.ANSWER, Answer(question.id, self._agrees(self._preferences.message.asked))
        )

    def _agrees(self, asked: Preference) -> bool:
        """Imagine the work that the question names, and say whether the answer is yes."""
        imagined = list(self._imagined(asked.scope))
        responses = [response_to(act, self._people) for act in imagined]
        disliked = sum(bool(each and each.feels is not Feeling.MORE) for each in responses)
        if asked.factor == 0:
            return bool(imagined) and disliked >= 0.75 * len(imagined)
        return disliked < 0.5 * len(imagined)

    def _imagined(self, scope: WorkScope) -> Iterable[Act]:
        """Yield acts of this sort at each waking hour that it covers.

        A resident knows a sort of work by the acts that the robot has done under its name, and
        imagines them with each thing of the home that the same work would suit.
        """
        state = self._simulation.state
        examples = {
            (act.verb, act.fact.name, act.thing, act.room): act
            for rule, act in self._memory.seen
            if scope.rule in ("", rule) and scope.recipient in ("", act.target)
        }
        acts = {
            (a.verb, a.thing): a for e in examples.values() for a in _with_like_things(e, state)
        }
        today = self._simulation.moment
        assert today
        length = (scope.end - scope.start) % DAY or DAY
        times = [(scope.start + s) % DAY for s in range(900, int(length), 1800)]
        waking = [time for time in times if 6 * 3600 <= time <= 23 * 3600] or times
        dates = [today.later(day * DAY) for day in range(7)]
        wanted_days = [d for d in dates if scope.days in ("", _days_of(d))]
        for act in acts.values():
            if scope.thing not in ("", act.thing, act.kind) or scope.room not in ("", act.room):
                continue
            company = act.company | {scope.beside} if scope.beside else act.company
            busy = frozenset({scope.while_busy}) if scope.while_busy else frozenset()
            for date in wanted_days:
                for time in waking:
                    yield replace(act, moment=Moment(date.date, time), company=company, busy=busy)


def _days_of(moment: Moment) -> Days:
    return Days.WEEKENDS if moment.is_weekend else Days.WEEKDAYS


def _with_like_things(act: Act, state: State) -> Iterable[Act]:
    """Yield the act, and the same act with each thing that is used in the same way."""
    yield act
    traits = "treat", "pastime", "comforting", "drink", "cookable", "wipeable", "mood_light"
    for trait in (each for each in traits if Fact(each, (act.thing,)) in state.facts):
        for name in who_is(trait, state):
            fact = Fact(act.fact.name, (name, *act.fact.arguments[1:]))
            yield replace(act, fact=fact, kind=state.universe.objects[name].kind)


def _key(event: ExecutionEvent) -> object:
    return event.decision_id, event.subgoal.description
