"""Following a run as it happens. The narrator only listens."""

import asyncio
import contextlib

from ros_value_planner.analysis.journal import Journal
from ros_value_planner.analysis.run_log import RunLog
from ros_value_planner.analysis.terminal import Terminal
from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, Latest
from ros_value_planner.messages.records import (
    Decision,
    EventKind,
    ExecutionEvent,
    Fallback,
    RobotCall,
    SimulationReport,
    ValueLedger,
)

# Topics keep no order among themselves; this is how long one may lag behind another.
_LAG_SECONDS = 5.0
_HOLDS = {
    EventKind.PAUSED: True,
    EventKind.RESUMED: False,
    EventKind.ASKED: True,
    EventKind.ANSWERED: False,
}


class Narrator:
    """With `simulated`, the results are the simulator's; otherwise, what the monitor observed."""

    def __init__(self, terminal: Terminal, simulated: bool, journal: Journal | None = None) -> None:
        self._journal = journal
        self.log = RunLog()
        # Whether the run is waiting for a person.
        self.is_held = False
        self._terminal = terminal
        self._simulated = simulated
        self._decisions: asyncio.Queue[Decision] = asyncio.Queue()

    async def run(self, bus: Bus) -> None:
        """Returns when the run ends."""
        events: asyncio.Queue[ExecutionEvent] = asyncio.Queue()
        bus.subscribe(ports.DECISIONS, self._decisions.put_nowait)
        bus.subscribe(ports.EVENTS, events.put_nowait)
        bus.subscribe(ports.FALLBACKS, self._on_fallback)
        bus.subscribe(ports.PLAN, lambda plan: self.log.plans.append(plan.steps))
        if self._simulated:
            bus.subscribe(ports.SIMULATION_REPORT, self._on_report)
            reports = Latest(bus, ports.SIMULATION_REPORT)
        else:
            bus.subscribe(ports.SCENE, self.log.add_scene)
            bus.subscribe(ports.ROBOT_CALLS, self._on_call)
        bus.subscribe(ports.LEDGER, self._on_ledger)
        try:
            while not self.log.finished:
                await self._on_event(await events.get())
            if self._simulated:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(reports.until(lambda report: report.final), _LAG_SECONDS)
        finally:
            if self.log.started_at is not None:
                self._terminal.summary(self.log)

    async def _on_event(self, event: ExecutionEvent) -> None:
        self.log.add_event(event)
        if event.kind in _HOLDS:
            self.is_held = _HOLDS[event.kind]
        if event.kind is not EventKind.DECIDED:
            self._terminal.event(event, self.log.seconds)
            return
        try:
            async with asyncio.timeout(_LAG_SECONDS):
                while (decision := await self._decisions.get()).id != event.decision_id:
                    pass
        except TimeoutError:
            self._on_fallback(Fallback(event.stamp, "narrator", "a decision was not received"))
        else:
            if not self.log.weights:
                self._terminal.persona(decision.persona, decision.weights)
            self.log.add_decision(decision)
            if self._journal and (fault := self._journal.add(decision)):
                self._on_fallback(Fallback(event.stamp, "narrator", fault))
            self._terminal.decision(decision, self.log.seconds)

    def note_fallback(self, node: str, detail: str) -> None:
        self._on_fallback(Fallback(0.0, node, detail))

    def _on_fallback(self, fallback: Fallback) -> None:
        self.log.add_fallback(fallback)
        self._terminal.fallback(self.log.fallbacks[-1])

    def _on_report(self, report: SimulationReport) -> None:
        self.log.objects, self.log.gains, self.log.facts = (
            report.objects,
            report.gains,
            report.facts,
        )
        self.log.quantities, self.log.losses = report.quantities, report.losses
        if report.fault:
            self.log.faults[report.skill_id] = report.fault
        if report.news:
            self._terminal.news(report.news, report.stamp - (self.log.started_at or 0.0))

    def _on_call(self, call: RobotCall) -> None:
        if call.dry_run:
            self.log.dry_run_calls.append(call)
            self._terminal.call(call)

    def _on_ledger(self, ledger: ValueLedger) -> None:
        self.log.believed_gains = ledger.gains
        if not self._simulated:
            self.log.gains, self.log.losses = ledger.gains, ledger.losses
