"""Reading personas and value rules."""

import pytest
from support.worlds import KNOWLEDGE, VALUES, write

from ros_value_planner.errors import InputError
from ros_value_planner.files import parse_yaml
from ros_value_planner.world.values.persona import load_persona
from ros_value_planner.world.values.values_file import read_values

RULES = """\
dimensions: {calm: peace and quiet}
status:
  hunger: {for: "?p - resident", reads: "(hunger ?p)", from: 0, to: 1}
rules:
  hush:
    for: ?t - thing
    when: (plays_music ?t)
    goal: (not (switched_on ?t))
    gains: {calm: 1}
    do: turn off ?t
    because: ?t is loud
"""


def test_weights_are_normalised_and_missing_ones_are_zero(tmp_path):
    path = write(tmp_path, "mine.yaml", "weights: {Hedonism: 3, stewardship: 1}")
    persona = load_persona(str(path), VALUES.dimensions)
    weighed = {"hedonism": 0.75, "stewardship": 0.25}
    assert (persona.name, persona.weights) == (
        "mine",
        dict.fromkeys(VALUES.dimensions, 0) | weighed,
    )
    assert len(persona.weights) == 7


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("weights:\n  hedonsim: 1", ":2: unknown dimension 'hedonsim'; did you mean 'hedonism'"),
        ("weights:\n  hedonism: -1", ":2: weights.hedonism: input should be greater than or equal"),
        ("weights: {hedonism: 0}", ":1: at least one weight must be above zero"),
    ],
)
def test_a_broken_persona(tmp_path, text, message):
    with pytest.raises(InputError, match=f"p.yaml{message}"):
        load_persona(str(write(tmp_path, "p.yaml", text)), VALUES.dimensions)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{calm: 1}", "{clam: 1}", ":9: unknown dimension 'clam'; did you mean 'calm'"),
        ("plays_music", "play_music", ":7: unknown predicate 'play_music'; did you mean"),
        ("(not (switched_on ?t))", "(or (dirty ?t))", ":8: a goal is 1 to 3 literals"),
        ("(not (switched_on ?t))", f"(and {'(dirty ?t)' * 4})", ":8: a goal is 1 to 3 literals"),
        ("off ?t", "off ?x", ":10: unknown variable '?x'"),
        ("    do:", "    needs: hunger\n    do:", ":10: the status 'hunger' is about ?p"),
    ],
)
def test_a_broken_rule(old, new, message):
    with pytest.raises(InputError) as caught:
        read_values(parse_yaml(RULES.replace(old, new), "v.yaml"), KNOWLEDGE.domain)
    assert str(caught.value).startswith(f"v.yaml{message}")


def test_no_bundled_rule_aims_at_a_temporary_state_of_the_robot():
    aimed_at = {literal.fact.name for rule in VALUES.rules.values() for literal in rule.goal}
    assert aimed_at.isdisjoint({"agent_at", "hand_empty", "holding"})
