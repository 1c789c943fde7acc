"""Measures recall in homes that neither the encoder nor the memory has seen."""

import math
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ros_value_planner.app.settings import DEFAULT_ENCODER, ReasonerSettings
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import Situation
from ros_value_planner.messages.memory import Recalled
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.reasoner.agenda import generator
from ros_value_planner.reasoner.agenda.generator import tasks_for_recalled
from ros_value_planner.reasoner.agenda.simulated_episodes import simulate_episode
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.deliberation import Deliberation
from ros_value_planner.reasoner.lookahead import search
from ros_value_planner.reasoner.lookahead.lookahead import Lookahead
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.robots.simulator.dynamics import load_dynamics
from ros_value_planner.robots.simulator.simulation import Simulation
from ros_value_planner.scene_graph.core import SceneGraph
from ros_value_planner.scene_graph.embedding.shapes import Embedder, Shape
from ros_value_planner.scene_graph.memory.traces import RecallLimits, Traces
from ros_value_planner.world.state import State
from ros_value_planner.world.subgoals import Subgoal
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import reasoner_without_rest, shared_model, simulate
from ros_value_planner_benchmarks.values.homes import PERSONAS, full_home

MINUTES = 15
REMEMBERED_HOMES = 10
BASELINES = "untrained", "all_facts", "changing_facts"
# The model's prompt has no extra information, the options' consequences, or recalled experience
# too.
PROMPTS = "plain", "consequences", "experience"
_FIRST_REMEMBERED_SEED = 5000
_TRIES = 3000
_STATE_INTERVAL = 3
_TOLERANCE = ReasonerSettings().tolerance


class RememberedScene(NamedTuple):
    """A scene in the memory, with the subgoal that followed it."""

    persona: str
    shape: Shape
    subgoal: Subgoal
    trace: int


def remembered_traces(home: int) -> list[RememberedScene]:
    """Return the scenes of one simulated trace for each persona, in the home with this number."""
    found = []
    for index, persona in enumerate(PERSONAS):
        reasoner = reasoner_without_rest({"persona": persona}, None)
        for state, subgoal in _simulated_steps(reasoner, _FIRST_REMEMBERED_SEED + home):
            shape = Shape.of(state, reasoner.persona.weights)
            found.append(RememberedScene(persona, shape, subgoal, home * len(PERSONAS) + index))
    return found


def _simulated_steps(reasoner: Reasoner, seed: int) -> list[tuple[State, Subgoal]]:
    state = full_home(seed, reasoner.knowledge).state
    return list(simulate_episode(reasoner, state, reasoner.persona, 60 * MINUTES, _TRIES))


@cache
def encoders() -> dict[str, Embedder]:
    """Return the trained scene encoder, and an untrained one as a baseline."""
    import torch

    from ros_value_planner.language.sentence_encoder import SentenceEncoder
    from ros_value_planner.scene_graph.embedding.encoder import (
        SceneEncoder,
        load_encoder,
        untrained_network,
    )

    torch.set_num_threads(1)  # there is a worker for each core
    sentences = SentenceEncoder(DEFAULT_ENCODER)
    return {
        "trained": load_encoder(sentences),
        "untrained": SceneEncoder(sentences, untrained_network(sentences)),
    }


class SceneBank:
    """The remembered scenes, with their vectors from each encoder."""

    def __init__(self, scenes: Sequence[RememberedScene]) -> None:
        self.scenes = scenes
        self._vectors: dict[str, Any] = {}

    def vectors(self, name: str) -> Any:
        if name not in self._vectors:
            shapes = [scene.shape for scene in self.scenes]
            embed = encoders()[name].embed
            parts = (embed(shapes[i : i + 32]) for i in range(0, len(shapes), 32))
            self._vectors[name] = np.concatenate(list(parts))
        return self._vectors[name]

    def nearest(self, name: str, shape: Shape, persona: str, changing: frozenset[str]) -> int:
        """Return the index of the most similar scene, by the method `name`.

        A baseline cannot tell personas apart, so it is given only the scenes of this persona.
        """
        candidates = [
            i
            for i, scene in enumerate(self.scenes)
            if name == "trained" or scene.persona == persona
        ]
        if name in encoders():
            return candidates[
                int(np.argmax(self.vectors(name)[candidates] @ encoders()[name].embed([shape])[0]))
            ]
        kept = changing if name == "changing_facts" else None
        query = _bag_of_facts(shape, kept)
        return max(
            candidates,
            key=lambda index: _cosine(query, _bag_of_facts(self.scenes[index].shape, kept)),
        )

    def write(self, path: Path) -> None:
        """Write the scenes to a memory file."""
        traces = Traces(path, encoders()["trained"].fingerprint, RecallLimits())
        last = None
        for scene, vector in zip(self.scenes, self.vectors("trained"), strict=True):
            if scene.trace != last:
                traces.end_trace()
            last = scene.trace
            traces.add(scene.shape, vector, scene.subgoal, Outcome.SUCCEEDED, print)


def _bag_of_facts(shape: Shape, kept: frozenset[str] | None) -> Mapping[tuple[str, ...], float]:
    """Count a scene's facts, with each object replaced by its kind.

    `kept` limits the predicates.
    """
    kinds = [word for _, word, _ in shape.words[: shape.size]]
    bag: dict[tuple[str, ...], float] = defaultdict(float)
    for first, second, predicate in shape.edges:
        bag[predicate, kinds[first], kinds[second]] += 1
    for node, word, amount in shape.words[shape.size :]:
        bag[word, kinds[node]] += amount
    return {fact: count for fact, count in bag.items() if kept is None or fact[0] in kept}


def _cosine(first: Mapping[Any, float], second: Mapping[Any, float]) -> float:
    shared = sum(count * second.get(fact, 0.0) for fact, count in first.items())
    return shared / (math.hypot(*first.values()) * math.hypot(*second.values()))


def recall_episode(bank: SceneBank, seed: int, persona: str, model: str) -> Row:
    """Count how often each method picks a good subgoal, at every third state of a run."""
    reasoner = reasoner_without_rest({"persona": persona}, shared_model(model))
    domain = reasoner.knowledge.domain
    counts: Counter[str] = Counter()
    changing = frozenset({*domain.changeable, *domain.functions})
    rule_counts = Counter(scene.subgoal.rule for scene in bank.scenes if scene.persona == persona)
    steps = _simulated_steps(reasoner, seed)
    scores = {}
    for index in range(0, max(len(steps) - _STATE_INTERVAL, 1), _STATE_INTERVAL):
        state = steps[index][0]
        situation = Situation(Scene.of(state), {}, (), 60 * MINUTES)
        outlook = reasoner.look_ahead(state, situation, reasoner.persona)
        course = outlook.order_of([subgoal for _, subgoal in steps[index:]])
        best = search.anneal(outlook.projector, outlook.tasks, course, _TRIES // 3)
        shape = Shape.of(state, reasoner.persona.weights)
        nearest = {n: bank.nearest(n, shape, persona, changing) for n in ("trained", *BASELINES)}
        picks = {
            n: tasks_for_recalled(outlook, [bank.scenes[i].subgoal]) for n, i in nearest.items()
        }
        picks["commonest_rule"] = tasks_for_recalled(
            outlook, [Subgoal(rule_counts.most_common(1)[0][0])]
        )
        picks["greedy"] = search.fill_greedily(outlook.projector, outlook.tasks)[:1]
        if reasoner.model_client.model:
            following = bank.scenes[nearest["trained"] :][:2]
            recalled = Recalled(0, 0, 0.0, tuple(scene.subgoal for scene in following))
            picks |= {
                f"model_{p}": _model_draft(reasoner, state, outlook, p, recalled) for p in PROMPTS
            }
        if not index:
            drafted = outlook.score(search.fill_greedily(outlook.projector, outlook.tasks))
            scores = {"drafted": drafted, "searched": outlook.score(best)}
        counts["states"] += 1
        for name, pick in picks.items():
            counts[name] += _is_good(pick, best, outlook)
    return {**counts, **scores}


def _is_good(pick: list[Task], best: list[Task], outlook: Lookahead) -> bool:
    """Return whether the critic would accept an agenda that starts with this pick."""
    order = search.fill_greedily(
        outlook.projector, outlook.tasks, list(dict.fromkeys([*pick, *best]))
    )
    lead = outlook.score(best) - outlook.score(order)
    allowed_lead = _TOLERANCE * outlook.score(best) / max(len(best), 1)
    return bool(pick) and order[:1] == pick and lead <= allowed_lead


def _model_draft(
    reasoner: Reasoner, state: State, outlook: Lookahead, shown: str, recalled: Recalled
) -> list[Task]:
    """Return the order of the model's draft, when its prompt is of the kind `shown`."""

    async def unused(*_: Any) -> Any:
        raise AssertionError("a draft's first pick does not search")

    experience = (recalled,) if shown == "experience" else ()
    situation = Situation(Scene.of(state), {}, (), 0, recalled=experience)
    model = Consultation(reasoner.model_client, LocalBus(Network(), "benchmark"))
    shows_consequences = shown != "plain"
    deliberation = Deliberation(
        situation,
        None,
        state,
        reasoner.values,
        reasoner.persona,
        model,
        reasoner.prompts,
        reasoner.appraiser,
        unused,
        unused,
        print,
        0,
        shows_consequences,
    )
    return run_simulated(generator.draft(deliberation, outlook, model_writes=False)).order


def gain_episode(bank: SceneBank | None, seed: int, persona: str, critic_rounds: int) -> Row:
    """Measure the gain and CPU time of a whole run. Without a bank, nothing is recalled."""
    options = {"persona": persona, "minutes": MINUTES, "critic_rounds": critic_rounds}
    reasoner = reasoner_without_rest(options, None)
    home = full_home(seed, reasoner.knowledge)
    simulation = Simulation(home, load_dynamics(reasoner.knowledge), reasoner.values, seed)
    with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
        memory = SceneGraph(home, None)
        if bank:
            file = Path(folder, "memory.sqlite")
            bank.write(file)
            memory = SceneGraph(home, encoders()["trained"], None, file)
        began = time.process_time()
        result = simulate(home, simulation, reasoner, options, memory=memory)
    seconds = round(time.process_time() - began, 2)
    return {
        "weighted_gain": result["weighted_gain"],
        "cpu": seconds,
        "fallbacks": result["fallbacks"],
    }
