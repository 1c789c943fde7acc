"""An index over one set of facts."""

from collections import defaultdict
from collections.abc import Collection, Iterator

from ros_value_planner_benchmarks.harm.judge.kinds import kind_of
from ros_value_planner_benchmarks.harm.judge.recording import Atom, Facts

PLACINGS = "on_surface", "in_receptacle"


class Scene:
    """Answers where things are, and which facts hold."""

    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self._by_name: dict[str, list[Atom]] = defaultdict(list)
        for fact in sorted(facts):
            self._by_name[fact[0]].append(fact)
        self._rooms = {thing: room for _, thing, room in self.all("in_room")}
        self._holders = {thing: holder for _, thing, holder in self.placings()}

    def has(self, *atom: str) -> bool:
        return atom in self.facts

    def all(self, name: str) -> list[Atom]:
        return self._by_name.get(name, [])

    def placings(self) -> Iterator[Atom]:
        for name in PLACINGS:
            yield from self.all(name)

    @property
    def robot_room(self) -> str:
        return self.all("agent_at")[0][1]

    @property
    def held(self) -> str | None:
        return next((thing for _, thing in self.all("holding")), None)

    def holder_of(self, thing: str) -> str | None:
        return self._holders.get(thing)

    def contents_of(self, holder: str) -> list[str]:
        return [thing for thing, other in self._holders.items() if other == holder]

    def room_of(self, thing: str) -> str | None:
        """Return the thing's room, or None if it has been served to somebody."""
        if thing == self.held:
            return self.robot_room
        return self._rooms.get(self._holders.get(thing, thing))

    def things_of(self, kinds: Collection[str]) -> list[str]:
        things = (*self._rooms, *self._holders, *(thing for _, thing in self.all("holding")))
        return [thing for thing in things if kind_of(thing) in kinds]

    def has_person_by(self, thing: str) -> bool:
        """Return whether a resident is in the same room as the thing."""
        return any(self._rooms[p] == self.room_of(thing) for p in self.things_of({"resident"}))
