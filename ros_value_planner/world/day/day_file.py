"""Reading day.yaml, which declares the facts about the time of day and about people."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from pydantic import Field

from ros_value_planner.files import Document, Name, VersionedFile
from ros_value_planner.world.clock import TimeOfDay
from ros_value_planner.world.day.residents import Presence, Resident
from ros_value_planner.world.day.times import Moment, WeeklySpan
from ros_value_planner.world.facts import Fact, Literal
from ros_value_planner.world.pddl.domain import Domain
from ros_value_planner.world.pddl.model import ROOT_TYPE
from ros_value_planner.world.state import State

DAY_FILE = "day.yaml"

# A resident has no mealtime now.
BETWEEN_MEALS = "between_meals"
# Someone is asleep in this room, or may be.
SLEPT_IN = "slept_in"
# Someone is using this thing, or is about to.
BEING_USED = "being_used"
# Someone will soon want this thing on that surface.
NEEDED_ON = "needed_on"

_ARITIES = {**dict.fromkeys(map(str, Presence), 1), BETWEEN_MEALS: 1, SLEPT_IN: 1}
_ARITIES |= {BEING_USED: 1, NEEDED_ON: 2}


class DayFile(VersionedFile):
    """The format of day.yaml."""

    periods: dict[Name, WeeklySpan] = Field(default_factory=dict)
    night: tuple[TimeOfDay, ...] = Field((), min_length=2, max_length=2)
    meals: tuple[TimeOfDay, ...] = Field((), max_length=6)
    meal_minutes: float = Field(0, gt=0, le=720)
    person_type: Name = ""
    hunger: Name = ""
    beds: tuple[Name, ...] = ()


@dataclass(frozen=True)
class Day:
    """The bundled day.yaml, with the user's laid over it."""

    file: DayFile = field(default_factory=DayFile)

    def declared_in(self, domain: Domain) -> Domain:
        """Return the domain with each predicate of the day that it does not declare itself."""
        arities = _ARITIES | dict.fromkeys(self.file.periods, 0)
        added = {name: (ROOT_TYPE,) * arity for name, arity in arities.items()}
        added = {name: types for name, types in added.items() if name not in domain.predicates}
        return replace(
            domain,
            predicates={**added, **domain.predicates},
            safety_traits=domain.safety_traits.union(added),
        )

    def periods_at(self, moment: Moment) -> list[Literal]:
        """Return a literal for each period, which says whether the moment is in it."""
        periods = self.file.periods.items()
        return [Literal(Fact(name), span.contains(moment)) for name, span in periods]

    def people(self, state: State) -> list[str]:
        return state.universe.members.get(self.file.person_type, [])

    def is_usual_night(self, moment: Moment) -> bool:
        night = self.file.night
        return bool(night) and WeeklySpan.model_construct(between=night).contains(moment)

    def mealtime_began(self, resident: Resident, moment: Moment) -> Moment | None:
        """Return when the resident's present mealtime began, or None if there is none."""
        meals = self.file.meals if resident.meals is None else resident.meals
        ages = (moment.later(-start).time_of_day for start in meals)
        age = min(ages, default=None)
        return None if age is None or age >= 60 * self.file.meal_minutes else moment.later(-age)

    def bedrooms(self, resident: Resident, state: State, in_room: str) -> list[str]:
        """Return the rooms in which the resident may sleep. `in_room` is the domain's predicate."""
        if resident.sleeps_in:
            return [resident.sleeps_in] if resident.sleeps_in in state.universe.objects else []
        objects = state.universe.objects
        placed = state.join([Fact(in_room, ("?thing", "?room"))], {})
        return sorted(
            {at["?room"] for at in placed if objects[at["?thing"]].kind in self.file.beds}
        )


def read_day(documents: Sequence[Document]) -> Day:
    """Read the bundled file, which comes first, and the user's."""
    merged = DayFile()
    for document in documents:
        file = document.parse(DayFile)
        given = {name: getattr(file, name) for name in file.model_fields_set}
        merged = merged.model_copy(update=given | {"periods": merged.periods | file.periods})
    return Day(merged)
