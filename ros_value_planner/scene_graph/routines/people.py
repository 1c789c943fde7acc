"""Who is at home and awake, and where, according to the belief."""

from dataclasses import dataclass

from ros_value_planner.world.day.day_file import Day
from ros_value_planner.world.day.residents import Presence
from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.state import State


@dataclass(frozen=True)
class People:
    """Answers questions about the residents in a belief."""

    day: Day
    words: Vocabulary

    def awake(self, belief: State) -> list[str]:
        """Return the residents who are at home and awake."""
        absences = Presence.AWAY, Presence.ASLEEP
        return [
            person
            for person in self.day.people(belief)
            if not any(Fact(state, (person,)) in belief.facts for state in absences)
        ]

    def awake_near(self, furniture: str, belief: State) -> frozenset[str]:
        """Return the residents who are awake in the room of this furniture."""
        in_room = self.words.in_room
        rooms = belief.universe.members.get(self.words.room_type, ())
        return frozenset(
            person
            for room in rooms
            if Fact(in_room, (furniture, room)) in belief.facts
            for person in self.awake(belief)
            if Fact(in_room, (person, room)) in belief.facts
        )
