"""Writing a household's wishes as the contents of our own files."""

import re
from collections.abc import Mapping, Sequence
from string import Template
from typing import Any

from ros_value_planner.files import FORMAT_VERSION
from ros_value_planner.reasoner.wishes.reader import Named, Wish
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.values.persona import Persona

PERSONA_FILE = "persona.yaml"
HOUSE_RULES_FILE = "house_rules.yaml"
EXAMPLES_FILE = "examples.yaml"
# The keys of an entry that people read. All others are PDDL or numbers.
_TEXT_KEYS = "says", "do", "because"


def in_plain_words(wish: Wish) -> list[str]:
    """Return what the robot will do for this wish, and what its words are taken to mean."""
    hours = f" from {wish.hours[0]} to {wish.hours[1]}" if wish.hours else ""
    words: dict[str, str] = {slot: named.words for slot, named in wish.slots.items()}
    meanings = (
        f"'{named.words}' means: {', '.join(map(normalize_label, named.kinds))}."
        for named in wish.slots.values()
    )
    return [Template(wish.form.says).substitute(words, hours=hours), *meanings]


def files_for(wishes: Sequence[Wish], persona: Persona, item_type: str) -> dict[str, Any]:
    """Return the contents of each file by its name. A file that would be empty is left out."""
    traits: dict[Named, str] = {}
    rules = {}
    house_rules = {}
    questions = {}
    examples: dict[str, str] = {}
    for number, wish in enumerate(wishes, 1):
        form = wish.form
        if form.gives_examples:
            examples |= dict.fromkeys(wish.slots["thing"].kinds, wish.slots["place"].kinds[0])
            continue
        for slot, named in wish.slots.items():
            trait = traits.setdefault(named, _trait_name(named, len(traits) + 1))
            if form.slots[slot] == item_type:
                questions[trait] = _question(named, trait, item_type)
        for name, template in form.rules.items():
            rules[f"wish_{number}_{name}"] = _filled(template, wish, traits)
        hours = {"between": list(wish.hours)} if wish.hours else {}
        for name, template in form.house_rules.items():
            house_rules[f"wish_{number}_{name}"] = _filled(template, wish, traits) | hours
    weights = {name: round(weight, 3) for name, weight in persona.weights.items()}
    contents: dict[str, dict[str, Any]] = {
        PERSONA_FILE: {
            "description": persona.description,
            "weights": weights,
            "min_rate": persona.min_rate,
        }
    }
    if traits:
        entries = {trait: {"kinds": list(named.kinds)} for named, trait in traits.items()}
        contents["traits.yaml"] = {"traits": entries}
    if rules or questions:
        contents["values.yaml"] = {"extends_bundled": True, "rules": rules, "questions": questions}
    if house_rules:
        contents[HOUSE_RULES_FILE] = {"house_rules": house_rules}
    if examples:
        contents[EXAMPLES_FILE] = examples
    return {name: {"version": FORMAT_VERSION, **content} for name, content in contents.items()}


def _trait_name(named: Named, number: int) -> str:
    return "_".join(["is", *re.findall(r"[a-z]+", named.words), str(number)])


def _question(named: Named, trait: str, item_type: str) -> dict[str, Any]:
    """Return the question that extends a wish to things which arrive later."""
    return {
        "for": f"?i - {item_type}",
        "only_unfamiliar": True,
        "ask": f'Does ?i count as "{named.words}"?',
        "then": f"({trait} ?i)",
        "says": f"?i counts as {named.words}",
    }


def _filled(template: Mapping[str, Any], wish: Wish, traits: Mapping[Named, str]) -> dict[str, Any]:
    """Fill a template. The person's words go only into texts, and never into PDDL."""
    words: dict[str, str] = {slot: named.words for slot, named in wish.slots.items()}
    names: dict[str, str] = {slot: traits[named] for slot, named in wish.slots.items()}
    return {
        key: Template(value).substitute(words if key in _TEXT_KEYS else names)
        if isinstance(value, str)
        else value
        for key, value in template.items()
    }
