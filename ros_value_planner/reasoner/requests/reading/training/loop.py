"""The training loop. It is seeded, and continues from its checkpoint."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from ros_value_planner.reasoner.requests.reading.meaning import Meaning
from ros_value_planner.reasoner.requests.reading.network import ReaderNetwork, Tags
from ros_value_planner.reasoner.requests.reading.training.alfred import AlfredExamples
from ros_value_planner.reasoner.requests.reading.training.nouns import Lexicon, Round, people_round
from ros_value_planner.reasoner.requests.reading.training.sentences import (
    Example,
    Variations,
    labelled_text,
    read_examples,
)

EXAMPLES = Path(__file__).with_name("examples")
_HELD_OUT_EVERY = 30
_SENTENCES = 32
_FROM_ALFRED = 0.06
# The sentences of this many steps are sorted by length together, so that little is padding.
_STEPS_TOGETHER = 20
_CHECKPOINT_STEPS = 10 * _STEPS_TOGETHER
_LEARNING_RATE = 2e-4
_HEAD_LEARNING_RATE = 2e-3
_WARM_UP = 0.05
_NO_WORD = -100


@dataclass(frozen=True)
class Corpus:
    """Everything that the reader is trained and calibrated on."""

    examples: list[Example]
    held_out: list[Example]
    lexicon: Lexicon
    alfred: AlfredExamples


def load_corpus(files: Iterable[Path], alfred: AlfredExamples, seed: int) -> Corpus:
    """Read the files of sentences and the bundled nouns, and hold a part of each out."""
    random = Random(seed)
    examples = list(dict.fromkeys(example for path in files for example in read_examples(path)))
    random.shuffle(examples)
    count = max(1, len(examples) // _HELD_OUT_EVERY)
    lexicon = Lexicon(EXAMPLES / "nouns.yaml", _HELD_OUT_EVERY, random)
    return Corpus(examples[count:], examples[:count], lexicon, alfred)


def train(
    network: ReaderNetwork,
    corpus: Corpus,
    steps: int,
    seed: int,
    checkpoint: Path,
    progress: Callable[[range], Iterable[int]],
) -> None:
    """Train the network. Each step tags sentences, and every second step also chooses names."""
    encoder = [weights for weights in network.encoder.parameters() if weights.requires_grad]
    heads = [*network.tag_head.parameters(), *network.room_head.parameters()]
    groups = [{"params": encoder}, {"params": [*heads, network.none_similarity]}]
    optimizer = torch.optim.AdamW(groups, fused=True)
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
        batches = batches or _batches(corpus, variations, random)
        pace = min((step + 1) / (_WARM_UP * steps), (steps - step) / ((1 - _WARM_UP) * steps))
        optimizer.param_groups[0]["lr"] = pace * _LEARNING_RATE
        optimizer.param_groups[1]["lr"] = pace * _HEAD_LEARNING_RATE
        with torch.autocast("cpu", enabled=has_bfloat16):
            loss = _tagging_loss(*_tag(network, batches.pop()))
            if step % 2:
                loss += 0.5 * _naming_loss(network, _round(corpus, random))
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
def calibrate(network: ReaderNetwork, corpus: Corpus, seed: int) -> dict[str, float]:
    """Fit the probabilities to the held-out examples, and return the figures on those."""
    tags, labels = _tag(network, [example.meaning for example in corpus.held_out])

    def tagging_loss(temperature: float) -> float:
        network.temperature.fill_(temperature)
        return _tagging_loss(Tags(*(logits / temperature for logits in tags)), labels).item()

    final_loss = tagging_loss(min((1.0, 1.1, 1.2, 1.3, 1.4, 1.6, 1.8), key=tagging_loss))
    random = Random(seed)
    rounds = [corpus.lexicon.noun_round(corpus.lexicon.held_out, random) for _ in range(8)]
    embedded = [(each, *_embed(network, each)) for each in rounds]

    def choice_loss(fit: tuple[float, float]) -> float:
        network.sharpness.fill_(fit[0])
        network.none_similarity.fill_(fit[1])
        return fmean(_choice_loss(network, *each).item() for each in embedded)

    fits = [(sharpness, none / 50) for sharpness in range(10, 32, 2) for none in range(15, 45)]
    naming_loss = choice_loss(min(fits, key=choice_loss))
    return {"tagging_loss": round(final_loss, 4), "naming_loss": round(naming_loss, 4)}


def _batches(corpus: Corpus, variations: Variations, random: Random) -> list[list[Meaning]]:
    meanings = []
    for _ in range(_STEPS_TOGETHER * _SENTENCES):
        if corpus.alfred.meanings and random.random() < _FROM_ALFRED:
            meanings.append(random.choice(corpus.alfred.meanings))
        else:
            meanings.append(variations.vary(random.choice(corpus.examples), random))
    meanings.sort(key=lambda meaning: sum(len(clause.text) for clause in meaning))
    batches = [
        meanings[start : start + _SENTENCES] for start in range(0, len(meanings), _SENTENCES)
    ]
    random.shuffle(batches)
    return batches


def _round(corpus: Corpus, random: Random) -> Round:
    draw = random.random()
    if draw < 0.15 and corpus.alfred.things:
        return people_round(random.choice([corpus.alfred.things, corpus.alfred.places]), random)
    if draw > 0.92:
        return corpus.lexicon.room_round(random)
    return corpus.lexicon.noun_round(corpus.lexicon.pairs, random)


def _tag(network: ReaderNetwork, meanings: Sequence[Meaning]) -> tuple[Tags, Tensor]:
    """Return the network's tags for the sentences, and the right labels."""
    texts, rows = zip(*map(labelled_text, meanings), strict=True)
    labels = torch.nn.utils.rnn.pad_sequence(
        [torch.tensor(row) for row in rows], batch_first=True, padding_value=_NO_WORD
    )
    return network.tag(texts), labels


def _tagging_loss(tags: Tags, labels: Tensor) -> Tensor:
    is_word = labels[..., 0] != _NO_WORD
    acts, roles, starts_clause, starts_span = labels[is_word].T
    return (
        functional.cross_entropy(tags.acts[is_word], acts)
        + functional.cross_entropy(tags.roles[is_word], roles)
        + _yes_or_no_loss(tags.clause_starts[is_word], starts_clause)
        + _yes_or_no_loss(tags.span_starts[is_word], starts_span)
    )


def _yes_or_no_loss(logits: Tensor, answers: Tensor) -> Tensor:
    return functional.binary_cross_entropy_with_logits(logits.float(), answers.float())


def _embed(network: ReaderNetwork, round_: Round) -> tuple[Tensor, Tensor]:
    phrases = [exercise.phrase for exercise in round_.exercises]
    vectors = network.embed([*phrases, *round_.names])
    return vectors[: len(phrases)], vectors[len(phrases) :]


def _naming_loss(network: ReaderNetwork, round_: Round) -> Tensor:
    phrases, names = _embed(network, round_)
    is_room = torch.tensor([exercise.is_room for exercise in round_.exercises])
    with torch.autocast("cpu", enabled=False):
        room_loss = _yes_or_no_loss(network.room_logits(phrases), is_room)
        return _choice_loss(network, round_, phrases, names) + room_loss


def _choice_loss(network: ReaderNetwork, round_: Round, phrases: Tensor, names: Tensor) -> Tensor:
    """Return the cross-entropy of choosing any right name, or "none" if there is no right one."""
    is_right = []
    is_withheld = []
    for _, right, withheld, _ in round_.exercises:
        is_right.append([*(name in right for name in round_.names), not right])
        is_withheld.append([*(name in withheld - right for name in round_.names), False])
    logits = network.name_logits(phrases, names).masked_fill(torch.tensor(is_withheld), -torch.inf)
    of_right = logits.masked_fill(~torch.tensor(is_right), -torch.inf)
    return (logits.logsumexp(dim=1) - of_right.logsumexp(dim=1)).mean()
