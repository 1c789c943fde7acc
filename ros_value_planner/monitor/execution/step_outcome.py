"""Finding out where a step that did not end well has left things."""

from collections.abc import Iterator, Sequence

from ros_value_planner.messages import ports
from ros_value_planner.messages.bus import PeerError, ask_patiently
from ros_value_planner.messages.observations import BeliefUpdate, Observation
from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.monitor.state import Sent
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.model import And
from ros_value_planner.world.state import State

_PLACE = "?place"


def was_carried_out(sent: Sent, belief: State) -> bool:
    has_moved = all(belief.value(term) != level for term, level in sent.levels)
    return bool(sent.changes or sent.levels) and has_moved and belief.holds(And(sent.changes))


async def restore_whereabouts(run: RunState, sent: Sent) -> None:
    """A move that stops halfway may leave the mover in two places, or in none.

    Of two, the newly observed one is kept. With none, it is taken to be where it set out from.
    """
    belief, corrections = run.belief(), []
    for origin, anywhere in sent.departures:
        places = list(belief.join([anywhere], {}))
        if origin in belief.facts and len(places) > 1:
            corrections.append(Literal(origin, False))
        elif not places and origin not in belief.unknown:
            corrections.append(Literal(origin))
    if not corrections:
        return
    run.bus.report_fallback(f"after {sent.step.action}, assumed {' '.join(map(str, corrections))}")
    await correct_belief(run, corrections)


async def correct_belief(run: RunState, corrections: Sequence[Literal]) -> None:
    stamp = run.scenes.message.stamp
    update = BeliefUpdate(Observation(stamp, literals=tuple(corrections), source=ports.MONITOR))
    seconds = run.parameters.effect_timeout
    try:
        receipt = await ask_patiently(run.bus, ports.UPDATE_BELIEF, update, seconds)
        await run.scenes.arrives(lambda scene: scene.revision >= receipt.revision, seconds)
    except PeerError as error:
        run.bus.report_fallback(f"the belief could not be corrected: {error}")


def departures(changes: Sequence[Literal], before: State) -> Iterator[tuple[Fact, Fact]]:
    """Each fact that gives way to one that differs in a single argument, and was the only such.

    It comes with a pattern, in which that argument is a variable.
    """
    for origin in (fact for fact, holds in changes if not holds):
        for target in (fact for fact, holds in changes if holds and fact.name == origin.name):
            pairs = zip(origin.arguments, target.arguments, strict=True)
            pattern = Fact(origin.name, tuple(a if a == b else _PLACE for a, b in pairs))
            if pattern.arguments.count(_PLACE) == 1 and len([*before.join([pattern], {})]) == 1:
                yield origin, pattern
