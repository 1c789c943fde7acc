"""Putting learnt preferences into plain words."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from ros_value_planner.monitor.household.evidence import Evidence, Reaction
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.day.times import Moment
from ros_value_planner.world.facts import SceneObject
from ros_value_planner.world.pddl.model import required_literals
from ros_value_planner.world.pddl.snippets import fill_in
from ros_value_planner.world.values.preferences import Days, WorkScope
from ros_value_planner.world.values.rules import Rule, Values

_WHAT_WAS_DONE = {
    Reaction.NEVER: 'said "never"',
    Reaction.NOT_NOW: 'said "not now"',
    Reaction.VETOED: "said no",
    Reaction.UNDONE: "undid it",
    Reaction.MOVED: "moved it there",
    Reaction.MORE: "asked for more",
}
_TIMES = {1: "", 2: " twice"}
_DAYS = {Days.ALL: "", Days.WEEKDAYS: " on weekdays", Days.WEEKENDS: " at weekends"}


@dataclass(frozen=True)
class Wording:
    """Describes sorts of work in the words of the value rules."""

    values: Values
    person_type: str
    objects: Mapping[str, SceneObject]

    def work(self, scope: WorkScope) -> str:
        """Describe a sort of work, as in "bring sam any cake as a treat on weekdays"."""
        return self._deed(scope) + _circumstances(scope)

    def thing(self, name: str) -> str:
        """Name an object, or a kind. A kind of which the home has only one is named as that."""
        things = [each.name for each in self.objects.values() if name in (each.name, each.kind)]
        return things[0] if len(things) == 1 else f"any {name.replace('_', ' ')}"

    def _deed(self, scope: WorkScope) -> str:
        rule = self.values.rules.get(scope.rule) or self.values.outcomes.get(scope.rule)
        thing = self.thing(scope.thing) if scope.thing else "anything"
        if rule:
            return self._by_rule(rule, scope, thing)
        if scope.recipient:
            return f"bring {scope.recipient} {thing}"
        return f"do anything with {thing}" if scope.thing else "do any work of my own"

    def _by_rule(self, rule: Rule, scope: WorkScope, thing: str) -> str:
        people = [name for name, type_ in rule.variables.items() if type_ == self.person_type]
        terms = [term for literal in rule.goal for term in literal.fact.arguments]
        subject = next((term for term in terms if term not in people), "")
        words = dict.fromkeys(rule.variables, "something")
        words |= dict.fromkeys(people, scope.recipient or "anyone")
        words[subject] = thing
        text = rule.do
        # "Open anything" would say more than a rule about curtains does.
        trait = _trait_of(subject, rule)
        if not scope.thing and any(each.kind == trait for each in self.objects.values()):
            words[subject] = f"any {trait.replace('_', ' ')}"
        # A phrase such as "in ?f" is left out if the preference is not about what fills it.
        for variable in rule.variables:
            if variable not in people and (variable != subject or not scope.thing):
                phrase = rf" (?:and \w+ it )?(?:in|into|on|off|from) {re.escape(variable)}\b"
                shorter = re.sub(phrase, "", text)
                # "Throw anything" would not be understood, so it keeps its "in the bin".
                trait = _trait_of(variable, rule)
                if trait and re.fullmatch(rf"\w+ \S+ in(?:to)? {re.escape(variable)}", text):
                    words[variable] = f"the {trait.replace('_', ' ')}"
                elif " " in shorter:
                    text = shorter
        return fill_in(text, words)


def _trait_of(variable: str, rule: Rule) -> str:
    """Return the first thing that the rule's condition says about this variable alone."""
    facts = (fact for fact, holds in required_literals(rule.condition) if holds)
    return next((fact.name for fact in facts if fact.arguments == (variable,)), "")


def _circumstances(scope: WorkScope) -> str:
    text = f" in {scope.room}" if scope.room else ""
    if scope.beside:
        text += f" while {scope.beside} is in the room"
    if scope.while_busy:
        text += f" while {scope.while_busy} is busy"
    if scope.start != scope.end:
        text += f" between {clock_text(scope.start)} and {clock_text(scope.end)}"
    return text + _DAYS[scope.days]


def date_text(time: float) -> str:
    date = Moment.at(time).date
    return f"{date.day} {date:%B}"


def evidence_text(reactions: Iterable[Evidence]) -> str:
    """Say who did what, as in 'sam said "not now" twice, last on 3 March'."""
    ordered = sorted(reactions, key=lambda each: each.time)
    counts = Counter((each.speaker or "someone", each.reaction) for each in ordered)
    parts = (
        f"{who} {_WHAT_WAS_DONE[reaction]}{_TIMES.get(count, f' {count} times')}"
        for (who, reaction), count in counts.items()
    )
    when = "last on" if len(ordered) > 1 else "on"
    return f"{' and '.join(parts)}, {when} {date_text(ordered[-1].time)}"
