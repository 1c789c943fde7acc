"""Working out an object's type from what is said about it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from ros_value_planner.world.facts import Fact
from ros_value_planner.world.knowledge import Vocabulary
from ros_value_planner.world.pddl.domain import Domain


def fixture_type(words: Vocabulary, domain: Domain) -> str:
    """Return the type of the objects that items rest on."""
    return domain.predicates[words.on_top][-1]


def required_types(
    facts: Iterable[Fact], terms: Iterable[Fact], domain: Domain
) -> dict[str, set[str]]:
    """Return the types that the facts and the function terms require of each of their arguments."""
    required = defaultdict(set)
    for signatures, uses in ((domain.predicates, facts), (domain.functions, terms)):
        for use in uses:
            for name, type_ in zip(use.arguments, signatures.get(use.name, ()), strict=False):
                required[name].add(type_)
    return required


def fitting_type(required: set[str], preferred: Sequence[str], domain: Domain) -> str:
    """Return a type that meets all the requirements, and a preferred one if that is possible.

    If the requirements contradict each other, return the first preferred type.
    """
    candidates = (*preferred, *sorted(required))
    fitting = (type_ for type_ in candidates if required.issubset(domain.supertypes[type_]))
    return next(fitting, preferred[0])


def fitting_traits(traits: Iterable[str], type_: str, domain: Domain) -> tuple[str, ...]:
    """Return those of the traits that an object of this type can have."""
    signatures = [(ancestor,) for ancestor in domain.supertypes[type_]]
    return tuple(trait for trait in traits if domain.predicates.get(trait) in signatures)
