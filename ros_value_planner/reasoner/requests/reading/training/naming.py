"""Teaching the multilingual network to choose a name for a phrase, and calibrating that."""

from random import Random
from statistics import fmean

import torch
from torch import Tensor
from torch.nn import functional

from ros_value_planner.reasoner.requests.reading.networks.multilingual import MultilingualNetwork
from ros_value_planner.reasoner.requests.reading.training.corpus import Corpus
from ros_value_planner.reasoner.requests.reading.training.nouns import Round, people_round


def naming_loss(network: MultilingualNetwork, corpus: Corpus, random: Random) -> Tensor:
    """Return the loss on one round of exercises."""
    round_ = _draw_round(corpus, random)
    phrases, names = _embed(network, round_)
    is_room = torch.tensor([float(exercise.is_room) for exercise in round_.exercises])
    with torch.autocast("cpu", enabled=False):
        logits = network.room_logits(phrases)
        room_loss = functional.binary_cross_entropy_with_logits(logits, is_room)
        return _choice_loss(network, round_, phrases, names) + room_loss


@torch.no_grad()
def calibrate_naming(network: MultilingualNetwork, corpus: Corpus, seed: int) -> float:
    """Fit the probabilities of names to the held-out phrases, and return the loss on those."""
    random = Random(seed)
    rounds = [corpus.lexicon.noun_round(corpus.lexicon.held_out, random) for _ in range(8)]
    embedded = [(each, *_embed(network, each)) for each in rounds]

    def loss_with(fit: tuple[float, float]) -> float:
        network.sharpness.fill_(fit[0])
        network.none_similarity.fill_(fit[1])
        return fmean(_choice_loss(network, *each).item() for each in embedded)

    fits = [(sharpness, none / 50) for sharpness in range(10, 32, 2) for none in range(15, 45)]
    return loss_with(min(fits, key=loss_with))


def _draw_round(corpus: Corpus, random: Random) -> Round:
    draw = random.random()
    if draw < 0.15 and corpus.alfred.things:
        return people_round(random.choice([corpus.alfred.things, corpus.alfred.places]), random)
    if draw > 0.92:
        return corpus.lexicon.room_round(random)
    return corpus.lexicon.noun_round(corpus.lexicon.pairs, random)


def _embed(network: MultilingualNetwork, round_: Round) -> tuple[Tensor, Tensor]:
    phrases = [exercise.phrase for exercise in round_.exercises]
    vectors = network.embed([*phrases, *round_.names])
    return vectors[: len(phrases)], vectors[len(phrases) :]


def _choice_loss(
    network: MultilingualNetwork, round_: Round, phrases: Tensor, names: Tensor
) -> Tensor:
    """Return the cross-entropy of choosing any right name, or "none" if there is no right one."""
    is_right = []
    is_withheld = []
    for _, right, withheld, _ in round_.exercises:
        is_right.append([*(name in right for name in round_.names), not right])
        is_withheld.append([*(name in withheld - right for name in round_.names), False])
    logits = network.name_logits(phrases, names).masked_fill(torch.tensor(is_withheld), -torch.inf)
    of_right = logits.masked_fill(~torch.tensor(is_right), -torch.inf)
    return (logits.logsumexp(dim=1) - of_right.logsumexp(dim=1)).mean()
