"""Gathering what a network is trained on, and holding a part of it out."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from random import Random

from ros_value_planner.reasoner.requests.reading.training.alfred import AlfredExamples
from ros_value_planner.reasoner.requests.reading.training.nouns import Lexicon
from ros_value_planner.reasoner.requests.reading.training.sentences import Example, read_examples

_EXAMPLES = Path(__file__).with_name("examples")
_HELD_OUT_EVERY = 30
# These files are for the English network alone. They would crowd out the other languages.
_ONLY_FOR_ENGLISH = "voices_"


@dataclass(frozen=True)
class Corpus:
    """Everything that a network is trained and calibrated on."""

    examples: list[Example]
    held_out: list[Example]
    lexicon: Lexicon
    alfred: AlfredExamples


def bundled_sentences(*, for_english: bool) -> list[Path]:
    files = sorted(_EXAMPLES.glob("*.txt"))
    return [path for path in files if for_english or not path.name.startswith(_ONLY_FOR_ENGLISH)]


def load_corpus(files: Iterable[Path], alfred: AlfredExamples, seed: int) -> Corpus:
    """Read the files of sentences and the bundled nouns, and hold a part of each out."""
    random = Random(seed)
    examples = list(dict.fromkeys(example for path in files for example in read_examples(path)))
    random.shuffle(examples)
    count = max(1, len(examples) // _HELD_OUT_EVERY)
    lexicon = Lexicon(_EXAMPLES / "nouns.yaml", _HELD_OUT_EVERY, random)
    return Corpus(examples[count:], examples[:count], lexicon, alfred)
