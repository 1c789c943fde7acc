"""Scoring many short endings of one long prompt, while reading each shared token only once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import torch
from transformers.cache_utils import DynamicCache, DynamicLayer

Tokens = tuple[int, ...]

# The tokens of one forward pass. More would need more memory, and be no faster.
_PASS_TOKENS = 192
# The prompts that are kept hold this many tokens together. That is about 170 MB for a 3B model.
_KEPT_TOKENS = 2300


class Ending(NamedTuple):
    """Tokens that follow a prompt: first some that are given, and then those to be scored."""

    given: Tokens
    scored: Tokens


class Scorer(Protocol):
    """Runs a causal language model over prompts that have much in common."""

    def log_probabilities(self, prompt: Tokens, endings: Sequence[Ending]) -> list[list[float]]:
        """Return, for each ending, the log-probability of each of its scored tokens."""

    def start(self, prompt: Tokens) -> tuple[Any, Tokens]:
        """Return a cache to generate from, and the end of the prompt that is not in it yet."""


def scorer_for(model: Any) -> Scorer:
    """Return the fastest scorer that suits the model's architecture."""
    layers = DynamicCache(config=model.config).layers
    has_plain_attention = all(type(layer) is DynamicLayer for layer in layers)
    if has_plain_attention and model.is_backend_compatible():
        return TreeScorer(model)
    return PlainScorer(model)


class PlainScorer:
    """Reads the prompt again for each ending. This works with recurrent and sliding layers too."""

    def __init__(self, model: Any) -> None:
        self._model = model

    def log_probabilities(self, prompt: Tokens, endings: Sequence[Ending]) -> list[list[float]]:
        results = []
        # The endings of a yes-or-no question differ only in their last token, which is not read.
        last_read: Tokens = ()
        rows = torch.empty(0)
        for given, scored in endings:
            read = prompt + given + scored[:-1]
            if read != last_read or len(rows) != len(scored):
                inputs = torch.tensor([read], device=self._model.device)
                logits = self._model(inputs, logits_to_keep=len(scored), use_cache=False).logits
                rows = logits[0, -len(scored) :].float().log_softmax(-1)
                last_read = read
            results.append(rows[range(len(scored)), scored].tolist())
        return results

    def start(self, prompt: Tokens) -> tuple[Any, Tokens]:
        return None, prompt


@dataclass
class _Tree:
    """Token sequences, merged where they begin alike. A node's index is its place in the input."""

    nodes: dict[Tokens, int] = field(default_factory=dict)
    # For each ending: the nodes that predict its scored tokens, and those tokens.
    targets: list[tuple[list[int], Tokens]] = field(default_factory=list)

    def size_with(self, path: Tokens) -> int:
        return len(self.nodes) + sum(path[: end + 1] not in self.nodes for end in range(len(path)))

    def add(self, path: Tokens, scored: Tokens) -> None:
        nodes = self.nodes
        indices = [nodes.setdefault(path[: end + 1], len(nodes)) for end in range(len(path))]
        self.targets.append((indices[-len(scored) :], scored))

    def visibility(self) -> torch.Tensor:
        """Return a matrix in which each node's row is true at itself and at its ancestors."""
        visible = torch.eye(len(self.nodes), dtype=torch.bool)
        for path, index in self.nodes.items():
            if len(path) > 1:
                visible[index] |= visible[self.nodes[path[:-1]]]
        return visible


class TreeScorer:
    """Keeps the keys and values of recent prompts, and reads all endings as one tree of tokens."""

    def __init__(self, model: Any) -> None:
        self._model = model
        # The keys and values of each layer, by prompt. The prompt that was used last comes last.
        self._kept: dict[Tokens, list[tuple[torch.Tensor, torch.Tensor]]] = {}

    def log_probabilities(self, prompt: Tokens, endings: Sequence[Ending]) -> list[list[float]]:
        cache, unread = self.start(prompt)
        return [row for tree in _trees(unread, endings) for row in self._read(tree, cache)]

    def start(self, prompt: Tokens) -> tuple[Any, Tokens]:
        # The last token stays unread, because its output predicts the first token of an ending.
        head = prompt[:-1]
        if not head:
            return DynamicCache(config=self._model.config), prompt
        self._kept[head] = self._kept.pop(head) if head in self._kept else self._read_prompt(head)
        while len(self._kept) > 1 and sum(map(len, self._kept)) > _KEPT_TOKENS:
            del self._kept[next(iter(self._kept))]
        return self._cache_of(head, len(head)), prompt[-1:]

    def _read_prompt(self, prompt: Tokens) -> list[tuple[torch.Tensor, torch.Tensor]]:
        """Return a prompt's keys and values. What it shares with a kept one is not read again."""
        nearest = max(self._kept, key=lambda kept: _shared_length(kept, prompt), default=())
        shared = _shared_length(nearest, prompt)
        cache = self._cache_of(nearest, shared)
        for start in range(shared, len(prompt), _PASS_TOKENS):
            inputs = self._tensor([prompt[start : start + _PASS_TOKENS]])
            self._model.base_model(inputs, cache=cache, use_cache=True)
        dtype = torch.float16 if self._model.dtype == torch.float32 else self._model.dtype
        return [(layer.keys.to(dtype), layer.values.to(dtype)) for layer in cache.layers]

    def _cache_of(self, prompt: Tokens, length: int) -> Any:
        """Return a new cache that holds the first tokens of a kept prompt."""
        cache = DynamicCache(config=self._model.config)
        for index, states in enumerate(self._kept[prompt] if length else ()):
            keys, values = (state[..., :length, :].to(self._model.dtype) for state in states)
            cache.update(keys, values, index)
        return cache

    def _read(self, tree: _Tree, cache: Any) -> Iterator[list[float]]:
        """Read a tree in one pass, and leave the cache as it was."""
        cached = cache.get_seq_length()
        size = len(tree.nodes)
        dtype = self._model.dtype
        mask = torch.zeros(size, cached + size, dtype=dtype)
        mask[:, cached:].masked_fill_(~tree.visibility(), torch.finfo(dtype).min)
        predictors = sorted({node for nodes, _ in tree.targets for node in nodes})
        logits = self._model(
            self._tensor([[path[-1] for path in tree.nodes]]),
            attention_mask=mask[None, None].to(self._model.device),
            position_ids=self._tensor([[cached + len(path) - 1 for path in tree.nodes]]),
            cache=cache,
            use_cache=True,
            logits_to_keep=self._tensor(predictors),
        ).logits[0]
        cache.crop(-size)
        totals = torch.stack([row.float().logsumexp(-1) for row in logits])
        row_of = {node: row for row, node in enumerate(predictors)}
        for nodes, scored in tree.targets:
            rows = [row_of[node] for node in nodes]
            yield (logits[rows, scored] - totals[rows]).tolist()

    def _tensor(self, values: Sequence[Any]) -> torch.Tensor:
        return torch.tensor(values, device=self._model.device)


def _trees(unread: Tokens, endings: Sequence[Ending]) -> Iterator[_Tree]:
    """Pack the endings, in their order, into trees that each fit one pass."""
    tree = _Tree()
    for given, scored in endings:
        path = unread + given + scored[:-1]
        if tree.size_with(path) > max(_PASS_TOKENS, len(tree.nodes)) and tree.targets:
            yield tree
            tree = _Tree()
        tree.add(path, scored)
    if tree.targets:
        yield tree


def _shared_length(first: Tokens, second: Tokens) -> int:
    differing = (i for i, pair in enumerate(zip(first, second, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(first), len(second)))
