"""The trained reader. It gives the likely meanings of a text, and ties phrases to names."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from ros_value_planner.reasoner.requests.reading.english import DETERMINERS
from ros_value_planner.reasoner.requests.reading.meaning import (
    DESTINATIONS,
    NEEDS,
    NOUNS,
    TIMES,
    Act,
    Clause,
    Meaning,
    Reading,
    Role,
    Span,
)
from ros_value_planner.reasoner.requests.reading.networks.english import EnglishNetwork
from ros_value_planner.reasoner.requests.reading.networks.multilingual import MultilingualNetwork
from ros_value_planner.reasoner.requests.reading.networks.tagger import (
    ACTS,
    MAX_TOKENS,
    ROLES,
    WORD,
    Tags,
)
from ros_value_planner.reasoner.requests.reading.networks.weights import load_network
from ros_value_planner.reasoner.requests.reading.quantities import find_amounts
from ros_value_planner.reasoner.requests.reading.times import find_times

_SAMPLES = 30
# The networks have learnt from texts of about this length, so a longer one is read in parts.
_PART_CHARACTERS = 300
# Neighbouring words do not give independent evidence of their clause's act.
_ACT_WEIGHT = 0.5
# The English network has this share of the vote on English, and this one on other languages.
_ENGLISH_SHARE = 0.75
_FOREIGN_SHARE = 0.4
_REMEMBERED_PHRASES = 4096
_NEVER = -30.0

_Position = tuple[int, int]


class _Run(NamedTuple):
    """The words from `start` to just before `end` have this label."""

    label: int
    start: int
    end: int


class TrainedReader:
    """Runs both networks on the CPU. The same text always gives the same readings."""

    def __init__(self, multilingual: Path, english: Path) -> None:
        self._multilingual = load_network(MultilingualNetwork, multilingual)
        self._english = load_network(EnglishNetwork, english)
        self._vectors: dict[str, Tensor] = {}

    def read(self, text: str) -> list[Reading]:
        """Return the meanings of normalised text, the likeliest first."""
        parts = [part for part in _parts(text) if WORD.search(part)]
        networks = self._multilingual, self._english
        if not parts or any(n.count_tokens(p) > MAX_TOKENS for n in networks for p in parts):
            return []
        tags = Tags(*map(torch.cat, zip(*map(self._tag, parts), strict=True)))
        words = [word.span() for word in WORD.finditer(text)]
        _unite_numbers(text, words, tags)
        samples = Counter(_sampled_meanings(text, words, tags))
        return [Reading(meaning, count / _SAMPLES) for meaning, count in samples.most_common()]

    def name_probabilities(self, phrase: str, names: Sequence[str]) -> list[float]:
        """Return the probability that the phrase means each name. The rest is for none of them."""
        vectors = self._embed([phrase, *names])
        logits = self._multilingual.name_logits(vectors[:1], vectors[1:])
        return [float(probability) for probability in logits[0].softmax(dim=0)[:-1]]

    def is_room(self, phrase: str) -> bool:
        return bool(self._multilingual.room_logits(self._embed([phrase]))[0] > 0)

    def _tag(self, text: str) -> Tags:
        """Return the weighted mean of both networks' logits, with one row for each word."""
        # The networks have learnt people by their first names.
        text = re.sub(r"\bresident_\d+\b", "anna", text)
        # The English tokenizer needs more tokens than the other one only for other languages.
        is_english = self._english.count_tokens(text) <= self._multilingual.count_tokens(text)
        share = _ENGLISH_SHARE if is_english else _FOREIGN_SHARE
        pairs = zip(self._multilingual.tag([text]), self._english.tag([text]), strict=True)
        return Tags(*(torch.lerp(first[0], second[0], share) for first, second in pairs))

    def _embed(self, phrases: Sequence[str]) -> Tensor:
        if len(self._vectors) > _REMEMBERED_PHRASES:
            self._vectors.clear()
        if new := sorted(set(phrases) - self._vectors.keys()):
            self._vectors.update(zip(new, self._multilingual.embed(new), strict=True))
        return torch.stack([self._vectors[phrase] for phrase in phrases])


@cache
def load_trained_reader(multilingual: Path, english: Path) -> TrainedReader:
    """Return this process's reader. Raise InputError if it cannot be loaded."""
    return TrainedReader(multilingual, english)


def _parts(text: str) -> list[str]:
    parts = [""]
    for sentence in re.split(r"(?<=[.!?] )|(?<=\n)", text):
        if len(parts[-1]) + len(sentence) > _PART_CHARACTERS:
            parts.append("")
        parts[-1] += sentence
    return parts


def _unite_numbers(text: str, words: list[_Position], tags: Tags) -> None:
    """Give all words of a time or an amount the same role, so "half six" never becomes "six"."""
    times = [(time.start, time.end) for time in find_times(text)]
    for start, end in (*times, *find_amounts(text)):
        inside = [index for index, word in enumerate(words) if start <= word[0] < end]
        tags.roles[inside] = tags.roles[inside].softmax(dim=1).mean(dim=0).log()
        tags.span_starts[inside[1:]] = _NEVER
        tags.clause_starts[inside[1:]] = _NEVER


@lru_cache
def _noise(labels: int) -> Tensor:
    """Return Gumbel noise for each sample and label. The first sample has none."""
    uniform = torch.rand(_SAMPLES, 1, labels, generator=torch.Generator().manual_seed(labels))
    noise = -(-uniform.log()).log()
    noise[0] = 0
    return noise


def _sampled_meanings(text: str, words: list[_Position], tags: Tags) -> Iterator[Meaning]:
    """Draw meanings, by adding noise to the logits and taking the best labels.

    All words share the noise of a label. Each word then still has its own probabilities, but the
    words of a span change their label together.
    """
    yes, no = _noise(2).unbind(dim=2)
    acts = _ACT_WEIGHT * (tags.acts.log_softmax(dim=1) + _noise(len(ACTS)))
    starts = (tags.clause_starts + yes - no)[..., None]
    clauses = _best_runs(acts, functional.logsigmoid(starts), functional.logsigmoid(-starts))
    roles = tags.roles.log_softmax(dim=1) + _noise(len(ROLES))
    goes_on = functional.logsigmoid(-tags.span_starts)[None, :, None]
    begins = functional.logsigmoid(tags.span_starts)[None, :, None].repeat(1, 1, len(ROLES))
    # Words with no role follow a span without starting one, but never in the middle of a time.
    may_end = tags.span_starts > _NEVER
    begins[:, may_end, ROLES.index(None)] = goes_on[:, may_end, 0]
    for act_runs, role_runs in zip(clauses, _best_runs(roles, begins, goes_on), strict=True):
        meaning: list[Clause] = []
        for act, first, last in act_runs:
            end = words[last][0] if last < len(words) else len(text)
            marked = [
                (ROLES[role], words[max(start, first)][0], words[min(stop, last) - 1][1])
                for role, start, stop in role_runs
                if start < last and stop > first
            ]
            clause = Clause(ACTS[act], _spans(text, words[first][0], end, marked))
            if meaning and _are_one_clause(meaning[-1], clause):
                clause = Clause(clause.act, meaning.pop().spans + clause.spans)
            meaning.append(clause)
        yield tuple(meaning)


def _are_one_clause(first: Clause, second: Clause) -> bool:
    """Return whether one of two clauses with the same act cannot stand by itself."""
    if first.act is not second.act or first.act in (Act.REMARK, Act.LIMIT, Act.DO):
        return False
    lacks_destination = first.act is Act.PUT and not first.find(DESTINATIONS)
    # Words such as "good morning" or "after that" only lead into what follows.
    return (
        not first.find(NOUNS)
        or first.act in NEEDS
        or (lacks_destination and second.text.startswith("and ") and not first.has(Role.AT))
    )


def _best_runs(labels: Tensor, begins: Tensor, goes_on: Tensor) -> Iterator[list[_Run]]:
    """For each sample, divide the words into runs with one label each, by Viterbi's algorithm.

    The arguments are log-probabilities by sample, word and label: that the word has the label, that
    it begins a run, and that it continues one.
    """
    scores = labels[:, 0]
    steps = []
    for word in range(1, labels.shape[1]):
        best, best_label = scores.max(dim=1, keepdim=True)
        anew = best + begins[:, word]
        continued = scores + goes_on[:, word]
        steps.append((word, (anew > continued).tolist(), best_label[:, 0].tolist()))
        scores = torch.maximum(anew, continued) + labels[:, word]
    for sample, label in enumerate(scores.argmax(dim=1).tolist()):
        runs = []
        end = labels.shape[1]
        for word, is_new, label_before in reversed(steps):
            if is_new[sample][label]:
                runs.append(_Run(label, word, end))
                label, end = label_before[sample], word
        yield [_Run(label, 0, end), *reversed(runs)]


def _spans(
    text: str, position: int, end: int, marked: list[tuple[Role | None, int, int]]
) -> tuple[Span, ...]:
    """Cut the text from `position` to `end` at the marked stretches that have a role."""
    spans: list[Span] = []
    for role, start, stop in marked:
        if not (role and re.search(r"\w", text[start:stop])):
            continue
        gap = text[position:start]
        if spans and not gap.strip() and _is_unfinished(spans[-1], role):
            spans[-1] = Span(role, spans[-1].text + text[position:stop])
        else:
            spans += [Span(None, gap), Span(role, text[start:stop])]
        position = stop
    spans = [_as_possible(span) for span in spans]
    return tuple(span for span in (*spans, Span(None, text[position:end])) if span.text)


def _as_possible(span: Span) -> Span:
    """Correct the role of a word that cannot be a noun."""
    if span.role in NOUNS and span.text in ("the", "a", "then"):
        return Span(Role.WHEN if span.text == "then" else None, span.text)
    return span


def _is_unfinished(span: Span, next_role: Role) -> bool:
    """Return whether the span right after this one is really a part of it."""
    if span.role in TIMES:
        return next_role is span.role
    return span.role in NOUNS and next_role in NOUNS and span.text in DETERMINERS
