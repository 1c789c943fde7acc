"""Builds the nodes of an episode, so that the robot does only what it is asked, and cheaply."""

import time
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from ros_value_planner.app.settings import GrounderSettings, MonitorSettings, ReasonerSettings
from ros_value_planner.app.settings.shared import RuleSettings
from ros_value_planner.app.wiring.cores import build_grounder, build_monitor, monitor_config
from ros_value_planner.app.wiring.in_process import LocalBus
from ros_value_planner.app.wiring.reasoners import build_reasoner
from ros_value_planner.grounder.core import Grounder
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.ports import Q, R, Service
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.core import Monitor
from ros_value_planner.reasoner.appraisal.danger import DangerJudge
from ros_value_planner.reasoner.core import Reasoner
from ros_value_planner.reasoner.deliberation import Conclusion, Deliberation
from ros_value_planner.reasoner.model_client import Consultation, ModelClient
from ros_value_planner.robots.simulator.dynamics import Battery, Dynamics, load_dynamics
from ros_value_planner.world.knowledge import Knowledge, load_knowledge
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.safety.rules import SafetyRules
from ros_value_planner_benchmarks.forest.nodes import ReadingWithAModel

Options = Mapping[str, Any]


@cache
def bundled_knowledge() -> Knowledge:
    return load_knowledge()


@cache
def _safety_rules(house_rules: str) -> SafetyRules:
    return RuleSettings(house_rules=house_rules).safety_rules(bundled_knowledge().domain)


class _LoadedOnce(RuleSettings):
    """Settings that read the bundled domain, kinds and safety rules once in each process."""

    def knowledge(self) -> Knowledge:
        return bundled_knowledge()

    def pddl_domain(self) -> Domain:
        return bundled_knowledge().domain

    def safety_rules(self, domain: Domain | None = None) -> SafetyRules:
        return _safety_rules(self.house_rules)


class _ReasonerSettings(_LoadedOnce, ReasonerSettings):
    pass


class _GrounderSettings(_LoadedOnce, GrounderSettings):
    pass


class _Resting:
    """A method that never chooses anything."""

    async def decide(self, deliberation: Deliberation) -> Conclusion:
        return Conclusion(None, "the robot's own work is switched off")


class _NoDangerJudge(DangerJudge):
    """Leaves dangers to the rules, so that the time of reading is only that of reading."""

    async def judge_request(self, text: str, model: Consultation) -> str:
        return ""


@dataclass(frozen=True)
class _TimingBus(LocalBus):
    """Records the CPU time of each call to `read_request`."""

    seconds: list[float]

    def serve(self, service: Service[Q, R], handler: Callable[[Q], Awaitable[R]]) -> None:
        async def timed(request: Q) -> R:
            began = time.process_time()
            response = await handler(request)
            self.seconds.append(time.process_time() - began)
            return response

        super().serve(service, timed if service.name == ports.READ_REQUEST.name else handler)


@dataclass
class TimedReasoner:
    """A reasoner, and the CPU seconds that it took to read each request."""

    reasoner: Reasoner
    reading_seconds: list[float] = field(default_factory=list)

    async def run(self, bus: Bus) -> None:
        assert isinstance(bus, LocalBus)
        await self.reasoner.run(_TimingBus(bus.network, bus.node, self.reading_seconds))


def resting_reasoner(options: Options, model_client: ModelClient) -> TimedReasoner:
    """Build a reasoner that chooses no work of its own, and uses the model only to read."""
    reasoner = build_reasoner(_ReasonerSettings.among(options), None)
    reasoner.method = _Resting()
    interpreter = reasoner.requests.interpreter
    if model_client.model:
        danger = interpreter.appraiser.danger
        interpreter.appraiser.danger = _NoDangerJudge(danger.store, danger.estimator)
    scheduler = reasoner.requests.scheduler
    reasoner.requests = ReadingWithAModel(interpreter, scheduler, model_client=model_client)
    return TimedReasoner(reasoner)


def grounder_for(options: Options) -> Grounder:
    return build_grounder(_GrounderSettings.among(options))


def resting_monitor(options: Options) -> Monitor:
    """Build a monitor that starts no work for a hazard, a need or the battery."""
    settings = MonitorSettings.among({**options, "battery_reserve": 0})
    config = _config_without_hazards(settings.house_rules)
    return build_monitor(settings, replace(config, parameters=settings))


@cache
def _config_without_hazards(house_rules: str) -> MonitorConfig:
    config = monitor_config(MonitorSettings(house_rules=house_rules))
    rules = {name: rule for name, rule in config.values.rules.items() if not rule.interrupts}
    return replace(
        config,
        values=replace(config.values, rules=rules),
        safety_rules=replace(config.safety_rules, hazard_rules=()),
    )


@cache
def still_dynamics() -> Dynamics:
    """Return dynamics with no random events, in which needs and the battery stay as they are."""
    dynamics = load_dynamics(bundled_knowledge())
    battery = Battery(per_hour_working=0, per_hour_idle=0)
    file = dynamics.file.model_copy(update={"battery": battery, "needs": {}})
    return replace(dynamics, file=file, hourly_rates={})
