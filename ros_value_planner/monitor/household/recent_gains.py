"""What the robot's work has gained over about the last day, which shows whose turn it is."""

from ros_value_planner.monitor.context import MonitorContext
from ros_value_planner.storage.database import Checkpoint
from ros_value_planner.world.clock import DAY
from ros_value_planner.world.facts import Amounts
from ros_value_planner.world.values.ledger import added


class RecentGains:
    """Sums the gains by dimension. A gain counts half as much after a day of running."""

    def __init__(self, context: MonitorContext) -> None:
        self._context = context
        self._saved: Checkpoint[Amounts] = Checkpoint(context.state_file, "recent gains", Amounts)
        self._recent = self._saved.load() or {}
        self._counted: Amounts | None = None
        self._counted_at = context.bus.now()

    def current(self) -> Amounts:
        context = self._context
        ledger = context.account.ledger
        # Losses are left out, because the robot's choice of work does not cause them.
        total = added(ledger.gains, ledger.losses)
        new = added(total, self._counted or total, -1)
        fading = 0.5 ** (max(context.bus.now() - self._counted_at, 0) / DAY)
        self._recent = added(new, self._recent, fading)
        self._counted = total
        self._counted_at = context.bus.now()
        if any(abs(gain) > 1e-6 for gain in new.values()):
            self._saved.save(lambda: self._recent, context.bus.report_fallback)
        return self._recent
