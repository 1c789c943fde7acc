"""What both networks share: a pretrained encoder with a head that tags each word."""

import re
from collections.abc import Sequence
from typing import ClassVar, NamedTuple

import torch
import transformers
from torch import Tensor, nn

from ros_value_planner.language.pretrained import load_pretrained
from ros_value_planner.reasoner.requests.reading.meaning import Act, Role

ACTS = tuple(Act)
# The first label is for a word that has no role.
ROLES = (None, *Role)
WORD = re.compile(r"\w+(?:[:.,]\d+)*|[^\w\s]|\n")
MAX_TOKENS = 510


class Tags(NamedTuple):
    """For each text and each of its words, the logits of each label."""

    acts: Tensor
    roles: Tensor
    # These two have one logit a word: it starts a clause, and it starts a span.
    clause_starts: Tensor
    span_starts: Tensor


class Tagger(nn.Module):
    """The pretrained encoder `base`, with a head that starts at random."""

    # Words are tagged after this many layers.
    tagging_layers: ClassVar[int]
    temperature: Tensor

    def __init__(self, base: str) -> None:
        super().__init__()
        self.base = base
        # Much of the encoder is its table of tokens, which stays in its file until a row is used.
        self.tokenizer, self.encoder = load_pretrained(base, transformers.AutoModel, "auto")
        self.encoder.pooler = None
        self.encoder.set_attn_implementation("eager")  # It is the fastest for short texts.
        self.tag_head = nn.Linear(self.encoder.config.hidden_size, len(ACTS) + len(ROLES) + 2)
        self.register_buffer("temperature", torch.tensor(1.0))

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer(f" {text}", verbose=False).input_ids)

    def tag(self, texts: Sequence[str]) -> Tags:
        """Tag the words of each text, as WORD finds them."""
        # With a space before it, the first word has the same tokens as it would have elsewhere.
        texts = [f" {text}" for text in texts]
        # A tokenizer may drop a line break, which ends an item of a list.
        tokens = self.tokenizer(
            [text.replace("\n", ";") for text in texts],
            padding=True,
            return_offsets_mapping=True,
            return_tensors="pt",
        )
        words = nn.utils.rnn.pad_sequence(
            [torch.tensor([word.span() for word in WORD.finditer(text)]) for text in texts],
            batch_first=True,
        )[:, :, None]
        pieces = tokens.offset_mapping[:, None]
        overlaps = (pieces[..., 0] < words[..., 1]) & (pieces[..., 1] > words[..., 0])
        shares = overlaps / overlaps.sum(dim=2, keepdim=True).clamp(min=1)
        states = self.encoder.embeddings(tokens.input_ids)
        mask = torch.where(tokens.attention_mask[:, None, None].bool(), 0.0, -torch.inf)
        for layer in self.encoder.encoder.layer[: self.tagging_layers]:
            states = layer(states, mask)
        logits = self.tag_head(shares @ states).float()
        acts, roles, clauses, spans = (logits / self.temperature).split(
            [len(ACTS), len(ROLES), 1, 1], dim=2
        )
        return Tags(acts, roles, clauses[..., 0], spans[..., 0])

    def trained_state(self) -> dict[str, Tensor]:
        """Return the tensors that training changes."""
        frozen = {name for name, weights in self.named_parameters() if not weights.requires_grad}
        return {name: tensor for name, tensor in self.state_dict().items() if name not in frozen}
