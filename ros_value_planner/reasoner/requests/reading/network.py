"""The trained reader's network: a multilingual encoder that tags words and compares names.

The weights file holds only how training changed the pretrained encoder's layers, in 8 bits, and the
heads. The pretrained encoder comes from the model hub.
"""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import safetensors.torch
import torch
import transformers
from torch import Tensor, nn

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import FORMAT_VERSION
from ros_value_planner.language.pretrained import load_pretrained
from ros_value_planner.reasoner.requests.reading.meaning import Act, Role

ACTS = tuple(Act)
# The first label is for a word that has no role.
ROLES = (None, *Role)
WORD = re.compile(r"\w+(?:[:.,]\d+)*|[^\w\s]|\n")
MAX_TOKENS = 510
# The lowest layers stay as they are, because they are what the languages share.
_FROZEN_LAYERS = 3
# Words are tagged after this many layers. The higher ones blur them into the sentence's meaning.
_TAGGING_LAYERS = 9
_STEP = ".step"
_LEVELS = 127
_ROW = 48


class Tags(NamedTuple):
    """For each text and each of its words, the logits of each label."""

    acts: Tensor
    roles: Tensor
    # These two have one logit a word: it starts a clause, and it starts a span.
    clause_starts: Tensor
    span_starts: Tensor


class ReaderNetwork(nn.Module):
    """The pretrained encoder `base`, with heads that start at random."""

    temperature: Tensor

    def __init__(self, base: str) -> None:
        super().__init__()
        self.base = base
        # Most of the encoder is its table of tokens, which stays in its file until a row is used.
        self.tokenizer, self.encoder = load_pretrained(base, transformers.AutoModel, "auto")
        self.encoder.pooler = None
        self.encoder.set_attn_implementation("eager")  # It is the fastest for short texts.
        self.encoder.embeddings.requires_grad_(False)
        self.encoder.encoder.layer[:_FROZEN_LAYERS].requires_grad_(False)
        size = self.encoder.config.hidden_size
        self.tag_head = nn.Linear(size, len(ACTS) + len(ROLES) + 2)
        self.room_head = nn.Linear(size, 1)
        # A name is chosen by its similarity times this, and "none of them" has this similarity.
        self.sharpness = nn.Parameter(torch.tensor(20.0))
        self.none_similarity = nn.Parameter(torch.tensor(0.6))
        self.register_buffer("temperature", torch.tensor(1.0))

    def count_tokens(self, text: str) -> int:
        return len(self.tokenizer(text, verbose=False).input_ids)

    def tag(self, texts: Sequence[str]) -> Tags:
        """Tag the words of each text, as WORD finds them."""
        # The tokenizer would drop a line break, which ends an item of a list.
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
        for layer in self.encoder.encoder.layer[:_TAGGING_LAYERS]:
            states = layer(states, mask)
        logits = self.tag_head(shares @ states).float()
        acts, roles, clauses, spans = (logits / self.temperature).split(
            [len(ACTS), len(ROLES), 1, 1], dim=2
        )
        return Tags(acts, roles, clauses[..., 0], spans[..., 0])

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

    def trained_state(self) -> dict[str, Tensor]:
        """Return the tensors that training changes."""
        frozen = {name for name, weights in self.named_parameters() if not weights.requires_grad}
        return {name: tensor for name, tensor in self.state_dict().items() if name not in frozen}


def serialize_weights(network: ReaderNetwork, notes: Mapping[str, Any]) -> bytes:
    """Return the contents of a weights file. `notes` say how the network was trained."""
    pretrained = ReaderNetwork(network.base).trained_state()
    tensors = {}
    for name, tensor in network.trained_state().items():
        tensors[name] = tensor.cpu()
        if name.startswith("encoder.") and tensor.dim() == 2:
            change = tensors[name] - pretrained[name]
            step = change.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / _LEVELS
            tensors[name] = (change / step).round().to(torch.int8)
            tensors[name + _STEP] = step
    about = {"version": FORMAT_VERSION, "base": network.base, "labels": [*ACTS, *Role], **notes}
    return safetensors.torch.save(tensors, {"reader": json.dumps(about)})


def load_network(path: Path) -> ReaderNetwork:
    """Load a weights file and its pretrained encoder. Raise InputError if either is unusable."""
    place = Place(str(path))
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = json.loads((file.metadata() or {})["reader"])
        if (about["version"], about["labels"]) != (FORMAT_VERSION, [*ACTS, *Role]):
            raise InputError(place, "it is from a later release; train the reader again")
        network = ReaderNetwork(about["base"])
        stored = safetensors.torch.load_file(path)
        for name, tensor in network.trained_state().items():
            if name + _STEP in stored:
                tensor.add_(stored[name] * stored[name + _STEP])
            else:
                tensor.copy_(stored[name])
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(place, f"cannot be read: {error}") from None
    except (KeyError, ValueError, TypeError, RuntimeError):
        raise InputError(place, "it is not a weights file from `train-reader`") from None
    return network.eval()
