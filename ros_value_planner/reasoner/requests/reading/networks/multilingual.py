"""The smaller network: a multilingual encoder that tags words and compares phrases with names."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from ros_value_planner.reasoner.requests.reading.networks.tagger import Tagger

# The lowest layers stay as they are, because they are what the languages share.
_FROZEN_LAYERS = 3
_ROW = 48


class MultilingualNetwork(Tagger):
    """Its higher layers are fine-tuned as a whole."""

    # The layers above this blur the words into the sentence's meaning.
    tagging_layers = 9

    def __init__(self, base: str) -> None:
        super().__init__(base)
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
        self.room_head = nn.Linear(self.encoder.config.hidden_size, 1)
        # A name is chosen by its similarity times this, and "none of them" has this similarity.
        self.sharpness = nn.Parameter(torch.tensor(20.0))
        self.none_similarity = nn.Parameter(torch.tensor(0.6))

    def embed(self, phrases: Sequence[str]) -> Tensor:
        """Return one row of unit length for each phrase."""
        # The phrases are short and differ in length, so several share a row and do not see each
        # other. That is twice as fast as padding them.
        tokens = self.tokenizer(list(phrases), truncation=True, max_length=_ROW).input_ids
        rows: list[list[tuple[int, int, int]]] = [[]]
        for number, ids in enumerate(tokens):
            if len(rows[-1]) + len(ids) > _ROW:
                rows.append([])
            rows[-1] += [(token, position, number + 1) for position, token in enumerate(ids)]
        packed = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], batch_first=True)
        ids, positions, owners = packed.unbind(dim=2)
        mask = torch.where(owners[:, None, :, None] == owners[:, None, None, :], 0.0, -torch.inf)
        states = self.encoder(ids, attention_mask=mask, position_ids=positions).last_hidden_state
        sums = torch.zeros(len(phrases) + 1, states.shape[2])
        sums = sums.index_add(0, owners.flatten(), states.flatten(0, 1).float())
        return nn.functional.normalize(sums[1:])

    def name_logits(self, phrases: Tensor, names: Tensor) -> Tensor:
        """Score each name for each embedded phrase. One more column is for "none of them"."""
        none = self.none_similarity.expand(len(phrases), 1)
        return self.sharpness * torch.cat([phrases @ names.T, none], dim=1)

    def room_logits(self, phrases: Tensor) -> Tensor:
        """Score whether each embedded phrase is a room, or another part of a house."""
        logits: Tensor = self.sharpness * self.room_head(phrases)[:, 0]
        return logits
