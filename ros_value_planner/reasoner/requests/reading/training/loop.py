"""The training loop. It is seeded, and continues from its checkpoint."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from random import Random

import torch
from torch import Tensor
from torch.nn import functional

from ros_value_planner.reasoner.requests.reading.meaning import Meaning
from ros_value_planner.reasoner.requests.reading.networks.multilingual import MultilingualNetwork
from ros_value_planner.reasoner.requests.reading.networks.tagger import Tagger, Tags
from ros_value_planner.reasoner.requests.reading.training.corpus import Corpus
from ros_value_planner.reasoner.requests.reading.training.naming import (
    calibrate_naming,
    naming_loss,
)
from ros_value_planner.reasoner.requests.reading.training.sentences import (
    Variations,
    labelled_text,
)

_SENTENCES = 32
_FROM_ALFRED = 0.06
# The sentences of this many steps are sorted by length together, so that little is padding.
_STEPS_TOGETHER = 40
_CHECKPOINT_STEPS = 5 * _STEPS_TOGETHER
_LEARNING_RATE = 2e-4
_ADAPTER_LEARNING_RATE = 6e-4
_HEAD_LEARNING_RATE = 2e-3
_WARM_UP = 0.05
_TEMPERATURES = 1.0, 1.1, 1.2, 1.3, 1.4, 1.6, 1.8
_NO_WORD = -100


def train(
    network: Tagger,
    corpus: Corpus,
    steps: int,
    seed: int,
    checkpoint: Path,
    progress: Callable[[range], Iterable[int]],
) -> None:
    """Train a network to tag. The multilingual one also chooses names at every second step."""
    encoder = [weights for weights in network.encoder.parameters() if weights.requires_grad]
    heads = list(network.tag_head.parameters())
    learning_rate = _ADAPTER_LEARNING_RATE
    if isinstance(network, MultilingualNetwork):
        heads += [*network.room_head.parameters(), network.none_similarity]
        learning_rate = _LEARNING_RATE
    optimizer = torch.optim.AdamW([{"params": encoder}, {"params": heads}], fused=True)
    first_step = 0
    if checkpoint.exists():
        saved = torch.load(checkpoint)
        network.load_state_dict(saved["network"], strict=False)
        optimizer.load_state_dict(saved["optimizer"])
        first_step = saved["step"]
    variations = Variations(corpus.examples, corpus.lexicon)
    has_bfloat16 = bool(torch.cpu.get_capabilities().get("avx512_bf16"))
    # Dropout stays off. It would take a third of the time, and the variations do its work.
    batches: list[list[Meaning]] = []
    for step in progress(range(first_step, steps)):
        random = Random(f"{seed}/{step}")
        batches = batches or _batches(network, corpus, variations, random)
        pace = min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps))
        optimizer.param_groups[0]["lr"] = pace * learning_rate
        optimizer.param_groups[1]["lr"] = pace * _HEAD_LEARNING_RATE
        with torch.autocast("cpu", enabled=has_bfloat16):
            loss = _tagging_loss(*_tag(network, batches.pop()))
            if step % 2 and isinstance(network, MultilingualNetwork):
                loss += 0.5 * naming_loss(network, corpus, random)
        optimizer.zero_grad()
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(encoder, 1.0)
        optimizer.step()
        if (step + 1) % _CHECKPOINT_STEPS == 0:
            state = {"network": network.trained_state(), "optimizer": optimizer.state_dict()}
            unfinished = checkpoint.with_suffix(".new")
            torch.save(state | {"step": step + 1}, unfinished)
            unfinished.replace(checkpoint)


@torch.no_grad()
def calibrate(network: Tagger, corpus: Corpus, seed: int) -> dict[str, float]:
    """Fit the probabilities to the held-out examples, and return the losses on those."""
    meanings = [example.meaning for example in corpus.held_out]
    tagged = [_tag(network, batch) for batch in _by_length(network, meanings)]
    tags = Tags(*map(torch.cat, zip(*(each for each, _ in tagged), strict=True)))
    labels = torch.cat([each for _, each in tagged])

    def loss_with(temperature: float) -> float:
        network.temperature.fill_(temperature)
        return _tagging_loss(Tags(*(logits / temperature for logits in tags)), labels).item()

    losses = {"tagging_loss": loss_with(min(_TEMPERATURES, key=loss_with))}
    if isinstance(network, MultilingualNetwork):
        losses["naming_loss"] = calibrate_naming(network, corpus, seed)
    return {name: round(loss, 4) for name, loss in losses.items()}


def _batches(
    network: Tagger, corpus: Corpus, variations: Variations, random: Random
) -> list[list[Meaning]]:
    meanings = []
    for _ in range(_STEPS_TOGETHER * _SENTENCES):
        if corpus.alfred.meanings and random.random() < _FROM_ALFRED:
            meanings.append(random.choice(corpus.alfred.meanings))
        else:
            meanings.append(variations.vary(random.choice(corpus.examples), random))
    batches = _by_length(network, meanings)
    random.shuffle(batches)
    return batches


def _by_length(network: Tagger, meanings: list[Meaning]) -> list[list[Meaning]]:
    """Divide the sentences into batches of about equal length."""
    meanings = sorted(meanings, key=lambda meaning: network.count_tokens(labelled_text(meaning)[0]))
    return [meanings[start : start + _SENTENCES] for start in range(0, len(meanings), _SENTENCES)]


def _tag(network: Tagger, meanings: Sequence[Meaning]) -> tuple[Tags, Tensor]:
    """Return the network's tags and the right labels, with one row for each word."""
    texts, rows = zip(*map(labelled_text, meanings), strict=True)
    labels = torch.nn.utils.rnn.pad_sequence(
        [torch.tensor(row) for row in rows], batch_first=True, padding_value=_NO_WORD
    )
    is_word = labels[..., 0] != _NO_WORD
    return Tags(*(logits[is_word] for logits in network.tag(texts))), labels[is_word]


def _tagging_loss(tags: Tags, labels: Tensor) -> Tensor:
    acts, roles, starts_clause, starts_span = labels.T
    return (
        functional.cross_entropy(tags.acts, acts)
        + functional.cross_entropy(tags.roles, roles)
        + functional.binary_cross_entropy_with_logits(tags.clause_starts, starts_clause.float())
        + functional.binary_cross_entropy_with_logits(tags.span_starts, starts_span.float())
    )
