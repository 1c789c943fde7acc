"""Having a large language model write the meaning, in the same form as the trained reader's."""

import re
from typing import Any

from ros_value_planner.language.interface import (
    array_schema,
    enum_schema,
    object_schema,
    string_schema,
)
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.reasoner.requests.reading.meaning import Act, Clause, Meaning, Role, Span
from ros_value_planner.world.requests.request_file import MAX_CHARACTERS

_MAX_CLAUSES = 16
_MAX_SPANS = 8
_MAX_SPAN_CHARACTERS = 80
_MAX_TOKENS = 900
_SPAN = object_schema(role=enum_schema(list(Role)), words=string_schema(_MAX_SPAN_CHARACTERS))
_CLAUSE = object_schema(
    words=string_schema(MAX_CHARACTERS // 5),
    act=enum_schema(list(Act)),
    spans=array_schema(_SPAN, 0, _MAX_SPANS),
)
_SCHEMA = object_schema(clauses=array_schema(_CLAUSE, 1, _MAX_CLAUSES))


async def read_with_model(text: str, model: Consultation, prompts: Prompts) -> Meaning | None:
    """Return the meaning of normalised text, or None if the model gives none that fits the text."""
    prompt = prompts.fill("meaning", request=text)
    reply = await model.write("reader", prompt, _SCHEMA, _MAX_TOKENS)
    meaning = _aligned(text, reply["clauses"]) if reply else None
    if reply and meaning is None:
        model.bus.report_fallback("the reader did without the model: it changed or left out words")
    return meaning


def _aligned(text: str, entries: list[Any]) -> Meaning | None:
    """Find the model's clauses in the text. Together they must have all its words, in order."""
    clauses = []
    position = 0
    for entry in entries:
        words = re.findall(r"\w+", entry["words"].lower())
        match = re.compile(r"\W*" + r"\W+".join(words) + r"\b\W*").match(text, position)
        spans = _spans(match[0], entry["spans"]) if match and words else None
        if match is None or spans is None:
            return None
        clauses.append(Clause(Act(entry["act"]), spans))
        position = match.end()
    return tuple(clauses) if position == len(text) else None


def _spans(text: str, entries: list[Any]) -> tuple[Span, ...] | None:
    """Cut the text at the model's spans. Return None if one of them is not in the text."""
    spans = [Span(None, text)]
    for entry in entries:
        words = entry["words"].lower().strip()
        pattern = rf"(?<!\w){re.escape(words)}(?!\w)"
        loose = (
            i for i, span in enumerate(spans) if not span.role and re.search(pattern, span.text)
        )
        index = next(loose, None)
        if index is None or not words:
            return None
        before, after = re.split(pattern, spans[index].text, maxsplit=1)
        marked = Span(Role(entry["role"]), words)
        spans[index : index + 1] = [Span(None, before), marked, Span(None, after)]
    return tuple(span for span in spans if span.text)
