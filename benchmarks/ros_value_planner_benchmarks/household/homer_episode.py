"""One household of HOMER+: the product watches the training days, trains, and is then scored."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ros_value_planner.messages.observations import Observation
from ros_value_planner.scene_graph.memory.object_locator import ObjectLocator, Sightings
from ros_value_planner.scene_graph.memory.traces import RecallLimits
from ros_value_planner.scene_graph.routines.changes import holder_of
from ros_value_planner.scene_graph.routines.home_graph import Edges
from ros_value_planner.scene_graph.routines.learner import RoutineLearner
from ros_value_planner.scene_graph.routines.needed import NEED_SECONDS
from ros_value_planner.scene_graph.routines.predictor import Move, Predictor
from ros_value_planner.scene_graph.routines.routine_facts import RoutineFacts
from ros_value_planner.scene_graph.routines.timeline import HORIZON_SECONDS
from ros_value_planner.scene_graph.routines.training_round import Progress, RoundPlan, TrainingRound
from ros_value_planner.world.day.day_file import NEEDED_ON
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.household.homer_days import Day, Household, read_household
from ros_value_planner_benchmarks.household.homer_scenes import TICKS, Scenes, moment_of
from ros_value_planner_benchmarks.household.homer_search import Searches

PRODUCT = "product"
TABLE = "table by time of day"
NO_EDGES = "network with no edges"
SCENE_EDGES = "network with the scene's edges only"

# The things that are searched for: those that the resident is about to take up, those of them that
# have left the place where they were last seen, and all things at each full hour of the daytime.
WANTED = "wanted things"
GONE = "wanted things that have moved"
ANY = "all things"
# Before a search, the robot has seen no thing for one of these times.
_UNSEEN_MINUTES = 30, 60, 120, 240
_DAYTIME = range(7 * 60, 23 * 60, 60)


@dataclass(frozen=True)
class Episode:
    folder: Path
    household: str
    seed: int

    @property
    def id(self) -> str:
        return f"HOMER+ {self.household} {self.seed}"


def run_episode(episode: Episode) -> Row:
    household = read_household(episode.folder, episode.household)
    return {"id": episode.id, "household": episode.household} | score(household, episode.seed)


def score(household: Household, seed: int) -> Row:
    """Return the counts of right and wrong predictions on the test days, and the search times."""
    robot = _Robot(Scenes(household))
    for day in household.training:
        for _ in robot.watch(day):
            pass
    plan = robot.learner.plan_round()
    assert plan, "the training days are too few to learn from"
    scorer = _Scorer(robot, replace(plan, seed=seed))
    for day in household.test:
        for minute, is_tick, inferred in robot.watch(day):
            scorer.score_needs(day, minute, inferred)
            if is_tick:
                scorer.score_moves(day, minute)
                scorer.score_searches(day, minute)
    return {"moves": scorer.moves, "needs": scorer.needs, "searches": scorer.searches}


class _Robot:
    """The parts of scene_graph that learn from the belief. They see the whole home."""

    def __init__(self, scenes: Scenes) -> None:
        self.scenes = scenes
        self.learner = RoutineLearner(None, RecallLimits().megabytes)
        self.sightings = Sightings(None)
        self._routines = RoutineFacts(scenes.people, scenes.spots, self.learner)
        self._belief = scenes.with_places(scenes.morning)
        self._locator = ObjectLocator(scenes.spots, self.sightings, self._belief)
        self._days = 0

    def watch(self, day: Day) -> Iterator[tuple[float, bool, Observation]]:
        """Yield the minute, whether it is a tick, and what was inferred, after each belief."""
        for minute, is_tick, belief in self.scenes.beliefs(day):
            moment = moment_of(self._days, minute)
            now = moment.seconds
            if minute == TICKS.start:
                self._routines.start(belief, lambda _: "", now)
            self._locator.record_view(self._belief, belief, self.scenes.spots.predicates, now)
            self._belief = belief
            yield minute, is_tick, self._routines.changes(belief, moment, now)
        self._days += 1


class _Scorer:
    """Trains each arm, and compares its answers with the day's file, which the robot never sees."""

    def __init__(self, robot: _Robot, plan: RoundPlan) -> None:
        self.moves: dict[str, Counter[str]] = defaultdict(Counter)
        self.needs: Counter[str] = Counter()
        self.searches: dict[str, Counter[str]] = defaultdict(Counter)
        self._robot = robot
        self._history = robot.learner.history
        self._followed = self._history.recorded
        self._searches = Searches(robot.scenes, robot.sightings)
        self._ablations = {
            NO_EDGES: self._train(replace(plan, edges=Edges.NONE)),
            SCENE_EDGES: self._train(replace(plan, edges=Edges.SCENE)),
        }
        robot.learner.use(self._train(plan), self._followed)

    def score_moves(self, day: Day, minute: float) -> None:
        """A move is right if the thing is next put at the predicted place, within 30 minutes."""
        moved = day.next_moves(minute, HORIZON_SECONDS / 60)
        true = {(thing, place.name) for thing, place in moved.items()}
        for arm, moves in self._predictions().items():
            predicted = {(move.thing, holder_of(move.place)) for move in moves}
            self.moves[arm].update(
                right=len(predicted & true), predicted=len(predicted), true=len(true)
            )

    def score_needs(self, day: Day, minute: float, inferred: Observation) -> None:
        for fact, holds in inferred.literals:
            if holds and fact.name == NEEDED_ON:
                thing, furniture = fact.arguments
                is_right = day.is_put(thing, furniture, minute, NEED_SECONDS / 60)
                self.needs.update(stated=1, right=int(is_right))

    def score_searches(self, day: Day, minute: float) -> None:
        morning = self._robot.scenes.morning
        wanted = [thing for thing in day.next_moves(minute, TICKS.step) if thing in morning]
        if wanted:
            for unseen_minutes in _UNSEEN_MINUTES:
                self._search(WANTED, wanted, day, minute, unseen_minutes)
        if minute in _DAYTIME:
            unseen_minutes = _UNSEEN_MINUTES[int(minute) // 60 % len(_UNSEEN_MINUTES)]
            self._search(ANY, list(morning), day, minute, unseen_minutes)

    def _search(
        self, sample: str, things: Sequence[str], day: Day, minute: float, unseen_minutes: float
    ) -> None:
        morning = self._robot.scenes.morning
        seen_at = max(minute - unseen_minutes, TICKS.start)
        places = day.places_at(minute, morning)
        last_seen = day.places_at(seen_at, morning)
        unseen = dict.fromkeys(morning, 60 * (minute - seen_at))
        predicted = self._product().places(self._history.now, unseen)
        for thing in things:
            costs = self._searches.costs(thing, places[thing], last_seen[thing], predicted)
            is_gone = sample == WANTED and places[thing] != last_seen[thing]
            for name in (sample, GONE) if is_gone else (sample,):
                for measure, by_arm in costs.items():
                    self.searches[f"{measure} to find {name}"].update(by_arm, searches=1)

    def _predictions(self) -> dict[str, list[Move]]:
        time = self._history.now
        product = self._product()
        moves = {PRODUCT: product.moves(time), TABLE: product.table_moves(time)}
        for arm, predictor in self._ablations.items():
            predictor.follow(self._history.since(self._followed))
            moves[arm] = predictor.network_moves(time)
        self._followed = self._history.recorded
        return moves

    def _product(self) -> Predictor:
        predictor = self._robot.learner.predictor
        assert predictor
        return predictor

    def _train(self, plan: RoundPlan) -> Predictor:
        training = TrainingRound(Progress(plan), b"", self._history.events, self._history.spans)
        while training.predictor is None:
            training.work()
        return training.predictor
