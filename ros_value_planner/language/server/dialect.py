"""The fields of a chat request that a server accepts, and how to change them after an error."""

import re
from dataclasses import dataclass, replace
from typing import Any

from ros_value_planner.language.interface import Schema

# Each of these gives the value to try when the server has rejected one. None omits the field.
_NEXT_LIMIT_FIELD = {"max_tokens": "max_completion_tokens", "max_completion_tokens": None}
_NEXT_REASONING_EFFORT = {"none": "minimal", "minimal": "low", "low": None}
_NEXT_RESPONSE_FORMAT = {"json_schema": "json_object", "json_object": None}

# The words by which an error message names each field.
_FIELD_NAMES = re.compile(
    r"(?P<limit>max_(?:completion_)?tokens)"
    r"|(?P<temperature>temperature)"
    r"|(?P<template>chat_template|enable_thinking)"
    r"|(?P<effort>reasoning.?effort|(?:reasoning|thinking)\b(?! model))"
    r"|(?P<format>response.?format|schema|json.(?:object|mode)|grammar)",
    re.IGNORECASE,
)
_UNKNOWN_FIELD = re.compile(
    r"unsupported|not support|unknown|unrecognized|not permitted|not allowed", re.IGNORECASE
)
_BAD_SCHEMA = re.compile(r"invalid (json.)?schema|grammar", re.IGNORECASE)


@dataclass(frozen=True)
class Dialect:
    """How to ask one server for a short, repeatable answer in JSON, with no thinking."""

    # Ollama ignores the newer name, max_completion_tokens, so the older one is tried first.
    limit_field: str | None = "max_tokens"
    sets_temperature: bool = True
    # Ollama and hosted services read only this. Older vLLM and llama.cpp read only the next field.
    reasoning_effort: str | None = "none"
    sets_template_arguments: bool = True
    response_format: str | None = "json_schema"

    def request_fields(self, schema: Schema, max_tokens: int) -> dict[str, Any]:
        """Return the fields of a request, other than its model and its messages."""
        fields: dict[str, Any] = {}
        if self.limit_field:
            fields[self.limit_field] = max_tokens
        if self.sets_temperature:
            fields["temperature"] = 0
        if self.reasoning_effort:
            fields["reasoning_effort"] = self.reasoning_effort
        if self.sets_template_arguments:
            fields["chat_template_kwargs"] = {"enable_thinking": False}
        if self.response_format:
            fields["response_format"] = {"type": self.response_format}
        if self.response_format == "json_schema":
            named_schema = {"name": "answer", "strict": True, "schema": schema}
            fields["response_format"]["json_schema"] = named_schema
        return fields

    def after_error(self, error: str) -> "Dialect | None":
        """Return the dialect to try after this error message, or None if there is no other.

        It changes the first field that the message names. Each change is a step towards a request
        with no optional field, so the changes come to an end.
        """
        for match in _FIELD_NAMES.finditer(error):
            if changed := self._without(match.lastgroup, error):
                return changed
        # Some servers reject fields that they do not know, and do not say which.
        plain = replace(self, reasoning_effort=None, sets_template_arguments=False)
        return plain if plain != self else None

    def _without(self, field: str | None, error: str) -> "Dialect | None":
        """Return the dialect with the next choice for this field, or None if there is none."""
        match field:
            # An error about the size of the limit is no reason to send no limit.
            case "limit" if self.limit_field and _UNKNOWN_FIELD.search(error):
                return replace(self, limit_field=_NEXT_LIMIT_FIELD[self.limit_field])
            case "temperature" if self.sets_temperature:
                return replace(self, sets_temperature=False)
            case "template" if self.sets_template_arguments:
                return replace(self, sets_template_arguments=False)
            case "effort" if self.reasoning_effort:
                return replace(self, reasoning_effort=_NEXT_REASONING_EFFORT[self.reasoning_effort])
            case "format" if self.response_format:
                return replace(self, response_format=_NEXT_RESPONSE_FORMAT[self.response_format])
        return None


def is_about_one_schema(error: str) -> bool:
    """Return whether the error rejects this schema only, so that others may still be sent."""
    return bool(_BAD_SCHEMA.search(error))
