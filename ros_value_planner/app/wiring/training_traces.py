"""Training traces for the scene encoder, simulated in generated homes or read from bags."""

import random
from pathlib import Path

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import Document, config_folder
from ros_value_planner.language.interface import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.reasoner.agenda.simulated_episodes import simulate_episode
from ros_value_planner.scene_graph.embedding.shapes import Example, Shape, Trace
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.homes.home_file import read_home_file
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.values.persona import Persona, load_persona, reweighted
from ros_value_planner.world.values.rules import Values

PERSONAS_PER_HOME = 3
_MIN_OBJECTS = 60
_MAX_OBJECTS = 110
_EPISODE_SECONDS = 900
_SEARCH_TRIES = 1200
# The last subgoals of an agenda are left out, because they were chosen only to fill its time.
_LAST_LEFT_OUT = 2


def simulated_traces(config: str, seed: int) -> list[Trace]:
    """Generate a home from this seed, and return one trace in it for each of several personas."""
    settings = ReasonerSettings(config=config, model=NO_MODEL)
    rng = random.Random(f"train {seed}")
    knowledge = settings.knowledge()
    reasoner = build_reasoner(settings, model=None, persona=_unnamed_persona({"": 1.0}))
    content = generate_home(rng.randint(_MIN_OBJECTS, _MAX_OBJECTS), seed, knowledge)
    state = read_home_file(Document("a generated home", content, {}), knowledge).state
    traces = []
    for persona in rng.sample(_personas(knowledge, reasoner.values, rng), PERSONAS_PER_HOME):
        steps = list(simulate_episode(reasoner, state, persona, _EPISODE_SECONDS, _SEARCH_TRIES))
        kept = steps[:-_LAST_LEFT_OUT]
        traces.append([Example(Shape.of(s, persona.weights), subgoal) for s, subgoal in kept])
    return traces


def _unnamed_persona(weights: dict[str, float]) -> Persona:
    return Persona(name="", description="", weights=weights, min_rate=0.0)


def _personas(knowledge: Knowledge, values: Values, rng: random.Random) -> list[Persona]:
    """Return some random personas. Add the bundled ones if the bundled values are in use."""
    blank = _unnamed_persona(dict.fromkeys(values.dimensions, 0.0))
    personas = [
        reweighted(blank, {name: rng.expovariate(1) ** 2 for name in values.dimensions})
        for _ in range(PERSONAS_PER_HOME)
    ]
    if knowledge.path("values.yaml").parent == config_folder():
        names = sorted(path.stem for path in (config_folder() / "personas").iterdir())
        personas += [load_persona(name, values.dimensions) for name in names]
    return personas


def recorded_traces(path: Path, knowledge: Knowledge) -> list[Trace]:
    """Return a bag's decisions whose subgoals succeeded. Raise InputError if it has none.

    A trace ends when its run ends, or when the robot has nothing left to do.
    """
    traces: list[Trace] = [[]]
    decisions: dict[str, Decision] = {}
    for record in PlannerTopics(Bag(path)).records([ports.DECISIONS, ports.EVENTS]):
        if isinstance(record, Decision):
            if record.agenda:
                decisions[record.id] = record
            elif traces[-1]:
                traces.append([])
        elif record.kind is EventKind.RUN_STARTED and traces[-1]:
            traces.append([])
        elif record.kind is EventKind.SUBGOAL_ENDED and record.decision_id in decisions:
            decision = decisions.pop(record.decision_id)
            scene = decision.situation.scene
            domain = knowledge.domain
            fault = domain.find_first_error(
                scene.objects, scene.facts, scene.quantities, typed=False
            )
            if fault:
                cause = f"the scene of decision {decision.id} is not of this domain: {fault}"
                raise InputError(Place(str(path)), f"{cause}; --config gives another")
            if record.outcome is Outcome.SUCCEEDED:
                shape = Shape.of(scene.state(domain), decision.weights)
                traces[-1].append(Example(shape, decision.agenda[0]))
    if not any(traces):
        raise InputError(Place(str(path)), "it has no decision whose subgoal succeeded")
    return [trace for trace in traces if trace]
