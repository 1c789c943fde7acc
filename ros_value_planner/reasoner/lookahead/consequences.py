"""What one option would really lead to, in words for a model. It looks one subgoal ahead."""

from ros_value_planner.reasoner.lookahead.outlook import Outlook
from ros_value_planner.reasoner.lookahead.tasks import Task
from ros_value_planner.world.facts import Literal

_CHANGES_TOLD = 3


def consequences(outlook: Outlook, task: Task) -> str:
    """The changes that it is for come first, and then those on the side."""
    option, (changes, opened) = outlook.options[task], outlook.aftermath(task)
    changes.sort(key=lambda literal: (literal not in task.want.goal, not literal.positive))
    parts = [f"takes {option.seconds:.0f} s", *map(_in_words, changes[:_CHANGES_TOLD])]
    parts += [f"it can then {later.subgoal.description}" for later in opened[:1]]
    parts += [
        f"bad for {name.replace('_', ' ')}" for name, gain in option.gains.items() if gain < 0
    ]
    return "; ".join(parts)


def _in_words(literal: Literal) -> str:
    subject, *others = literal.fact.arguments or ("the robot",)
    verb = "is" if literal.positive else "is no longer"
    return " ".join([subject, verb, literal.fact.name.replace("_", " "), *others])
