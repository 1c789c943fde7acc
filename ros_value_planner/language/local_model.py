"""A causal language model that runs in this process, using transformers."""

import math
import time
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

import llguidance
import llguidance.hf
import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from ros_value_planner.language.conversion import convert_if_needed, use_converted, wants_int8
from ros_value_planner.language.converted_files import converted_folder
from ros_value_planner.language.hub import model_error, model_folder
from ros_value_planner.language.int8 import usable_input_range
from ros_value_planner.language.interface import (
    Completion,
    HiddenStates,
    LabelScores,
    LabelTask,
    ModelError,
    Precision,
    Ranking,
    Schema,
)
from ros_value_planner.language.pretrained import load_pretrained
from ros_value_planner.language.scoring import Ending, Tokens, scorer_for

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Matrix

_READ_BATCH = 16
# The layer that gives the inner state, as a share of the model's depth. Late layers encode what
# kind of thing was read, but the last layer encodes only the next word.
_INNER_DEPTH = 7 / 8
# Some chat templates print today's date. A fixed one keeps the answers the same from day to day.
_FIXED_DATE = "{%- macro strftime_now(pattern) %}01 July 2025{% endmacro -%}"


class LocalModel:
    """A model from a folder or from the Hugging Face hub. It uses the GPU if there is one."""

    def __init__(
        self, name: str, timeout: float = math.inf, precision: Precision = Precision.AUTO
    ) -> None:
        self.name = name
        self._timeout = timeout
        convert_if_needed(name, precision)
        self._tokenizer, self._model = load_pretrained(
            name, transformers.AutoModelForCausalLM, "auto"
        )
        self._output_embeddings = self._model.get_output_embeddings().weight.data
        try:
            self.runtime = self._set_precision(precision)
        except (OSError, RuntimeError, ValueError) as error:
            raise model_error(name, error) from None
        self.device = self._model.device
        self._scorer = scorer_for(self._model)

    def _set_precision(self, precision: Precision) -> str:
        """Put the weights in the form in which they will run, and return its description."""
        model = self._model
        source = model_folder(self.name)
        is_int8 = wants_int8(source, precision)
        if is_int8 and (input_range := usable_input_range()):
            use_converted(model, converted_folder(source), input_range)
            return "int8 on the CPU"
        if torch.cuda.is_available() and not is_int8:
            model.to("cuda", torch.float32 if precision is Precision.FLOAT32 else None)
            return f"{str(model.dtype).removeprefix('torch.')} on the GPU"
        if is_int8:
            # float32 would need four times the memory that the user expects.
            model.to(torch.bfloat16)
            return "bfloat16 on the CPU, because this PyTorch has no working 8-bit kernel"
        # Most CPUs emulate 16-bit floats, which is several times slower than using 32 bits.
        model.float()
        return "float32 on the CPU"

    def warm_up(self, seconds: float) -> str:
        return self.runtime

    @torch.inference_mode()
    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Score each option by its mean log-probability per token."""
        prompt = self._tokens(self._as_chat(question) + opening)
        gap = " " if opening else ""
        endings = [Ending((), self._tokens(f"{gap}{self._sanitize(text)}.")) for text in options]
        rows = self._scorer.log_probabilities(prompt, endings)
        scores = tuple(sum(row) / len(row) for row in rows)
        return Ranking(scores, len(prompt) + sum(map(len, rows)))

    @torch.inference_mode()
    def label(self, task: LabelTask, texts: Sequence[str]) -> LabelScores:
        """Score each label as the end of the line "text: label", after the examples' lines."""
        examples = "".join(
            f"{self._line(text)} {self._sanitize(label)}\n" for text, label in task.examples
        )
        prompt = self._tokens(self._as_chat(task.instructions) + examples)
        labels = _distinct_starts([self._tokens(f" {self._sanitize(x)}\n") for x in task.labels])
        lines = [self._tokens(self._line(text)) for text in texts]
        endings = [Ending(line, label) for line in lines for label in labels]
        totals = [sum(row) for row in self._scorer.log_probabilities(prompt, endings)]
        rows = torch.tensor(totals).reshape(len(texts), len(labels)).log_softmax(-1)
        return LabelScores(tuple(map(tuple, rows.tolist())), len(prompt) + sum(map(len, lines)))

    def _line(self, text: str) -> str:
        """Return the start of a text's line. The text cannot add a line of its own."""
        return " ".join(self._sanitize(text).split()) + ":"

    @torch.inference_mode()
    def write(self, question: str, schema: Schema, max_tokens: int) -> Completion:
        """Generate JSON greedily: at each step, take the likeliest token that the schema allows."""
        grammar = llguidance.LLMatcher.grammar_from_json_schema(
            schema,
            defaults={"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "},
        )
        matcher = llguidance.LLMatcher(self._vocabulary, grammar, log_level=0)
        prompt = self._tokens(self._as_chat(question))
        deadline = time.monotonic() + self._timeout
        cache, unread = self._scorer.start(prompt)
        written: list[int] = []
        while not matcher.is_stopped() and len(written) < max_tokens:
            if time.monotonic() > deadline:
                raise ModelError(f"the model did not finish within {self._timeout:g} s")
            inputs = torch.tensor([unread], device=self.device)
            step = self._model(inputs, cache=cache, logits_to_keep=1, use_cache=True)
            allowed = torch.frombuffer(bytearray(matcher.compute_logit_bias()), dtype=torch.uint8)
            logits = step.logits[0, -1, : len(allowed)].float().cpu()
            tokens = [int(logits.masked_fill(allowed[: len(logits)] == 0, -math.inf).argmax())]
            matcher.consume_tokens(tokens)
            # Tokens that the schema forces are given to the model together, in the next step.
            forced = matcher.compute_ff_tokens()
            matcher.consume_tokens(forced)
            written += tokens + forced
            cache = step.past_key_values
            unread = (*tokens, *forced)
        if matcher.is_error():
            raise ModelError(
                f"the schema cannot be followed: {matcher.get_error().splitlines()[0]}"
            )
        text = self._tokenizer.decode(written, skip_special_tokens=True)
        return Completion(text, len(prompt) + len(written), matcher.is_accepting())

    @torch.inference_mode()
    def read(self, texts: Sequence[str]) -> HiddenStates:
        """Return the model's hidden states at the last token of each text."""
        inner = []
        final = []
        count = 0
        for index in range(0, len(texts), _READ_BATCH):
            rows = [self._tokens(self._sanitize(t)) for t in texts[index : index + _READ_BATCH]]
            # Padding comes after the text, so it does not change the text's states.
            padded = pad_sequence(list(map(torch.tensor, rows)), batch_first=True).to(self.device)
            outputs = self._model.base_model(padded, output_hidden_states=True, use_cache=False)
            layers = outputs.hidden_states
            last = torch.arange(len(rows)), torch.tensor([len(row) - 1 for row in rows])
            inner.append(layers[round(_INNER_DEPTH * (len(layers) - 1))][last])
            final.append(layers[-1][last])
            count += sum(map(len, rows))
        return HiddenStates(_as_matrix(torch.cat(inner)), _as_matrix(torch.cat(final)), count)

    def word_vectors(self, words: Sequence[str]) -> "Matrix":
        """Return the output embedding of each word's first token."""
        first_tokens = [self._tokens(f" {self._sanitize(word)}")[0] for word in words]
        return _as_matrix(self._output_embeddings[first_tokens])

    @cached_property
    def _vocabulary(self) -> llguidance.LLTokenizer:
        return llguidance.hf.from_tokenizer(self._tokenizer)

    @cached_property
    def _special_tokens(self) -> list[str]:
        """The tokens that were added to the vocabulary, such as those that mark a turn."""
        return [token for token in self._tokenizer.get_added_vocab() if token.strip()]

    def _sanitize(self, text: str) -> str:
        """Remove special tokens, so that text from a user's file cannot end or start a turn."""
        for token in self._special_tokens:
            text = text.replace(token, " ")
        return text

    def _as_chat(self, question: str) -> str:
        if not self._tokenizer.chat_template:
            return f"{self._sanitize(question)}\n"
        turn = [{"role": "user", "content": self._sanitize(question)}]
        chat = self._tokenizer.apply_chat_template(
            turn,
            tokenize=False,
            add_generation_prompt=True,
            enable_thinking=False,
            chat_template=_FIXED_DATE + self._tokenizer.get_chat_template(),
        )
        return str(chat)

    def _tokens(self, text: str) -> Tokens:
        return tuple(self._tokenizer(text, add_special_tokens=False).input_ids)


def _as_matrix(rows: torch.Tensor) -> "Matrix":
    return rows.detach().float().cpu().numpy()


def _distinct_starts(labels: Sequence[Tokens]) -> list[Tokens]:
    """Cut each label after the first token that tells it from all the others."""
    starts = Counter(label[:end] for label in labels for end in range(1, len(label) + 1))
    return [
        next((label[:end] for end in range(1, len(label)) if starts[label[:end]] == 1), label)
        for label in labels
    ]
