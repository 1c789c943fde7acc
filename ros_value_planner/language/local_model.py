"""A causal language model run in this process, through transformers."""

from collections.abc import Sequence

import torch
import transformers
from torch.nn.utils.rnn import pad_sequence

from ros_value_planner.language.port import Ranking
from ros_value_planner.language.pretrained import load_pretrained


class LocalModel:
    def __init__(self, name: str) -> None:
        self.name = name
        self.device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
        self._tokenizer, self._model = load_pretrained(
            name, transformers.AutoModelForCausalLM, self.device
        )

    @torch.inference_mode()
    def choose(self, question: str, opening: str, options: Sequence[str]) -> Ranking:
        """Each score is the option's mean log-probability per token."""
        prefix = self._tokens(self._as_chat(question) + opening)
        endings = [self._tokens(f" {option}.") for option in options]
        padded = pad_sequence(endings, batch_first=True)

        # The prompt is read once, and its cache shared by all the options.
        start = self._model(prefix[None], logits_to_keep=1, use_cache=True)
        cache = start.past_key_values
        cache.batch_repeat_interleave(len(options))
        rest = self._model(padded[:, :-1], cache=cache).logits
        logits = torch.cat([start.logits.expand(len(options), -1, -1), rest], dim=1)
        chances = logits.float().log_softmax(-1).gather(2, padded[..., None])[..., 0]

        scores = (row[: len(ending)].mean() for row, ending in zip(chances, endings, strict=True))
        return Ranking(tuple(map(float, scores)), len(prefix) + sum(map(len, endings)))

    def _as_chat(self, question: str) -> str:
        # Text from the user's files must not be able to end the turn or start another.
        for token in self._tokenizer.all_special_tokens:
            question = question.replace(token, " ")
        if not self._tokenizer.chat_template:
            return f"{question}\n"
        turn = [{"role": "user", "content": question}]
        chat = self._tokenizer.apply_chat_template(turn, tokenize=False, add_generation_prompt=True)
        return str(chat)

    def _tokens(self, text: str) -> torch.Tensor:
        ids = self._tokenizer(text, add_special_tokens=False).input_ids
        return torch.tensor(ids, device=self.device)
