"""A scripted model that can tell true statements from false ones, for tests of the appraiser."""

from ros_value_planner.language.interface import LabelScores
from ros_value_planner.reasoner.appraisal.appraisal_file import load_appraisal_settings
from ros_value_planner.reasoner.appraisal.kinds import statements_of
from support.loop import ScriptedModel
from support.worlds import KNOWLEDGE

_SETTINGS = load_appraisal_settings(KNOWLEDGE)
_STATEMENTS = statements_of(_SETTINGS.kinds)
_TRUE_EXAMPLES = {
    statement.about(subject)
    for statement in (*_STATEMENTS.values(), _SETTINGS.orders, _SETTINGS.situations)
    for subject in statement.true_of
}
_SURE = 8.0


class KnowingModel(ScriptedModel):
    """Knows the calibration examples, and what it is given.

    `kinds` has, for each kind, the names of its traits, types and group. It agrees with each order
    or situation that contains one of `agrees`.
    """

    name = "knowing"

    def __init__(self, kinds=None, agrees=()):
        super().__init__()
        self.kinds = kinds or {}
        self.agrees = agrees
        self.asked = []
        self._true = _TRUE_EXAMPLES | {
            _STATEMENTS[name].about(kind)
            for kind, names in self.kinds.items()
            for name in (*names, "type item")
            if name in _STATEMENTS
        }

    def label(self, task, texts):
        self.asked += texts
        return LabelScores(tuple(self._row(task.labels, text) for text in texts), tokens=10)

    def _row(self, labels, text):
        if len(labels) == 2:
            is_true = text in self._true or any(phrase in text for phrase in self.agrees)
            return (0.0, -_SURE) if is_true else (-_SURE, 0.0)
        wanted = {*self.kinds.get(text, ()), "stewardship", "high"}
        return tuple(0.0 if label in wanted else -_SURE for label in labels)
