"""The history of a home, training on it in idle time, and what the robot does with the result."""

import asyncio
import logging
import sqlite3
import subprocess
import sys

import numpy as np
import pytest
from support.loop import run_home
from support.routines import HOME, at, memory_after, watch
from support.worlds import home

from ros_value_planner.app.settings import SightSettings
from ros_value_planner.app.wiring.in_process import run_in_process
from ros_value_planner.messages import ports
from ros_value_planner.messages.household import DayUpdate
from ros_value_planner.messages.memory import LocateRequest
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.scene_graph.memory.object_locator import Sightings
from ros_value_planner.scene_graph.routines.changes import PLACE, Change
from ros_value_planner.scene_graph.routines.history import History
from ros_value_planner.scene_graph.routines.home_graph import Edges, HomeGraph
from ros_value_planner.scene_graph.routines.predictor import Evaluation, Predictor, Score
from ros_value_planner.scene_graph.routines.saved_rounds import SavedRounds
from ros_value_planner.scene_graph.routines.scoring import MoveScore
from ros_value_planner.scene_graph.routines.time_table import SLOT_SECONDS, Smoothing, TimeTable
from ros_value_planner.scene_graph.routines.timeline import UNKNOWN, Timeline, watched_times
from ros_value_planner.scene_graph.routines.training_round import Progress, RoundPlan, TrainingRound
from ros_value_planner.world.facts import Fact, Literal

BOOK_ON_SHELF = Fact("on_surface", ("book_1", "bookshelf_1"))


def visit(memory, script, **options):
    """Start scene_graph, and return the result of `script(bus)`."""
    results = []

    class Visitor:
        async def run(self, bus):
            await bus.sleep(1)
            results.append(await script(bus))

    graph = SceneGraph(home(HOME), None, None, memory, SightSettings().spots(), **options)
    run_in_process({"scene_graph": graph, "visitor": Visitor()})
    return results[0]


async def tell_time(bus, moment, is_idle=False, then_wait=0):
    await bus.call(ports.UPDATE_DAY, DayUpdate(moment.time_of_day, str(moment.date), is_idle))
    await asyncio.sleep(then_wait)


async def observe(bus, *literals):
    observation = Observation(bus.now(), literals=literals, source="camera")
    assert (await bus.call(ports.UPDATE_BELIEF, BeliefUpdate(observation))).accepted


def idle(day, seconds):
    return lambda bus: tell_time(bus, at(day, 0.01), is_idle=True, then_wait=seconds)


def saved(memory):
    return [progress for progress, _ in SavedRounds(memory).load()]


def trained(history, edges):
    plan = RoundPlan(history.now, HomeGraph.of(history.events), 200, edges)
    training = TrainingRound(Progress(plan), b"", history.events, history.spans)
    for _ in range(1000):
        training.work()
    return training.predictor


def test_the_history_is_bounded_and_still_knows_where_each_thing_is(tmp_path):
    history = History(tmp_path / "m", megabytes=0.02)
    history.advance(at(0, 0))
    history.record([Change("vase_1", PLACE, "on_surface desk_1")])
    watch(history, 10)
    again = History(tmp_path / "m")
    assert 50 <= len(again.events) <= 64
    assert (sorted(again.events), again.spans) == (sorted(history.events), history.spans)
    assert again.events[0].subject == "vase_1"
    assert again.spans[0].began > at(4, 0).seconds


def test_a_clock_that_goes_back_keeps_the_hour_and_the_weekday():
    history = watch(History(None), 2)
    history.advance(at(0, 9))
    assert history.now == at(7, 9).seconds
    assert history.watched_seconds() == 2 * 86400


def test_a_move_by_the_robot_teaches_nothing():
    history = watch(History(None), 1)
    history.advance(at(1, 0.2))
    history.record([Change("book_1", PLACE, "holding")])
    timeline = Timeline.of(HomeGraph.of(history.events), history.events)
    assert timeline.next_places(np.array([at(1, 0).seconds]))[0, 0] == UNKNOWN


def test_a_scene_shows_nothing_of_what_happened_out_of_sight_or_later():
    history = watch(History(None), 2)
    graph = HomeGraph.of(history.events)
    seen = [event for event in history.events if event.time <= at(1, 9).seconds]
    query = np.array([at(1, 13).seconds]), np.full((1, 3), 4 * 3600.0)
    whole, part = (Timeline.of(graph, events).frames(*query) for events in (history.events, seen))
    assert all(np.array_equal(*pair) for pair in zip(whole, part, strict=True))


def test_the_edges_let_one_thing_announce_another():
    history = watch(History(None), 20)
    predictors = {edges: trained(history, edges) for edges in (Edges.NONE, Edges.ALL)}
    f1 = {edges: each.evaluation.network.moves.f1 for edges, each in predictors.items()}
    assert f1[Edges.ALL] > f1[Edges.NONE] + 0.03
    predictor = predictors[Edges.ALL]
    recorded = history.recorded
    history.advance(at(20, 11))
    assert "pen_1" not in [move.thing for move in predictor.moves(history.now)]
    history.record([Change("cup_1", PLACE, "on_surface table_1", True)])
    predictor.follow(history.since(recorded))
    moves = predictor.moves(history.now + 600)
    assert ("pen_1", "on_surface desk_1") in [(move.thing, move.place) for move in moves]


def test_a_network_that_is_no_better_than_counts_is_not_asked():
    history = watch(History(None), 4)
    timeline = Timeline.of(HomeGraph.of(history.events), history.events)
    table = TimeTable(timeline, watched_times(history.spans, SLOT_SECONDS), Smoothing())
    score = Score(MoveScore(0.6, 0.5, 0.5), 0.9)
    predictor = Predictor(timeline, Evaluation(Smoothing(), score, score), table, object())
    assert [move.thing for move in predictor.moves(at(4, 17.8).seconds)] == ["book_1"]
    assert predictor.places(history.now, {"book_1": 60}) == {}
    assert "moves are predicted by counts" in str(predictor.evaluation)


def test_training_waits_for_idle_time_stops_for_news_and_goes_on_after_a_restart(tmp_path, caplog):
    memory = memory_after(8, tmp_path)
    visit(memory, lambda bus: tell_time(bus, at(8, 0), then_wait=100))
    assert saved(memory) == []

    async def interrupt(bus):
        await idle(8, 1)(bus)
        await observe(bus, Literal(Fact("dirty", ("cup_1",))))
        await bus.sleep(100)

    visit(memory, interrupt)
    assert saved(memory) == []
    visit(memory, idle(8, 15))
    (unfinished,) = saved(memory)
    assert (unfinished.steps_done, unfinished.evaluation) == (100, None)
    visit(memory, idle(8, 16))
    (finished,) = saved(memory)
    assert finished.plan == unfinished.plan
    assert finished.evaluation.uses_network
    with caplog.at_level(logging.INFO):
        visit(memory, lambda bus: bus.sleep(1))
    assert "routines: moves are predicted by the network" in caplog.text


def test_a_missing_thing_is_looked_for_where_it_is_at_this_hour(tmp_path):
    memory = memory_after(8, tmp_path)
    visit(memory, idle(8, 60))

    def first_place(day, hour, **options):
        async def lose_the_book(bus):
            await tell_time(bus, at(day, hour - 2))
            await observe(bus, Literal(BOOK_ON_SHELF, False))
            await bus.sleep(7200)
            await tell_time(bus, at(day, hour))
            (guess,) = (await bus.call(ports.LOCATE, LocateRequest())).guesses
            return guess.place.arguments[1]

        return visit(memory, lose_the_book, **options)

    assert first_place(8, 19) == "sofa_1"
    assert first_place(9, 15) == "bookshelf_1"
    assert first_place(10, 19, learns_routines=False) == "bookshelf_1"


def test_weights_that_do_not_fit_are_reported_and_trained_again(tmp_path, caplog):
    memory = memory_after(8, tmp_path)
    plan = RoundPlan(at(7, 0).seconds, HomeGraph.of(History(memory).events), 200)
    SavedRounds(memory).save(Progress(plan, 100), b"not weights", print)
    with caplog.at_level(logging.INFO):
        visit(memory, idle(8, 60))
    assert "the routines will be learnt again" in caplog.text
    assert saved(memory)[0].evaluation.uses_network


def test_a_round_whose_history_is_forgotten_gives_way_to_a_new_one(tmp_path):
    memory = memory_after(4, tmp_path, first_day=10)
    plan = RoundPlan(at(7, 0).seconds, HomeGraph.of(History(memory).events), 200)
    SavedRounds(memory).save(Progress(plan), b"", print)
    visit(memory, idle(14, 60))
    (finished,) = saved(memory)
    assert finished.plan.until > plan.until
    assert "too little history for the network" in str(finished.evaluation)


def test_a_memory_file_without_a_history_gets_one_unless_that_is_turned_off(tmp_path):
    sightings = Sightings(tmp_path / "m")
    sightings.count("on_surface bookshelf_1", "book_1")
    sightings.save(print)
    visit(tmp_path / "m", idle(0, 1), learns_routines=False)
    tables = sqlite3.connect(tmp_path / "m").execute("SELECT name FROM sqlite_master").fetchall()
    assert ("history",) not in tables
    visit(tmp_path / "m", idle(0, 1))
    assert "book_1" in [event.subject for event in History(tmp_path / "m").events]


def test_torch_is_not_imported_before_there_is_a_network():
    program = "import sys, ros_value_planner.scene_graph.core; sys.exit('torch' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", program], timeout=60, check=False).returncode == 0


def evening(memory, minutes):
    start = {"start_time": "17:20", "start_date": str(at(5, 0).date)}
    return run_home(HOME, memory=memory, minutes=minutes, **start)


@pytest.mark.parametrize(
    ("minutes", "furniture"), [(5, "bookshelf_1"), (45, "sofa_1"), (110, "bookshelf_1")]
)
def test_the_book_is_put_ready_in_time_and_tidied_if_nobody_reads(tmp_path, minutes, furniture):
    run = evening(memory_after(5, tmp_path), minutes)
    assert f"(on_surface book_1 {furniture})" in run.result["final_state"]
    assert sum("put book_1 ready" in text for text, _ in run.outcomes) == (minutes > 5)


def test_nothing_is_put_ready_for_a_habit_that_is_kept_only_now_and_then(tmp_path):
    evenings = iter([True, False] * 3)

    def reading(_):
        return [(18.0, "book_1", "sofa_1"), (20.0, "book_1", "bookshelf_1")] * next(evenings) + [
            (3.0, "cup_1", "table_1"),
            (4.0, "cup_1", "bookshelf_1"),
        ]

    memory = memory_after(5, tmp_path, moves_of=reading)
    assert not any("put book_1 ready" in text for text, _ in evening(memory, 45).outcomes)
    assert saved(memory)[0].evaluation.table.moves.f1 > 0
