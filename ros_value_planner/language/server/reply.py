"""Reading the answer and the token counts from a server's chat completion."""

import json
import re
from typing import Any, NamedTuple

_START_OF_JSON = ("{", "```")


class ChatReply(NamedTuple):
    """What a chat completion says. A count is 0 if the server does not give it."""

    text: str = ""
    refusal: str = ""
    is_whole: bool = True
    shows_thinking: bool = False
    prompt_tokens: int = 0
    total_tokens: int = 0


def parse_reply(body: str) -> ChatReply | None:
    """Parse the body of a reply. Return None if it is not a chat completion."""
    try:
        return _read_completion(json.loads(body))
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        return None


def _read_completion(completion: Any) -> ChatReply:
    choice = completion["choices"][0]
    message = choice["message"]
    usage = completion.get("usage") or {}
    content = message.get("content") or ""
    parts = content if isinstance(content, list) else [{"type": "text", "text": content}]
    thoughts, text = _split_thoughts(_joined(parts, "text"))
    refusal = str(message.get("refusal") or _joined(parts, "refusal"))
    if choice.get("finish_reason") == "content_filter":
        refusal = refusal or "The server's content filter stopped the reply."
    is_whole = choice.get("finish_reason") != "length"
    shows_thinking = (
        bool(thoughts or message.get("reasoning") or message.get("reasoning_content"))
        or any(part.get("type") == "thinking" for part in parts)
        or _counts_thinking(usage)
        # Thoughts that are cut short have no end tag, and the start tag may be in the prompt.
        or not (is_whole or text.startswith(_START_OF_JSON))
    )
    return ChatReply(
        text=_strip_code_fence(text),
        refusal=refusal,
        is_whole=is_whole,
        shows_thinking=shows_thinking,
        prompt_tokens=_count(usage, "prompt_tokens"),
        total_tokens=_count(usage, "total_tokens"),
    )


def _joined(parts: list[Any], kind: str) -> str:
    """Return the text of all parts of this kind."""
    return "".join(part[kind] for part in parts if part.get("type") == kind)


def _split_thoughts(content: str) -> tuple[str, str]:
    """Return the thoughts and the answer. A tag inside the answer's JSON is only text."""
    content = content.strip()
    thoughts, end_tag, answer = content.partition("</think>")
    if not end_tag or content.startswith(_START_OF_JSON):
        return "", content
    return thoughts.removeprefix("<think>").strip(), answer.strip()


def _counts_thinking(usage: Any) -> bool:
    """Return whether the token counts show thinking. Some servers count it only in the total."""
    if _count(usage.get("completion_tokens_details") or {}, "reasoning_tokens"):
        return True
    visible = _count(usage, "prompt_tokens") + _count(usage, "completion_tokens")
    return "completion_tokens" in usage and visible < _count(usage, "total_tokens")


def _count(counts: Any, name: str) -> int:
    """Return a count of tokens, or 0 if it is missing or cannot be true."""
    count = counts.get(name)
    return count if isinstance(count, int) and 0 <= count < 2**24 else 0


def _strip_code_fence(text: str) -> str:
    """Remove a Markdown code fence, which a server that ignores the schema may put around JSON."""
    fenced = re.fullmatch(r"```(?:json)?(.*)```", text, re.DOTALL)
    return fenced[1] if fenced else text
