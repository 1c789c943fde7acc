"""Noticing from a server's token count that it has dropped part of a prompt.

The server's tokenizer is not known, and some servers count only the tokens that were not in their
cache. So one count can only raise a suspicion. A second request, the probe, settles it.
"""

import re
import uuid

HOW_TO_RAISE_THE_CONTEXT = (
    "raise the server's context length: OLLAMA_CONTEXT_LENGTH for Ollama, --ctx-size for "
    "llama.cpp, or --max-model-len for vLLM"
)

# Tokenizers split text into about these pieces first, so each piece is at least one token.
_PIECE = re.compile(r"[^\s\w]?_?[^\W\d_]+|\d{1,3}|(?:[^\s\w]|_)+")
_MIN_TOKENS_PER_PIECE = 0.8
# No server keeps fewer tokens than this. A smaller count that never changes is a placeholder.
_SMALLEST_CONTEXT = 256
# Ollama cuts a prompt to its context length, or to a few tokens more than half of it.
_CONTEXT_STEP = 1024
_CONTEXT_SLACK = 4
# The probe is longer than its prompt by at least this many tokens.
_MIN_PROBE_GROWTH = 8


def min_tokens(prompt: str) -> int:
    """Return a number of tokens that the prompt has at least, with any usual tokenizer."""
    return int(_MIN_TOKENS_PER_PIECE * len(_PIECE.findall(prompt)))


def is_too_low(prompt: str, count: int) -> bool:
    """Return whether the prompt is long enough to be cut, and has more tokens than the count."""
    least = min_tokens(prompt)
    return least >= _SMALLEST_CONTEXT and 0 < count < least


def is_like_a_context_length(count: int) -> bool:
    """Return whether the count is close to a length that servers cut prompts to."""
    remainder = count % _CONTEXT_STEP
    distance = min(remainder, _CONTEXT_STEP - remainder)
    return count >= _SMALLEST_CONTEXT and distance <= _CONTEXT_SLACK


def probe_for(prompt: str) -> str:
    """Return a slightly longer prompt that no cache holds.

    The new end is for a server that drops the start: it moves the place of the cut.
    """
    return f"{uuid.uuid4().hex}\n{prompt}\n{uuid.uuid4().hex}"


def is_truncated(prompt: str, count: int, probe_count: int) -> bool:
    """Return whether the longer prompt was counted hardly higher, or is still counted too low."""
    if probe_count < _SMALLEST_CONTEXT:
        return False
    return probe_count < count + _MIN_PROBE_GROWTH or probe_count < min_tokens(prompt)
