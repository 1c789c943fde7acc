"""A large model writes the whole request, under a grammar built from the scene.

It can only point at the times and amounts that were read exactly, and any that it leaves is said.
"""

from dataclasses import replace
from typing import Any

from ros_value_planner.language.port import Schema, list_of, one_of, record, sentence
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.agenda.literal_grammar import LiteralGrammar
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.reasoner.requests.words.limits import budget_of
from ros_value_planner.reasoner.requests.words.reader import Reader
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.requests.model import (
    Ambiguity,
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
)

_MOST, _MOST_LITERALS, _CHARACTERS, _TOKENS = 8, 12, 80, 700
_NO_TIME = "none"
_TIMED = ConstraintKind.DEADLINE, ConstraintKind.WINDOW, ConstraintKind.ORDER


async def written(
    request: Request, text: str, reader: Reader, model: Consultation, prompts: Prompts
) -> Request | None:
    """None if the model gave nothing usable."""
    state = reader.nouns.state
    clauses = reader.clauses(text, {})
    moments = (t for clause in clauses for time in clause.times for t in (time.start, time.time))
    times = {clock_text(moment): moment for moment in moments if moment}
    grammar = LiteralGrammar(state, frozenset(reader.terms.words.passing))
    prompt = prompts.fill(
        "request",
        request=request.text,
        now=clock_text(reader.clock),
        predicates=grammar.signatures,
        facts=grammar.facts,
    )
    schema = _schema(grammar.schema, [_NO_TIME, *times], list(state.universe.objects))
    if (reply := await model.write("reader", prompt, schema, _TOKENS)) is None:
        return None
    subtasks = tuple(
        Subtask(f"goal_{number}", conjunction_text(entry["goal"]), entry["description"])
        for number, entry in enumerate(reply["subtasks"], 1)
    )
    constraints = [_constraint(entry, times) for entry in reply["constraints"]]
    used = {time for entry in constraints for time in (entry.start, entry.end)}
    budgets = [budget_of(amount, reader.terms) for c in clauses for amount in c.amounts]
    return replace(
        request,
        subtasks=subtasks,
        constraints=(*constraints, *filter(None, budgets)),
        not_understood=(
            *reply["not_understood"],
            *(said for said, t in times.items() if t not in used),
        ),
        ambiguities=tuple(map(Ambiguity, reply["questions"])),
    )


def _schema(literal: Schema, times: list[str], objects: list[str]) -> Schema:
    kinds = (kind for kind in ConstraintKind if kind and kind is not ConstraintKind.BUDGET)
    constraint = record(
        kind=one_of(list(kinds)),
        subtasks=list_of({"type": "integer", "minimum": 1, "maximum": _MOST}, 0, _MOST),
        things=list_of(one_of(objects), 0, _MOST),
        start=one_of(times),
        end=one_of(times),
    )
    subtask = record(description=sentence(_CHARACTERS), goal=list_of(literal, 1, _MOST_LITERALS))
    return record(
        subtasks=list_of(subtask, 0, _MOST),
        constraints=list_of(constraint, 0, _MOST),
        questions=list_of(sentence(_CHARACTERS), 0, 2),
        not_understood=list_of(sentence(_CHARACTERS), 0, 3),
    )


def _constraint(entry: Any, times: dict[str, float]) -> Constraint:
    kind, is_timed = entry["kind"], entry["kind"] in _TIMED
    start, end = (
        times.get(entry[key], 0.0) * (kind != ConstraintKind.ORDER) for key in ("start", "end")
    )
    return Constraint(
        kind,
        tuple(f"goal_{number}" for number in entry["subtasks"]) * is_timed,
        tuple(entry["things"]) * (not is_timed),
        start=start * (kind != ConstraintKind.DEADLINE),
        end=end,
    )
