"""The parts that the monitor is made of."""

from dataclasses import dataclass
from pathlib import Path

from ros_value_planner.messages.bus import Bus
from ros_value_planner.messages.recovery import Trial
from ros_value_planner.messages.requests import Deed
from ros_value_planner.monitor.accounts import SetAsideGoals, ValueAccount
from ros_value_planner.monitor.belief import Belief, RunClock
from ros_value_planner.monitor.config import MonitorConfig
from ros_value_planner.monitor.constraints import Constraints
from ros_value_planner.monitor.controls import Controls
from ros_value_planner.monitor.deeds import DeedLog
from ros_value_planner.monitor.goals.loops import LoopDetector
from ros_value_planner.monitor.household.day import HouseholdDay
from ros_value_planner.monitor.peers import Peers
from ros_value_planner.monitor.questions import Questions
from ros_value_planner.monitor.recovery.failure_memory import FailureMemory
from ros_value_planner.monitor.reporting import EventLog, StatusPublisher
from ros_value_planner.monitor.requests.store import RequestStore
from ros_value_planner.monitor.safety.inspection import Inspection
from ros_value_planner.monitor.safety.switches import Switches
from ros_value_planner.monitor.saved_state import SavedState
from ros_value_planner.monitor.state import ExecutiveState, StateSaver
from ros_value_planner.storage.database import Checkpoint


@dataclass(frozen=True, kw_only=True)
class MonitorContext:
    """Holds each part that goals and handlers use. It has no state or behaviour of its own.

    Each part owns one kind of state, and others change that state through its methods.
    """

    bus: Bus
    config: MonitorConfig
    clock: RunClock
    belief: Belief
    day: HouseholdDay
    constraints: Constraints
    account: ValueAccount
    set_aside: SetAsideGoals
    requests: RequestStore
    deeds: DeedLog
    switches: Switches
    inspection: Inspection
    failures: FailureMemory
    loops: LoopDetector
    events: EventLog
    status: StatusPublisher
    controls: Controls
    peers: Peers
    questions: Questions
    saver: StateSaver
    state: ExecutiveState
    # The file in which a part may keep a checkpoint of its own. With None, nothing is kept.
    state_file: Path | None


def build_context(
    *,
    bus: Bus,
    config: MonitorConfig,
    clock: RunClock,
    belief: Belief,
    status: StatusPublisher,
    controls: Controls,
    state: ExecutiveState,
    trials: tuple[Trial, ...],
    earlier: SavedState | None,
    checkpoint: Checkpoint[SavedState | None],
    saved_deeds: Checkpoint[tuple[Deed, ...]],
    state_file: Path | None,
) -> MonitorContext:
    """Build the remaining parts, with the requests, deeds and lit hobs of an `earlier` run."""
    requests = RequestStore()
    switches = Switches(config.safety_rules)
    if earlier:
        saved = earlier.docket
        requests = RequestStore(saved.commissions, saved.forest, saved.count)
        switches.restore(earlier.turned_on, bus.now())
    inspection = Inspection(config.safety_rules, config.sight, config.spots)
    events = EventLog(bus)
    earlier_deeds = saved_deeds.load() if earlier else None
    deeds = DeedLog(bus, clock, belief, saved_deeds, earlier_deeds or ())
    if not config.task:
        events.listen(deeds.note_event)
    account = ValueAccount(bus, config.values, belief)
    set_aside = SetAsideGoals(bus)
    saver = StateSaver(
        checkpoint=checkpoint,
        bus=bus,
        task=config.task,
        clock=clock,
        state=state,
        belief=belief,
        account=account,
        set_aside=set_aside,
        requests=requests,
        switches=switches,
        deeds=deeds,
    )
    controls.listen_for_cancels(saver.save)
    belief.scenes.listen(lambda _: switches.observe(belief.state, bus.now()))
    belief.scenes.listen(lambda _: inspection.observe(belief.state))
    return MonitorContext(
        bus=bus,
        config=config,
        clock=clock,
        belief=belief,
        day=HouseholdDay(bus, config, clock, belief, status),
        constraints=Constraints(bus, config, clock, belief, switches, requests, state),
        account=account,
        set_aside=set_aside,
        requests=requests,
        deeds=deeds,
        switches=switches,
        inspection=inspection,
        failures=FailureMemory(bus, config.error_matrix, trials),
        loops=LoopDetector(config.parameters.loop_laps),
        events=events,
        status=status,
        controls=controls,
        peers=Peers(bus, belief.scenes, config.parameters, status, controls),
        questions=Questions(bus, status, events),
        saver=saver,
        state=state,
        state_file=state_file,
    )
