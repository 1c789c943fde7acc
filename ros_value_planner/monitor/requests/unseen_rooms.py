"""What a robot that sees only its own room must look at, before it can say that a goal holds."""

from ros_value_planner.monitor.run_state import RunState
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.homes.unseen import Sight
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.pddl.model import Formula, leaves


class Scout:
    def __init__(self, run: RunState, words: Vocabulary) -> None:
        self._run, self._words = run, words
        self._unseen: dict[str, Fact] = {}
        if run.config.sight is Sight.ROOM:
            rooms = run.belief().universe.members[words.room_type]
            self._unseen = {room: Fact(words.robot_in, (room,)) for room in rooms}
            self._note_room()
            run.scenes.listen(lambda _: self._note_room())

    def look_for(self, goal: Formula) -> str | None:
        """In PDDL, a state in which it has seen more of what `goal` is about; None if all."""
        run = self._run
        if run.config.sight is not Sight.ROOM:
            return None
        belief, spots = run.belief(), run.config.spots
        parts = (part for part in leaves(goal) if isinstance(part, Literal))
        named = {name for part in parts for name in part.fact.arguments}
        for thing in spots.missing(belief):
            if thing in named:
                return f"(or {' '.join(str(spot.holding(thing)) for spot in spots.of(belief))})"
        is_general = not named <= belief.universe.objects.keys()
        for room, presence in self._unseen.items():
            there = (Fact(self._words.in_room, (name, room)) in belief.facts for name in named)
            if is_general or any(there):
                return str(presence)
        return None

    def _note_room(self) -> None:
        if self._unseen:
            facts = self._run.belief().facts
            self._unseen = {room: at for room, at in self._unseen.items() if at not in facts}
