"""Follows a run while it happens, and prints it to the terminal."""

import asyncio

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import Bus, until
from ros_value_planner.messages.common import Fallback
from ros_value_planner.messages.decisions import Decision, ModelActivity, ModelStatus
from ros_value_planner.messages.execution import EventKind, ExecutionEvent, MonitorStatus
from ros_value_planner.messages.household import Preferences
from ros_value_planner.messages.latest_scene import follow_scene
from ros_value_planner.messages.people import Alerts
from ros_value_planner.messages.requests import Forest, RequestStatus
from ros_value_planner.messages.robot import RobotCall, SimulationReport
from ros_value_planner.messages.standing_orders import StandingOrders
from ros_value_planner.tools.alert_log import AlertChanges
from ros_value_planner.tools.explanation import (
    Explanation,
    explain_decision,
    explain_monitor_choice,
    is_monitors_choice,
)
from ros_value_planner.tools.journal import Journal
from ros_value_planner.tools.order_log import reminder_line
from ros_value_planner.tools.request_log import forest_lines, status_lines
from ros_value_planner.tools.run_log import RunLog
from ros_value_planner.tools.terminal import Terminal
from ros_value_planner.world.values.persona import Persona

# Messages on different topics can arrive in any order. One topic may lag another by this long.
_LAG_SECONDS = 5.0
# A robot file may pass an alert on to a speaker, which takes about this long to say it.
_ANNOUNCEMENT_SECONDS = 5.0
# Maps each event that ends a wait for a person to the event that starts it.
_HOLDS = {EventKind.RESUMED: EventKind.PAUSED, EventKind.ANSWERED: EventKind.ASKED}


class Narrator:
    """Collects a run's messages in `log`, and prints them. It never affects the robot."""

    def __init__(self, terminal: Terminal, simulated: bool, journal: Journal | None = None) -> None:
        self._journal = journal
        self.log = RunLog(simulated)
        self._holds: set[EventKind] = set()
        self._terminal = terminal
        self._status: MonitorStatus | None = None
        self._is_model_loading = False
        self._pending_fallbacks: asyncio.Queue[tuple[str, str]] = asyncio.Queue()
        self._decisions: asyncio.Queue[Decision] = asyncio.Queue()

    @property
    def is_held(self) -> bool:
        """Whether the run is paused, or a question is open."""
        return bool(self._holds)

    async def run(self, bus: Bus) -> None:
        """Follow the run until it ends, and then print its summary."""
        events: asyncio.Queue[ExecutionEvent] = asyncio.Queue()
        bus.subscribe(ports.DECISIONS, self._decisions.put_nowait)
        bus.subscribe(ports.EVENTS, events.put_nowait)
        bus.subscribe(ports.FALLBACKS, self._on_fallback)
        bus.subscribe(ports.PLAN, lambda plan: self.log.plans.append(plan.steps))
        if self.log.simulated:
            bus.subscribe(ports.SIMULATION_REPORT, self._on_report)
        else:
            follow_scene(bus, self.log.add_scene)
            bus.subscribe(ports.ROBOT_CALLS, self._on_call)
        bus.subscribe(ports.REQUESTS, self._on_request)
        bus.subscribe(ports.PERSONA, self._on_persona)
        bus.subscribe(ports.FOREST, self._on_forest)
        bus.subscribe(ports.STANDING_ORDERS, self._on_orders)
        bus.subscribe(ports.PREFERENCES, self._on_preferences)
        bus.subscribe(ports.MODEL_STATUS, self._on_model_status)
        bus.subscribe(ports.LEDGER, self.log.add_ledger)
        bus.subscribe(ports.ALERTS, self._on_alerts)
        bus.subscribe(ports.MONITOR_STATUS, self._on_status)
        publisher = asyncio.create_task(self._publish_fallbacks(bus))
        try:
            while not self.log.finished:
                await self._on_event(await events.get())
            await until(lambda: self.log.is_settled, _LAG_SECONDS)
            await self._wait_for_announcements(bus)
        finally:
            publisher.cancel()
            self._show_alerts(self.log.alerts.conclude())
            if self.log.started_at is not None:
                self._terminal.summary(self.log)

    async def _wait_for_announcements(self, bus: Bus) -> None:
        """Give a new alert time to be announced. The nodes stop when the narrator returns."""
        is_new = any(
            bus.now() - alert.stamp < _ANNOUNCEMENT_SECONDS for alert in self.log.alerts.open
        )
        if is_new and not self.log.simulated:
            await asyncio.sleep(_ANNOUNCEMENT_SECONDS)

    async def _on_event(self, event: ExecutionEvent) -> None:
        self.log.add_event(event)
        if event.kind in _HOLDS.values():
            self._holds.add(event.kind)
        elif event.kind in _HOLDS:
            self._holds.discard(_HOLDS[event.kind])
        if self._journal and is_monitors_choice(event):
            self._add_to_journal(self._journal, explain_monitor_choice(event, self._status))
        if event.kind is not EventKind.DECIDED:
            self._terminal.event(event, self.log.seconds)
            return
        try:
            async with asyncio.timeout(_LAG_SECONDS):
                while (decision := await self._decisions.get()).id != event.decision_id:
                    pass
        except TimeoutError:
            self.note_fallback("narrator", "a decision was not received")
        else:
            if not self.log.weights:
                self._terminal.persona(decision.persona, decision.weights)
            self.log.add_decision(decision)
            if self._journal:
                self._add_to_journal(self._journal, explain_decision(decision))
            self._terminal.decision(decision, self.log.seconds)

    def _add_to_journal(self, journal: Journal, explanation: Explanation) -> None:
        if fault := journal.add(explanation):
            self.note_fallback("narrator", fault)

    def _on_persona(self, persona: Persona) -> None:
        """A run that only sees to hazards has no decision that would give its weights."""
        if persona.weights and not self.log.weights:
            self._terminal.persona(persona.name, persona.weights)
            self.log.persona = persona.name
            self.log.weights = persona.weights

    def _on_status(self, status: MonitorStatus) -> None:
        self._status = status
        self.log.alerts.add_status(status)

    def _on_model_status(self, status: ModelStatus) -> None:
        self.log.model.count(status.model_calls)
        is_loading = status.activity is ModelActivity.LOADING
        if is_loading != self._is_model_loading:
            self._is_model_loading = is_loading
            self._terminal.model_loading(status.model, is_loading=is_loading)

    def note_fallback(self, node: str, detail: str) -> None:
        """Report a fallback on behalf of a node."""
        self._pending_fallbacks.put_nowait((node, detail))

    async def _publish_fallbacks(self, bus: Bus) -> None:
        """Publish the noted fallbacks, so that they are shown and recorded like any other."""
        while True:
            node, detail = await self._pending_fallbacks.get()
            bus.publish(ports.FALLBACKS, Fallback(bus.now(), node, detail))

    def _on_fallback(self, fallback: Fallback) -> None:
        self.log.add_fallback(fallback)
        self._terminal.fallback(self.log.fallbacks[-1])

    def _on_alerts(self, message: Alerts) -> None:
        self._show_alerts(self.log.alerts.add_alerts(message))

    def _show_alerts(self, changes: AlertChanges) -> None:
        self._terminal.alerts(changes, self._since_start(changes.stamp))

    def _on_request(self, status: RequestStatus) -> None:
        self.log.add_request(status)
        self._terminal.lines(self._since_start(status.stamp), status_lines(status))

    def _on_forest(self, forest: Forest) -> None:
        self.log.requests.add_forest(forest)
        self._terminal.lines(self._since_start(forest.stamp), forest_lines(forest))

    def _on_orders(self, message: StandingOrders) -> None:
        for reminder in self.log.orders.add(message):
            self._terminal.lines(self._since_start(reminder.stamp), [reminder_line(reminder)])

    def _on_preferences(self, message: Preferences) -> None:
        known = {preference.says for preference in self.log.preferences}
        self.log.preferences = message.preferences
        for preference in message.preferences:
            if preference.says not in known:
                text = f"{preference.says} ({preference.evidence})"
                self._terminal.line(self._since_start(message.stamp), "learnt", text, "bold cyan")

    def _since_start(self, stamp: float) -> float:
        return 0.0 if self.log.started_at is None else stamp - self.log.started_at

    def _on_report(self, report: SimulationReport) -> None:
        self.log.add_report(report)
        if report.news:
            self._terminal.news(report.news, report.stamp - (self.log.started_at or 0.0))

    def _on_call(self, call: RobotCall) -> None:
        if call.dry_run:
            self.log.dry_run_calls.append(call)
            self._terminal.call(call)
