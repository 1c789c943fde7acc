"""Merges an edited home into the belief: a three-way merge of old home, new home and belief.

Where the file is unchanged, the belief is kept. Where the file has changed, the file wins, except
for the robot's own state and for states that a sensor has observed.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from ros_value_planner.messages.guesses import guessed_entries, type_entry
from ros_value_planner.messages.observations import Origin
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.scene_graph.new_objects import (
    nearest_kind,
    traits_by_object,
    traits_of,
    with_kind,
)
from ros_value_planner.world.facts import Fact, SceneObject
from ros_value_planner.world.homes.builder import Home
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.search_places import SearchPlaces

_NAMES_SHOWN = 8

# A slot is a group of facts of which only one can hold: where a thing is, where it belongs, or
# where the robot is. It is identified by one of these three words and the thing's name.
_PLACE = "place"
_BELONGING = "belonging"
_ROBOT = "robot"
_Slot = tuple[str, str]


@dataclass(frozen=True)
class OldHome:
    """The home as it was when the belief was saved."""

    scene: Scene
    traits_by_kind: Mapping[str, tuple[str, ...]] = field(default_factory=dict)


@dataclass(frozen=True)
class Merged:
    """The belief after a merge."""

    scene: Scene
    # What has changed in the belief, in words. Safety traits are left out.
    summary: str


def observed_in(belief: Scene) -> set[str]:
    """Return, as text, the facts and quantities that came from an observation, and are no guess."""
    reported = {text for origin in belief.origins for text in origin.facts}
    return reported - guessed_entries(belief.origins)


def state_predicates(home: Home, words: Vocabulary) -> frozenset[str]:
    """Return the predicates that change from day to day, unlike the layout and the traits."""
    return home.state.domain.changeable.union(words.states)


def renamed_rooms(old: Scene, new: Scene, words: Vocabulary) -> dict[str, str]:
    """Return the new name of each room that is gone, if a new room has most of its things."""
    old_names, new_names = ({thing.name for thing in scene.objects} for scene in (old, new))
    new_room_of = {f.arguments[0]: f.arguments[1] for f in new.facts if f.name == words.in_room}
    successors = defaultdict[str, Counter[str]](Counter)
    for fact in old.facts:
        if fact.name == words.in_room and fact.arguments[1] not in new_names:
            thing, room = fact.arguments
            successors[room][new_room_of.get(thing, room)] += 1
    return {
        room: name
        for room, counts in successors.items()
        for name, count in counts.items()
        if name not in old_names and 2 * count > counts.total()
    }


def merge(
    old: OldHome, home: Home, belief: Scene, words: Vocabulary, spots: SearchPlaces
) -> Merged:
    """Return `belief` with the edits that lead from `old` to `home`, as its next revision."""
    return _Merge(old, home, belief, words, spots).merged()


class _Merge:
    """The inputs and the intermediate results of one merge."""

    def __init__(
        self, old: OldHome, home: Home, belief: Scene, words: Vocabulary, spots: SearchPlaces
    ) -> None:
        self._old = old
        self._home = home
        self._belief = belief
        self._words = words
        self._domain = home.state.domain
        self._observed = observed_in(belief)
        self._renamed = renamed_rooms(old.scene, Scene.of(home.state), words)
        places = (words.on_top, words.inside, words.in_room, *spots.also_placed_by)
        self._slot_names = dict.fromkeys(places, _PLACE)
        self._slot_names |= dict.fromkeys((words.belongs_on, words.belongs_in), _BELONGING)
        self._slot_names[words.robot_in] = _ROBOT
        self._guessed = guessed_entries(belief.origins)
        self._restored = self._objects_to_restore()
        self._objects = self._merged_objects()
        self._types = {name: thing.type for name, thing in self._objects.items()}

    def merged(self) -> Merged:
        belief = self._belief
        home = self._home
        facts = self._merged_facts()
        before = set(belief.facts)
        unknown = {fact for fact in belief.unknown if self._is_valid(fact)} - facts
        assumed = {*belief.assumed, *(a for a in home.assumed if a.fact in facts - before)}
        scene = replace(
            belief,
            objects=tuple(thing for _, thing in sorted(self._objects.items())),
            facts=tuple(sorted(facts)),
            unknown=tuple(sorted(unknown)),
            quantities=self._merged_quantities(),
            origins=self._merged_origins(),
            assumed=tuple(
                sorted(
                    a for a in assumed if self._is_valid(a.fact) and (a.fact in facts) == a.positive
                )
            ),
        )
        if _content(scene) == _content(belief):
            return Merged(replace(belief, origins=scene.origins), self._summary(belief))
        return Merged(replace(scene, revision=belief.revision + 1), self._summary(scene))

    def _merged_objects(self) -> dict[str, SceneObject]:
        old = {thing.name: thing for thing in self._old.scene.objects}
        new = self._home.state.universe.objects
        objects = {
            thing.name: with_kind(thing, self._home.new_object_defaults)
            if not thing.kind
            else thing
            for thing in self._belief.objects
            if thing.type in self._domain.supertypes
            and (thing.name in new or thing.name not in old)
        }
        edited = {n: thing for n, thing in new.items() if n not in objects or old.get(n) != thing}
        return objects | edited | {name: new[name] for name in self._restored}

    def _objects_to_restore(self) -> set[str]:
        """Return the objects whose type has changed while running, if an edit contradicts it."""
        old = self._old.scene
        new = self._home.state
        types = dict(new.universe.types)
        changed = {
            t.name: t.type for t in self._belief.objects if types.get(t.name, t.type) != t.type
        }
        kinds = self._home.new_object_defaults.kinds
        edited = set(new.universe.objects.values()).difference(old.objects)
        added = [(fact, "predicate") for fact in new.facts.difference(old.facts)]
        added += [(term, "function") for term in new.quantities.keys() - old.quantities.keys()]

        def is_contradicted(name: str, type_: str) -> bool:
            thing = new.universe.objects[name]
            if thing in edited or thing.kind in kinds or type_ not in self._domain.supertypes:
                return True
            return any(
                self._domain.find_error(fact, types | {name: type_}, what)
                for fact, what in added
                if name in fact.arguments
            )

        unfamiliar = {f.arguments[0] for f in old.facts if f.name == self._words.unfamiliar}
        return {n for n, type_ in changed.items() if n in unfamiliar and is_contradicted(n, type_)}

    def _merged_origins(self) -> tuple[Origin, ...]:
        """Return the origins, without those of the guesses and types that the file now states."""
        state = self._home.state
        replaced = self._guessed.intersection(map(str, (*state.facts, *state.quantities)))
        replaced.update(map(type_entry, self._restored))
        return tuple(
            replace(origin, facts=tuple(text for text in origin.facts if text not in replaced))
            for origin in self._belief.origins
        )

    def _merged_facts(self) -> set[Fact]:
        old = set(self._old.scene.facts)
        new = self._home.state.facts
        believed = set(self._belief.facts)
        places = (fact.bind(self._renamed) for fact in believed if fact.name in self._slot_names)
        facts = set(filter(self._is_valid, believed.union(places)))
        facts -= self._replaced_guesses() - new
        states = state_predicates(self._home, self._words)
        for fact in old - new:
            is_seen_state = fact.name in states and str(fact) in self._observed
            if fact.name not in self._slot_names and not is_seen_state:
                facts.discard(fact)
        facts.update(fact for fact in new - old if fact.name not in self._slot_names)
        self._merge_slots(facts)
        if self._restored:
            facts -= {f for f in facts if self._is_place_of_restored(f)}
            facts |= {fact for fact in new if self._restored.intersection(fact.arguments[:1])}
        if any(self._is_held_by_robot(fact) for fact in believed - facts):
            facts.update(Fact(name) for name in self._words.robot_starts)
        if self._old.traits_by_kind != self._home.new_object_defaults.traits_by_kind:
            self._update_traits_of_added_objects(facts)
        defaults = self._home.new_object_defaults
        marks = defaults.unfamiliar_marks(self._objects.values(), self._domain)
        return {fact for fact in facts if fact.name != self._words.unfamiliar} | marks

    def _replaced_guesses(self) -> set[Fact]:
        """Return the guesses about the objects whose kind is now defined."""
        kinds = self._home.new_object_defaults.kinds
        familiar = {name for name, thing in self._objects.items() if thing.kind in kinds}
        guessed = (fact for fact in self._belief.facts if str(fact) in self._guessed)
        return {fact for fact in guessed if familiar.issuperset(fact.arguments)}

    def _is_place_of_restored(self, fact: Fact) -> bool:
        is_place = fact.name in (self._words.on_top, self._words.inside, self._words.in_room)
        return is_place and fact.arguments[0] in self._restored

    def _merge_slots(self, facts: set[Fact]) -> None:
        """Decide for each slot whether the file or the belief wins, and update `facts`."""
        old = self._by_slot(self._old.scene.facts)
        new = self._by_slot(self._home.state.facts)
        believed = self._by_slot(self._belief.facts)
        surviving = self._by_slot(facts)
        for slot in {*old, *new}:
            is_seen = any(str(fact) in self._observed for fact in surviving[slot])
            if not surviving[slot]:
                # The believed place was removed from the home, or the thing is missing or new.
                use_file = bool(believed[slot]) or old[slot] != new[slot]
            elif old[slot] == new[slot] or any(map(self._is_held_by_robot, surviving[slot])):
                use_file = False
            else:
                was_moved = bool(old[slot] and new[slot]) and slot[0] != _ROBOT
                use_file = was_moved or not is_seen
            if use_file:
                facts -= surviving[slot]
                facts |= new[slot]

    def _update_traits_of_added_objects(self, facts: set[Fact]) -> None:
        """Apply the edits of kinds to the objects that were added while running."""
        former = self._old.traits_by_kind
        traits = traits_by_object(facts)
        for name in self._objects.keys() - self._home.state.universe.objects.keys():
            thing = self._objects[name]
            before = set(former.get(nearest_kind(thing, former), ()))
            own = traits.get(name, set()) - before
            after = traits_of(thing, own, self._home.new_object_defaults, self._domain)
            facts -= {Fact(trait, (name,)) for trait in before} - after
            facts |= {fact for fact in after if fact.name not in before}

    def _merged_quantities(self) -> dict[Fact, float]:
        old = self._old.scene.quantities
        new = self._home.state.quantities
        levels = {t: v for t, v in self._belief.quantities.items() if self._is_valid(t, "function")}
        for term in old.keys() - new.keys():
            if str(term) not in self._observed:
                levels.pop(term, None)
        for term, level in new.items():
            was_edited = term in old and term.name != self._words.battery
            if old.get(term) != level and (was_edited or str(term) not in self._observed):
                levels[term] = level
        return levels

    def _is_valid(self, fact: Fact, what: str = "predicate") -> bool:
        """Return whether the domain still allows the fact, and its objects still exist."""
        is_derived = what == "predicate" and fact.name in self._domain.derived
        if is_derived or not all(name in self._types for name in fact.arguments):
            return False
        return self._domain.find_error(fact, self._types, what) is None

    def _is_held_by_robot(self, fact: Fact) -> bool:
        is_the_robots = fact.name in self._words.passing and fact.name != self._words.robot_in
        return is_the_robots and bool(fact.arguments)

    def _by_slot(self, facts: Iterable[Fact]) -> dict[_Slot, set[Fact]]:
        """Group the facts that have a slot, with each room under its new name."""
        slots = defaultdict(set)
        for fact in facts:
            if (name := self._slot_names.get(fact.name)) and fact.arguments:
                thing = "" if name == _ROBOT else fact.arguments[0]
                slots[name, thing].add(fact.bind(self._renamed))
        return slots

    def _summary(self, scene: Scene) -> str:
        """Describe how `scene` differs from the belief before the merge."""
        belief = self._belief
        before = {thing.name: thing for thing in belief.objects}
        added = self._objects.keys() - before
        removed = before.keys() - self._objects.keys()
        kept = before.keys() - removed
        old_slots = self._by_slot(belief.facts)
        new_slots = self._by_slot(scene.facts)
        moved = {name for name in kept if old_slots[_PLACE, name] != new_slots[_PLACE, name]}

        def unexplained(facts: Iterable[Fact]) -> list[str]:
            return [
                str(fact)
                for fact in facts
                if kept.issuperset(fact.arguments)
                and self._slot_names.get(fact.name) != _PLACE
                and fact.name not in self._domain.safety_traits
            ]

        levels = (t for t, level in scene.quantities.items() if belief.quantities.get(t) != level)
        dropped = set(self._old.scene.facts).intersection(scene.facts) - self._home.state.facts
        parts = {
            "added": added.difference(self._renamed.values()),
            "removed": removed.difference(self._renamed),
            "renamed": [f"{old} to {new}" for old, new in self._renamed.items()],
            "moved": moved,
            "of a new kind": [name for name in kept if before[name] != self._objects[name]],
            "now true": unexplained(set(scene.facts).difference(belief.facts)),
            "no longer true": unexplained(set(belief.facts).difference(scene.facts)),
            "new values for": unexplained(levels),
            "kept as observed": unexplained(dropped),
        }
        return "; ".join(
            f"{label} {_format_names(names)}" for label, names in parts.items() if names
        )


def _content(scene: Scene) -> object:
    """Return the parts of a scene that decide whether it needs a new revision."""
    return set(scene.objects), set(scene.facts), set(scene.unknown), scene.quantities


def _format_names(names: Collection[str]) -> str:
    shown = ", ".join(sorted(names)[:_NAMES_SHOWN])
    hidden = len(names) - _NAMES_SHOWN
    return f"{shown} and {hidden} more" if hidden > 0 else shown
