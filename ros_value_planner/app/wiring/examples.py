"""Traces for the scene encoder to learn from: imagined in generated homes, or read from a bag."""

import random
from pathlib import Path

from ros_value_planner.app.settings import ReasonerSettings
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import Document, config_folder
from ros_value_planner.language.port import NO_MODEL
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Outcome
from ros_value_planner.messages.decisions import Decision
from ros_value_planner.messages.execution import EventKind
from ros_value_planner.reasoner.agenda.simulated_episodes import imagined
from ros_value_planner.scene_graph.embedding.examples import Example, Trace
from ros_value_planner.scene_graph.embedding.shapes import Shape
from ros_value_planner.tools.bags.bag import Bag
from ros_value_planner.tools.bags.our_topics import OurTopics
from ros_value_planner.world.homes.generator import generate_home
from ros_value_planner.world.homes.home_file import read_home_file
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.values.persona import Persona, load_persona, reweighted
from ros_value_planner.world.values.rules import Values

PERSONAS_PER_HOME = 3
_OBJECTS = 60, 110
_SECONDS, _TRIES = 900, 1200
# The last subgoals of an agenda are there because they fit.
_LAST_LEFT_OUT = 2


def imagined_traces(config: str, seed: int) -> list[Trace]:
    """In the generated home of this seed."""
    settings, rng = ReasonerSettings(config=config, model=NO_MODEL), random.Random(f"train {seed}")
    knowledge, blank = settings.knowledge(), Persona("", "", {"": 1.0}, 0.0)
    reasoner = build_reasoner(settings, None, blank)
    content = generate_home(rng.randint(*_OBJECTS), seed, knowledge)
    state = read_home_file(Document("a generated home", content, {}), knowledge).state
    traces = []
    for persona in rng.sample(_personas(knowledge, reasoner.values, rng), PERSONAS_PER_HOME):
        steps = list(imagined(reasoner, state, persona, _SECONDS, _TRIES))[:-_LAST_LEFT_OUT]
        traces.append([Example(Shape.of(s, persona.weights), subgoal) for s, subgoal in steps])
    return traces


def _personas(knowledge: Knowledge, values: Values, rng: random.Random) -> list[Persona]:
    """Some at random, and the bundled ones if they are of these dimensions."""
    blank = Persona("", "", dict.fromkeys(values.dimensions, 0.0), 0.0)
    personas = [
        reweighted(blank, {name: rng.expovariate(1) ** 2 for name in values.dimensions})
        for _ in range(PERSONAS_PER_HOME)
    ]
    if knowledge.path("values.yaml").parent == config_folder():
        names = sorted(path.stem for path in (config_folder() / "personas").iterdir())
        personas += [load_persona(name, values.dimensions) for name in names]
    return personas


def recorded_traces(path: Path, knowledge: Knowledge) -> list[Trace]:
    """The decisions whose subgoals succeeded. A trace ends with its run, or with the work."""
    traces: list[Trace] = [[]]
    decisions: dict[str, Decision] = {}
    for record in OurTopics(Bag(path)).records([ports.DECISIONS, ports.EVENTS]):
        if isinstance(record, Decision):
            decisions |= {record.id: record} if record.agenda else {}
            traces += [[]] * (not record.agenda and bool(traces[-1]))
        elif record.kind is EventKind.RUN_STARTED and traces[-1]:
            traces.append([])
        elif record.kind is EventKind.SUBGOAL_ENDED and record.decision_id in decisions:
            decision = decisions.pop(record.decision_id)
            scene, domain = decision.situation.scene, knowledge.domain
            if fault := domain.fault_among(
                scene.objects, scene.facts, scene.quantities, typed=False
            ):
                cause = f"the scene of decision {decision.id} is not of this domain: {fault}"
                raise InputError(Place(str(path)), f"{cause}; --config gives another")
            if record.outcome is Outcome.SUCCEEDED:
                shape = Shape.of(scene.state(domain), decision.weights)
                traces[-1].append(Example(shape, decision.agenda[0]))
    if not any(traces):
        raise InputError(Place(str(path)), "it has no decision whose subgoal succeeded")
    return [trace for trace in traces if trace]
