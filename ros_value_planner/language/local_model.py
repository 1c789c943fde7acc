"""A causal language model that runs in this process, using transformers."""

import copy
import math
import time
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import llguidance
import llguidance.hf
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from ros_value_planner.language.interface import (
    Completion,
    HiddenStates,
    ModelError,
    Ranking,
    Schema,
)
from ros_value_planner.language.pretrained import load_pretrained

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Matrix

# This limits memory: each option in a batch needs its own copy of the prompt's cache.
_CACHED_TOKENS = 2400
_READ_BATCH = 32
# The layer that gives the inner state, as a share of the model's depth. Late layers encode what
# kind of thing was read, but the last layer encodes only the next word.
_INNER_DEPTH = 7 / 8


class LocalModel:
    """A model from a folder or from the Hugging Face hub. It uses the GPU if there is one."""

    def __init__(self, name: str, timeout: float = math.inf) -> None:
        self.name = name
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._timeout = timeout
        self._tokenizer, self._model = load_pretrained(
            name, transformers.AutoModelForCausalLM, self.device
        )

    @torch.inference_mode()
    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Score each option by its mean log-probability per token."""
        prefix = self._tokens(self._as_chat(question) + opening)
        gap = " " if opening else ""
        endings = [self._tokens(f"{gap}{self._sanitize(option)}.") for option in options]
        # The prompt is read once, and its cache shared by all the options.
        start = self._model(prefix[None], logits_to_keep=1, use_cache=True)
        batch_size = max(1, _CACHED_TOKENS // len(prefix))
        scores = []
        for index in range(0, len(endings), batch_size):
            scores += self._scores(start, endings[index : index + batch_size])
        return Ranking(tuple(scores), len(prefix) + sum(map(len, endings)))

    def _scores(self, start: Any, endings: list[torch.Tensor]) -> list[float]:
        padded = pad_sequence(endings, batch_first=True)
        logits = start.logits.expand(len(endings), -1, -1)
        if padded.shape[1] > 1:
            cache = copy.deepcopy(start.past_key_values)
            cache.batch_repeat_interleave(len(endings))
            logits = torch.cat([logits, self._model(padded[:, :-1], cache=cache).logits], dim=1)
        log_probs = logits.float().log_softmax(-1).gather(2, padded[..., None])[..., 0]
        return [float(row[: len(end)].mean()) for row, end in zip(log_probs, endings, strict=True)]

    @torch.inference_mode()
    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        """Generate JSON greedily: at each step, take the likeliest token that the schema allows."""
        grammar = llguidance.LLMatcher.grammar_from_json_schema(
            schema,
            defaults={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
        )
        matcher = llguidance.LLMatcher(self._vocabulary, grammar, log_level=0)
        unread = self._tokens(self._as_chat(question))
        prompt_tokens = len(unread)
        deadline = time.monotonic() + self._timeout
        cache = None
        written: list[int] = []
        while not matcher.is_stopped() and len(written) < max_tokens:
            if time.monotonic() > deadline:
                raise ModelError(f"the model did not finish within {self._timeout:g} s")
            step = self._model(unread[None], cache=cache, logits_to_keep=1, use_cache=True)
            allowed = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)
            logits = step.logits[0, -1, : len(allowed)].float().cpu()
            tokens = [int(logits.masked_fill(allowed[: len(logits)] == 0, -math.inf).argmax())]
            matcher.consume_tokens(tokens)
            # Tokens that the schema forces are given to the model together, in the next step.
            forced = matcher.compute_ff_tokens()
            matcher.consume_tokens(forced)
            written += tokens + forced
            cache = step.past_key_values
            unread = torch.tensor(tokens + forced, device=self.device)
        if matcher.is_error():
            raise ModelError(
                f"the schema cannot be followed: {matcher.get_error().splitlines()[0]}"
            )
        text = self._tokenizer.decode(written, skip_special_tokens=True)
        return Completion(text, prompt_tokens + len(written), matcher.is_accepting())

    @torch.inference_mode()
    def read(self, texts: Sequence[str]) -> HiddenStates:
        """Return the model's hidden states at the last token of each text."""
        inner = []
        final = []
        count = 0
        for index in range(0, len(texts), _READ_BATCH):
            rows = [self._tokens(self._sanitize(t)) for t in texts[index : index + _READ_BATCH]]
            # Padding comes after the text, so it does not change the text's states.
            padded = pad_sequence(rows, batch_first=True)
            layers = self._model.base_model(padded, output_hidden_states=True).hidden_states
            last = torch.arange(len(rows)), torch.tensor([len(row) - 1 for row in rows])
            inner.append(layers[round(_INNER_DEPTH * (len(layers) - 1))][last])
            final.append(layers[-1][last])
            count += sum(map(len, rows))
        return HiddenStates(_as_matrix(torch.cat(inner)), _as_matrix(torch.cat(final)), count)

    def word_vectors(self, words: Sequence[str]) -> "Matrix":
        """Return the output embedding of each word's first token."""
        first_tokens = [int(self._tokens(f" {self._sanitize(word)}")[0]) for word in words]
        return _as_matrix(self._model.get_output_embeddings().weight[first_tokens])

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        return llguidance.hf.from_tokenizer(self._tokenizer)

    def _sanitize(self, text: str) -> str:
        """Remove special tokens, so that text from a user's file cannot end or start a turn."""
        for token in self._tokenizer.all_special_tokens:
            text = text.replace(token, " ")
        return text

    def _as_chat(self, question: str) -> str:
        if not self._tokenizer.chat_template:
            return f"{self._sanitize(question)}\n"
        turn = [{"role": "user", "content": self._sanitize(question)}]
        chat = self._tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
        return str(chat)

    def _tokens(self, text: str) -> torch.Tensor:
        ids = self._tokenizer(text, add_special_tokens=False).input_ids
        return torch.tensor(ids, device=self.device)


def _as_matrix(rows: torch.Tensor) -> "Matrix":
    return rows.detach().float().cpu().numpy()
