"""Putting a bag's situations to a reasoner that is built from the bag."""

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
from ros_value_planner.app.wiring.reasoners import build_reasoner, weighed_persona
from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import config_folder, read_text, user_path
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.language.loading import is_absent, is_served, load_model
from ros_value_planner.language.port import NO_MODEL, LanguageModel, ModelError
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.messages import ports
from ros_value_planner.messages.common import Configuration
from ros_value_planner.messages.decisions import AdjustRequest, Decision
from ros_value_planner.messages.execution import ExecutionEvent
from ros_value_planner.messages.plans import GroundRequest, GroundResponse
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.tools.bags.our_topics import OurTopics
from ros_value_planner.tools.configuration import BUNDLED, config_text, parameters_of, text_of
from ros_value_planner.tools.replay.comparison import compared, newly_unanswered
from ros_value_planner.tools.replay.recorded import Recording
from ros_value_planner.tools.runs import Runs
from ros_value_planner.world.values.persona import Persona, load_persona
from ros_value_planner.world.values.values_file import load_values

_NODES = ports.GROUNDER, ports.REASONER
_BOUNDS = ports.CONFIGURATION, ports.EVENTS
_CONFIG_FILES = "domain.pddl", "kinds.yaml", "values.yaml", "traits.yaml", "safety_rules.yaml"
_FILE_SETTINGS = {"domain": "domain.pddl", "house_rules": "rules.yaml", "examples": "examples"}
# With one of these changed, what the bag holds of that kind is no longer the answer.
_FOR_APPRAISALS = {"model", "kind_encoder", "examples"}
_FOR_PLANS = _FOR_APPRAISALS | GrounderSettings.model_fields.keys()

Row = dict[str, Any]


@dataclass
class _Mind:
    reasoner: Reasoner
    grounder: Grounder
    recording: Recording
    has_same_plans: bool


@dataclass
class Replay:
    ours: OurTopics
    # Parameters that replace the recorded ones.
    changes: Mapping[str, Any]
    runs: Runs = field(default_factory=Runs)
    rows: list[Row] = field(default_factory=list)
    fallbacks: Counter[str] = field(default_factory=Counter)
    # Of each side, for the first decision.
    heads: dict[str, dict[str, Any]] = field(default_factory=dict)
    model_calls: int = 0
    unanswered: int = 0
    _minds: dict[tuple[Configuration, ...], _Mind] = field(default_factory=dict)
    _mind: _Mind | None = None

    def run(self, on_row: Callable[[Row], None] = lambda _: None) -> None:
        run_simulated(self._run(on_row))

    def as_json(self) -> dict[str, Any]:
        reused = sum(mind.recording.reused for mind in self._minds.values())
        return {
            "decisions": len(self.rows),
            "changed": sum(row["changed"] for row in self.rows),
            "reordered": sum(row["reordered"] for row in self.rows),
            **self.heads,
            "model_calls": {
                "from_the_bag": reused,
                "new": self.model_calls - reused - self.unanswered,
                "unanswered": self.unanswered,
            },
            "runs": self.runs.count,
            "notes": self.runs.notes(),
            "fallbacks": dict(self.fallbacks),
            "partial": bool(self.ours.bag.flaws),
            "flaws": list(self.ours.bag.flaws),
            "comparisons": self.rows,
        }

    async def _run(self, on_row: Callable[[Row], None]) -> None:
        known, start = [], None
        for record in self.runs.messages(self.ours.records(_BOUNDS)):
            if isinstance(record, ExecutionEvent):
                start = record.stamp if start is None else start
            elif record.node in _NODES:
                known.append(record)
        bus = LocalBus(Network(), ports.REASONER)
        bus.serve(ports.GROUND, self._ground)
        bus.subscribe(ports.FALLBACKS, lambda fallback: self.fallbacks.update([fallback.detail]))
        records = self.runs.messages(self.ours.records([*_BOUNDS, ports.DECISIONS]))
        for decision in (record for record in records if isinstance(record, Decision)):
            start = decision.stamp if start is None else start
            again = await self._decide(bus, decision, _in_force(known, decision.stamp))
            self.model_calls += len(again.model_calls)
            self.unanswered += len(newly_unanswered(decision, again))
            self.heads = self.heads or {"recorded": _head(decision), "replayed": _head(again)}
            self.rows.append(compared(decision, again, decision.stamp - start))
            on_row(self.rows[-1])
        await bus.sleep(0)  # for the last fallbacks to arrive
        if not self.rows:
            cause = "it has no decisions; to read its sensor topics, give --robot and --home"
            if flaws := self.ours.bag.flaws:
                cause = f"it has no decisions that can be read: {next(iter(flaws))}"
            raise InputError(Place(str(self.ours.bag.path)), cause)

    async def _decide(
        self, bus: LocalBus, decision: Decision, configurations: tuple[Configuration, ...]
    ) -> Decision:
        if configurations not in self._minds:
            self._minds[configurations] = self._build(configurations, decision)
        mind = self._mind = self._minds[configurations]
        scene, domain = decision.situation.scene, mind.reasoner.knowledge.domain
        if fault := domain.fault_among(scene.objects, scene.facts, scene.quantities, typed=False):
            cause = f"the scene of decision {decision.id} is not of this domain: {fault}"
            raise InputError(Place(str(self.ours.bag.path)), cause)
        mind.recording.turn_to(decision)
        if "persona" not in self.changes:
            mind.reasoner.persona = _persona_of(decision)
        failed = None
        if decision.role == "adjuster":
            said = decision.failed, decision.failure, decision.failed_action
            failed = AdjustRequest(decision.situation, *said)
        return (
            await mind.reasoner.decide(bus, decision.situation, failed, lambda _: None)
        ).decision

    async def _ground(self, request: GroundRequest) -> GroundResponse:
        assert self._mind is not None
        recorded = self._mind.recording.plan(request) if self._mind.has_same_plans else None
        return recorded or self._mind.grounder.ground(request)

    def _build(self, configurations: Sequence[Configuration], first: Decision) -> _Mind:
        if lacking := set(_NODES) - {entry.node for entry in configurations}:
            nodes = " and ".join(sorted(lacking))
            self.fallbacks[f"the bag has no configuration of {nodes}, so defaults stand in"] += 1
        with tempfile.TemporaryDirectory(prefix="value-planner-") as folder:
            values: dict[str, Any] = {"model": first.model, "method": first.method}
            for configuration in configurations:
                values |= _unpacked(configuration, Path(folder))
            if own := self.changes.get("config"):
                _overlay(user_path(own), Path(folder))
            differing = {name for name, value in self.changes.items() if values.get(name) != value}
            values |= {**self.changes, "config": folder, "problem": ""}
            try:
                grounder = build_grounder(GrounderSettings.among(values))
                appraises = bool(differing & _FOR_APPRAISALS)
                reasoner, recording = self._reasoner(
                    ReasonerSettings.among(values), first, appraises
                )
            except InputError as error:
                raise type(error)(self._original(error.place, folder), error.cause) from None
        return _Mind(reasoner, grounder, recording, not differing & _FOR_PLANS)

    def _original(self, place: Place, folder: str) -> Place:
        """Of the file that was copied into `folder`."""
        if (name := place.source.removeprefix(f"{folder}/")) == place.source:
            return place
        own = user_path(self.changes.get("config", "")) / name
        is_own = "config" in self.changes and own.exists()
        return Place(str(own) if is_own else f"{name} in {self.ours.bag.path}", place.line)

    def _reasoner(
        self, settings: ReasonerSettings, first: Decision, appraises_anew: bool
    ) -> tuple[Reasoner, Recording]:
        spare = cache(partial(self._model, settings))
        recording, persona = Recording(settings.model, spare), _persona_of(first)
        if "persona" in self.changes:
            knowledge = settings.knowledge()
            values = load_values(knowledge)
            if not (persona := load_persona(settings.persona, values.dimensions)).weights:
                is_at_hand = "model" in self.changes or not is_served(settings.model)
                weigher = spare() if is_at_hand and not is_absent(settings.model) else None
                persona = weighed_persona(settings, values, weigher, Prompts(knowledge))
        if appraises_anew:
            model = None if is_absent(settings.model) else self._needed(spare)
            return build_reasoner(settings, model, persona), recording
        model = None if is_absent(settings.model) else recording
        without_encoder = settings.model_copy(update={"kind_encoder": NO_MODEL})
        built = build_reasoner(without_encoder, model, persona)
        return replace(built, appraiser=recording), recording

    def _model(self, settings: ReasonerSettings) -> LanguageModel:
        """A bag may come from anywhere, so a server that it names is never called."""
        if is_served(settings.model) and "model" not in self.changes:
            raise ModelError("this question is not in the bag; --model names a server to ask")
        model = load_model(settings.model, settings.model_timeout)
        assert model is not None
        return model

    def _needed(self, spare: Callable[[], LanguageModel]) -> LanguageModel:
        try:
            return spare()
        except ModelError:
            raise InputError(Place("--model"), "give the server that is to appraise anew") from None


def _in_force(known: Sequence[Configuration], stamp: float) -> tuple[Configuration, ...]:
    """Each node's last before `stamp`, or else its first."""
    found = []
    for node in _NODES:
        own = [entry for entry in known if entry.node == node]
        found += [entry for entry in own if entry.stamp <= stamp][-1:] or own[:1]
    return tuple(found)


def _config_names() -> list[str]:
    prompts = sorted((config_folder() / "prompts").glob("*.txt"))
    return [*_CONFIG_FILES, *(f"prompts/{path.name}" for path in prompts)]


def _unpacked(configuration: Configuration, folder: Path) -> dict[str, Any]:
    """Its parameters, which now name copies of its files. No path comes from the bag."""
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
            suffix = "" if "." in name else ".json" if given.lower().endswith(".json") else ".yaml"
            copy = folder / "given" / (name + suffix)
            copy.write_text(text or "", encoding="utf-8")
            values[setting] = "" if text is None else str(copy)
    return values


def _overlay(source: Path, folder: Path) -> None:
    if not source.is_dir():
        raise InputError(Place(str(source)), "not a folder")
    (folder / "prompts").mkdir(exist_ok=True)
    for name in _config_names():
        if (source / name).exists():
            (folder / name).write_text(read_text(source / name), encoding="utf-8")


def _persona_of(decision: Decision) -> Persona:
    said = decision.persona, decision.persona_description, decision.weights
    return Persona(*said, decision.min_rate)


def _head(decision: Decision) -> dict[str, Any]:
    return {name: getattr(decision, name) for name in ("persona", "weights", "model", "method")}
