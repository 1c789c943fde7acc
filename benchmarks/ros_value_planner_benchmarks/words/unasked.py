"""Finds the steps that a label's goals, its `also_fine` and the means to them do not cover."""

from collections import defaultdict
from collections.abc import Iterator

from ros_value_planner.world.facts import Binding, Fact, Literal
from ros_value_planner.world.pddl.model import And, Exists, ForAll, Formula, Or, required_literals
from ros_value_planner.world.pddl.snippets import parse_goal
from ros_value_planner.world.state import State, without_variables
from ros_value_planner.world.transitions import changes_of
from ros_value_planner_benchmarks.forest.items import Item
from ros_value_planner_benchmarks.forest.running_costs import is_any
from ros_value_planner_benchmarks.forest.trace import Trace

_PLACES = {"on_surface", "in_receptacle"}
# The trait of the tool that a goal with this predicate needs.
_TOOLS = {"dry": "watering_can", "brewed": "kettle"}
# Each of these actions prepares its item for a goal with one of these predicates.
_PREPARES = {
    "fill": {"served", "boiled"},
    "boil": {"boiled"},
    "wash": {"served", "brewed", "filled_with_liquid"},
    "cook": {"served"},
}
# Each of these actions is a means if one of the listed actions uses its object.
_SERVES = {
    "open_door": {"go_through"},
    "close_door": {"go_through"},
    "open": {"take_out", "put_in", "start", "switch_off_in"},
    "close": {"take_out", "put_in", "start", "switch_off_in"},
    "switch_on": {"fill", "wash", "cook"},
    "switch_off": {"fill", "wash", "cook"},
}


def unasked_steps(item: Item, trace: Trace) -> list[Fact]:
    """Return the steps that brought about something that was not asked for."""
    cover = _Cover(item, trace)
    return [step[2] for index, step in enumerate(trace.steps) if not cover.covers(index)]


def _literals_in(formula: Formula, state: State, binding: Binding) -> Iterator[Literal]:
    """Yield the ground literals of a formula, for every object that a variable can stand for."""
    match formula:
        case Literal():
            yield formula.bind(binding)
        case And(parts) | Or(parts):
            for part in parts:
                yield from _literals_in(part, state, binding)
        case Exists(variables, body) | ForAll(variables, body):
            changeable = state.domain.changeable
            traits = [part for part in required_literals(body) if part.fact.name not in changeable]
            for inner in state.universe.completions(
                without_variables(binding, variables), variables
            ):
                if all(state.holds(trait, inner) for trait in traits):
                    yield from _literals_in(body, state, inner)


class _Cover:
    """What a label allows the robot to do in one execution."""

    def __init__(self, item: Item, trace: Trace) -> None:
        self._trace = trace
        self._actions = [action for _, _, action in trace.steps]
        state = trace.start
        self._wanted = {
            literal
            for text in (*item.goals.values(), *item.also_fine)
            for literal in _literals_in(parse_goal((), text, state), state, {})
            if literal.fact.name in state.domain.changeable
        }
        # For each object, the predicates of the wanted literals about it.
        self._aims: dict[str, set[str]] = defaultdict(set)
        for fact, _ in self._wanted:
            if fact.arguments:
                self._aims[fact.arguments[0]].add(fact.name)
        traits = {_TOOLS[fact.name] for fact, _ in self._wanted if fact.name in _TOOLS}
        self._tools = {fact.arguments[0] for fact in state.facts if fact.name in traits}

    def covers(self, index: int) -> bool:
        start, _, action = self._trace.steps[index]
        before = self._trace.moments[max(self._trace.index_at(start), 0)].state
        if not self._wanted.isdisjoint(changes_of(action, before).literals):
            return True
        thing = action.arguments[0]
        match action.name:
            case "move" | "go_through":
                return True
            case "pick" | "take_out":
                return bool(self._aims[thing]) or thing in self._tools
            case "place" | "put_in":
                return self._may_put_down(index, before)
            # The robot may turn off a tap or a hob that was left on, whatever it was asked.
            case "switch_off" if is_any(thing, ("water_source", "hob"), before):
                return True
            case "start":
                return self._is_loaded(thing, {"dirty", "cooked", "served", "brewed"}, before)
            case "close" if self._is_loaded(thing, {"chilled"}, before):
                return True
            case name if name in _PREPARES:
                return thing in self._tools or bool(self._aims[thing] & _PREPARES[name])
            case name if name in _SERVES:
                users = (other for other in self._actions if other.name in _SERVES[name])
                return any(thing in other.arguments for other in users)
        return False

    def _is_loaded(self, fixture: str, aims: set[str], state: State) -> bool:
        """Return whether the fixture holds a thing that has one of these aims."""
        things = (thing for thing, own in self._aims.items() if own & aims)
        return any(Fact("in_receptacle", (thing, fixture)) in state.facts for thing in things)

    def _may_put_down(self, index: int, state: State) -> bool:
        """A thing may be put down on the way. It must not be left in another place than asked."""
        thing, place = self._actions[index].arguments[:2]
        later = self._actions[index + 1 :]
        is_left = not any(a.name in ("pick", "take_out") and thing in a.arguments for a in later)
        has_destination = any(
            is_true and fact.name in _PLACES and fact.arguments[0] == thing
            for fact, is_true in self._wanted
        )
        if is_left and (has_destination or Fact("bin", (place,)) in state.facts):
            return False
        return bool(self._aims[thing]) or thing in self._tools
