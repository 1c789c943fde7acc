"""The sentence encoder, which turns texts into embeddings."""

from collections.abc import Sequence

import torch
import transformers

from ros_value_planner.language.pretrained import load_pretrained

_BATCH = 64


class SentenceEncoder:
    """Embeds texts, and caches each result. It runs on the CPU, as a home has few phrases."""

    def __init__(self, name: str) -> None:
        self._tokenizer, self._model = load_pretrained(name, transformers.AutoModel, torch.float32)
        self.size: int = self._model.config.hidden_size
        self._known: dict[str, torch.Tensor] = {}

    @torch.no_grad()
    def encode(self, texts: Sequence[str]) -> torch.Tensor:
        """Return one row of unit length for each text."""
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
