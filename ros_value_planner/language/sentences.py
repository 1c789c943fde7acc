"""Sentence embeddings."""

from collections.abc import Sequence

import torch
import transformers

from ros_value_planner.language.pretrained import load_pretrained

_BATCH = 64


class SentenceEncoder:
    """Runs on the CPU: each distinct phrase is encoded once, and a home has few."""

    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = load_pretrained(
            name, transformers.AutoModel, torch.device("cpu")
        )
        self.size: int = self._model.config.hidden_size
        self._known: dict[str, torch.Tensor] = {}

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> torch.Tensor:
        """One unit-length row for each text."""
        new = sorted(set(texts) - self._known.keys())
        for start in range(0, len(new), _BATCH):
            batch = new[start : start + _BATCH]
            tokens = self._tokenizer(batch, padding=True, truncation=True, return_tensors="pt")
            words = self._model(**tokens).last_hidden_state * tokens.attention_mask[..., None]
            vectors = torch.nn.functional.normalize(words.sum(dim=1))
            self._known.update(zip(batch, vectors, strict=True))
        if not texts:
            return torch.empty(0, self.size)
        return torch.stack([self._known[text] for text in texts])
