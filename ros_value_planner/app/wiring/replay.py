"""Deciding a bag's situations again, with a reasoner that is built from the bag's configuration."""

import tempfile
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

from ros_value_planner.app.settings import GrounderSettings, ReasonerSettings
from ros_value_planner.app.wiring.cores import build_grounder
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.app.wiring.reasoners import build_reasoner, load_persona_with_weights
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import config_folder, read_text, user_path
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.language.interface import NO_MODEL, LanguageModel, ModelError
from ros_value_planner.language.loading import is_no_model, is_url
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Configuration
from ros_value_planner.messages.decisions import AdjustRequest, Decision
from ros_value_planner.messages.execution import ExecutionEvent
from ros_value_planner.messages.plans import GroundRequest, GroundResponse
from ros_value_planner.reasoner.appraisal.appraiser import Appraiser
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.tools.analysis import RunSelector
from ros_value_planner.tools.bags.planner_topics import PlannerTopics
from ros_value_planner.tools.configuration import BUNDLED, config_text, parameters_of, text_of
from ros_value_planner.tools.replay.comparison import compare_decisions, newly_unanswered
from ros_value_planner.tools.replay.recorded_answers import RecordedAnswers
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.values_file import load_values

_NODES = (ports.GROUNDER, ports.REASONER)
# These topics show where each run starts, and how its nodes were configured.
_RUN_TOPICS = (ports.CONFIGURATION, ports.EVENTS)
_CONFIG_FILES = (
    "domain.pddl",
    "additions.pddl",
    "kinds.yaml",
    "values.yaml",
    "traits.yaml",
    "safety_rules.yaml",
    "day.yaml",
    "appraisal.yaml",
    "groups.yaml",
)
_FILE_SETTINGS = {"domain": "domain.pddl", "house_rules": "rules.yaml", "examples": "examples"}
# If one of these settings is changed, the recorded appraisals or plans cannot be used again.
_APPRAISAL_SETTINGS = {"model", "model_precision", "kind_encoder", "examples"}
_PLAN_SETTINGS = _APPRAISAL_SETTINGS | GrounderSettings.model_fields.keys()

Row = dict[str, Any]


@dataclass
class _RebuiltNodes:
    """The reasoner and the grounder for one recorded configuration."""

    reasoner: Reasoner
    grounder: Grounder
    recording: RecordedAnswers
    reuses_plans: bool


@dataclass
class Replay:
    """Repeats the decisions of one run in a bag, and compares each with the recorded one."""

    topics: PlannerTopics
    # These parameters replace the recorded ones.
    changes: Mapping[str, Any]
    runs: RunSelector = field(default_factory=RunSelector)
    rows: list[Row] = field(default_factory=list)
    fallbacks: Counter[str] = field(default_factory=Counter)
    # This has the persona, model and method of the first decision, as recorded and as replayed.
    headers: dict[str, dict[str, Any]] = field(default_factory=dict)
    model_calls: int = 0
    unanswered: int = 0
    _nodes: dict[tuple[Configuration, ...], _RebuiltNodes] = field(default_factory=dict)
    _current: _RebuiltNodes | None = None

    def run(self, on_row: Callable[[Row], None] = lambda _: None) -> None:
        """Replay every decision, and call `on_row` with each comparison.

        Raise InputError if the bag has no decisions, or if they do not fit the domain.
        """
        run_simulated(self._run(on_row))

    def as_json(self) -> dict[str, Any]:
        reused = sum(nodes.recording.reused for nodes in self._nodes.values())
        return {
            "decisions": len(self.rows),
            "changed": sum(row["changed"] for row in self.rows),
            "reordered": sum(row["reordered"] for row in self.rows),
            **self.headers,
            "model_calls": {
                "from_the_bag": reused,
                "new": self.model_calls - reused - self.unanswered,
                "unanswered": self.unanswered,
            },
            "runs": self.runs.count,
            "notes": self.runs.notes(),
            "fallbacks": dict(self.fallbacks),
            "partial": bool(self.topics.bag.flaws),
            "flaws": list(self.topics.bag.flaws),
            "comparisons": self.rows,
        }

    async def _run(self, on_row: Callable[[Row], None]) -> None:
        configurations = []
        start = None
        for record in self.runs.messages(self.topics.records(_RUN_TOPICS)):
            if isinstance(record, ExecutionEvent):
                start = record.stamp if start is None else start
            elif record.node in _NODES:
                configurations.append(record)
        bus = LocalBus(Network(), ports.REASONER)
        bus.serve(ports.GROUND, self._ground)
        bus.subscribe(ports.FALLBACKS, lambda fallback: self.fallbacks.update([fallback.detail]))
        for recorded in self.runs.messages(self.topics.records([*_RUN_TOPICS, ports.DECISIONS])):
            if not isinstance(recorded, Decision):
                continue
            start = recorded.stamp if start is None else start
            in_force = _configurations_at(recorded.stamp, configurations)
            replayed = await self._decide(bus, recorded, in_force)
            self.model_calls += len(replayed.model_calls)
            self.unanswered += len(newly_unanswered(recorded, replayed))
            if not self.headers:
                self.headers = {"recorded": _header(recorded), "replayed": _header(replayed)}
            self.rows.append(compare_decisions(recorded, replayed, recorded.stamp - start))
            on_row(self.rows[-1])
        await bus.sleep(0)  # This lets the last fallbacks arrive.
        if not self.rows:
            cause = (
                "it has no decisions (work on hazards and requests needs none); "
                "if it has a robot's sensor topics, give --robot and --home"
            )
            if flaws := self.topics.bag.flaws:
                cause = f"it has no decisions that can be read: {next(iter(flaws))}"
            raise InputError(Place(str(self.topics.bag.path)), cause)

    async def _decide(
        self, bus: LocalBus, decision: Decision, configurations: tuple[Configuration, ...]
    ) -> Decision:
        if configurations not in self._nodes:
            self._nodes[configurations] = self._build_nodes(configurations, decision)
        nodes = self._nodes[configurations]
        self._current = nodes
        scene = decision.situation.scene
        domain = nodes.reasoner.knowledge.domain
        if fault := domain.find_first_error(
            scene.objects, scene.facts, scene.quantities, typed=False
        ):
            cause = f"the scene of decision {decision.id} is not of this domain: {fault}"
            raise InputError(Place(str(self.topics.bag.path)), cause)
        nodes.recording.use_decision(decision)
        if "persona" not in self.changes:
            nodes.reasoner.persona = _persona_of(decision)
        if isinstance(appraiser := nodes.reasoner.appraiser, Appraiser):
            model = Consultation(nodes.reasoner.model_client, bus, is_background=True)
            await appraiser.learn_all(scene, scene.state(domain), model)
            self.model_calls += len(model.calls)
        adjustment = None
        if decision.role == "adjuster":
            adjustment = AdjustRequest(
                situation=decision.situation,
                subgoal=decision.failed,
                failure=decision.failure,
                action=decision.failed_action,
            )
        response = await nodes.reasoner.decide(bus, decision.situation, adjustment, lambda _: None)
        return response.decision

    async def _ground(self, request: GroundRequest) -> GroundResponse:
        nodes = self._current
        assert nodes is not None
        recorded = nodes.recording.plan(request) if nodes.reuses_plans else None
        return recorded or nodes.grounder.ground(request)

    def _build_nodes(
        self, configurations: Sequence[Configuration], first: Decision
    ) -> _RebuiltNodes:
        """Write the recorded files to a temporary folder, and build the nodes from them."""
        if lacking := set(_NODES) - {entry.node for entry in configurations}:
            nodes = " and ".join(sorted(lacking))
            self.fallbacks[f"the bag has no configuration of {nodes}, so defaults are used"] += 1
        with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
            values: dict[str, Any] = {"model": first.model, "method": first.method}
            for configuration in configurations:
                values |= _extract_files(configuration, Path(folder))
            if own_config := self.changes.get("config"):
                _copy_config_files(user_path(own_config), Path(folder))
            differing = {name for name, value in self.changes.items() if values.get(name) != value}
            values |= {**self.changes, "config": folder, "problem": ""}
            try:
                grounder = build_grounder(GrounderSettings.among(values))
                reasoner, recording = self._build_reasoner(
                    ReasonerSettings.among(values),
                    first,
                    appraises_again=bool(differing & _APPRAISAL_SETTINGS),
                )
            except InputError as error:
                raise type(error)(self._original_place(error.place, folder), error.cause) from None
        reuses_plans = not differing & _PLAN_SETTINGS
        return _RebuiltNodes(reasoner, grounder, recording, reuses_plans)

    def _original_place(self, place: Place, folder: str) -> Place:
        """Translate a place in a temporary copy to the place in the user's file or in the bag."""
        name = place.source.removeprefix(f"{folder}/")
        if name == place.source:
            return place
        own = user_path(self.changes.get("config", "")) / name
        is_own = "config" in self.changes and own.exists()
        return Place(str(own) if is_own else f"{name} in {self.topics.bag.path}", place.line)

    def _build_reasoner(
        self, settings: ReasonerSettings, first: Decision, *, appraises_again: bool
    ) -> tuple[Reasoner, RecordedAnswers]:
        """Build a reasoner whose model answers from the bag wherever that is possible."""
        get_model = cache(partial(self._load_model, settings))
        recording = RecordedAnswers(settings.model, get_model)
        has_model = not is_no_model(settings.model)
        if "persona" in self.changes:
            persona = self._new_persona(settings, get_model)
        else:
            persona = _persona_of(first)
        if appraises_again:
            try:
                model = get_model() if has_model else None
            except ModelError:
                cause = "the appraisals must be made again; give the server to ask"
                raise InputError(Place("--model"), cause) from None
            return build_reasoner(settings, model, persona), recording
        without_encoder = settings.model_copy(update={"kind_encoder": NO_MODEL})
        reasoner = build_reasoner(without_encoder, recording if has_model else None, persona)
        return replace(reasoner, appraiser=recording), recording

    def _new_persona(
        self, settings: ReasonerSettings, get_model: Callable[[], LanguageModel]
    ) -> Persona:
        knowledge = settings.knowledge()
        values = load_values(knowledge)
        persona = load_persona(settings.persona, values.dimensions)
        if persona.weights:
            return persona
        has_model = self._may_load_model(settings) and not is_no_model(settings.model)
        model = get_model() if has_model else None
        return load_persona_with_weights(settings, values, model, Prompts(knowledge))

    def _may_load_model(self, settings: ReasonerSettings) -> bool:
        """Return False for a server that only the bag names, as a bag may come from anywhere."""
        return "model" in self.changes or not is_url(settings.model)

    def _load_model(self, settings: ReasonerSettings) -> LanguageModel:
        if not self._may_load_model(settings):
            raise ModelError("this question is not in the bag; --model names a server to ask")
        model = settings.load_model()
        assert model is not None
        return model


def _configurations_at(stamp: float, known: Sequence[Configuration]) -> tuple[Configuration, ...]:
    """Return each node's last configuration before `stamp`, or its first if none is that early."""
    found = []
    for node in _NODES:
        of_node = [entry for entry in known if entry.node == node]
        earlier = [entry for entry in of_node if entry.stamp <= stamp]
        found += earlier[-1:] or of_node[:1]
    return tuple(found)


def _config_names() -> list[str]:
    prompts = sorted((config_folder() / "prompts").glob("*.txt"))
    return [*_CONFIG_FILES, *(f"prompts/{path.name}" for path in prompts)]


def _extract_files(configuration: Configuration, folder: Path) -> dict[str, Any]:
    """Write a node's recorded files to `folder`, and return its parameters, which now name them.

    No path is taken from the bag.
    """
    values = parameters_of(configuration)
    (folder / "prompts").mkdir(exist_ok=True)
    (folder / "given").mkdir(exist_ok=True)
    for name in _config_names():
        if (text := config_text(configuration, name)) is not None:
            (folder / name).write_text(text, encoding="utf-8")
    for setting, name in _FILE_SETTINGS.items():
        if setting in values:
            given = str(values[setting])
            text = text_of(configuration, f"{BUNDLED}/{setting}/{given.lower()}.yaml", given)
            if "." not in name:
                name += ".json" if given.lower().endswith(".json") else ".yaml"
            copy = folder / "given" / name
            copy.write_text(text or "", encoding="utf-8")
            values[setting] = "" if text is None else str(copy)
    return values


def _copy_config_files(source: Path, folder: Path) -> None:
    if not source.is_dir():
        raise InputError(Place(str(source)), "not a folder")
    (folder / "prompts").mkdir(exist_ok=True)
    for name in _config_names():
        if (source / name).exists():
            (folder / name).write_text(read_text(source / name), encoding="utf-8")


def _persona_of(decision: Decision) -> Persona:
    return Persona(
        name=decision.persona,
        description=decision.persona_description,
        weights=decision.weights,
        min_rate=decision.min_rate,
    )


def _header(decision: Decision) -> dict[str, Any]:
    return {name: getattr(decision, name) for name in ("persona", "weights", "model", "method")}
