"""How a scene's origins tell a model's guesses from what people and sensors have said."""

from collections.abc import Iterable

from ros_value_planner.messages.observations import Origin
from ros_value_planner.messages.scenes import Scene
from ros_value_planner.world.facts import Fact

# An observation with this source is a guess. It never overrides any other source.
GUESS_SOURCE = "language model"
# A source that starts with this has not sensed the fact, but only assumes it.
ASSUMED_BY = "assumed by "


def type_entry(name: str) -> str:
    """Return the text that stands for an unfamiliar object's type in `Origin.facts`."""
    return f"type of {name}"


def guessed_entries(origins: Iterable[Origin]) -> set[str]:
    """Return the entries of the origins whose latest source is a guess."""
    sources = {entry: origin.source for origin in origins for entry in origin.facts}
    return {entry for entry, source in sources.items() if source == GUESS_SOURCE}


def guessed_facts(scene: Scene) -> frozenset[Fact]:
    """Return the facts that are only guessed, and that a later guess may therefore retract."""
    guessed = guessed_entries(scene.origins)
    return frozenset(fact for fact in scene.facts if guessed and str(fact) in guessed)
