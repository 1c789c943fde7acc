"""Reading a household's wishes, one clause at a time.

The model only chooses: among the sorts of wish, among the clause's own words, and among the home's
kinds. A clause is used whole or not at all.
"""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

from ros_value_planner.errors import InputError, Place
from ros_value_planner.language.interface import (
    LabelTask,
    LanguageModel,
    enum_schema,
    object_schema,
    sorting_task,
)
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.requests.reading.english import DETERMINERS, plurals
from ros_value_planner.reasoner.wishes.wishes_file import Slot, WishesFile, WishForm
from ros_value_planner.world.homes.placement_examples import normalize_label
from ros_value_planner.world.knowledge import Knowledge
from ros_value_planner.world.state import State

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode

MAX_CLAUSES = 30
# The model is asked about this many kinds: those whose embeddings are nearest to the words.
_CANDIDATE_KINDS = 25
_MAX_CLAUSE_WORDS = 40
_MAX_SLOT_WORDS = 3
_MAX_REPLY_TOKENS = 60
_SURE_OF_FORM = 0.5
_CLAUSE_END = re.compile(
    r"[.;!?:](?!\d|m\b)|\n|,? but\b|,? (?:and|so|because)(?= (?:i|we|you|he|she|my|our|please|keep|"
    r"never|always|do|don't|no|stay|leave)\b)"
    r"|,(?= (?:i|we|keep|never|always|do|don't|stay|leave)\b)",
    re.IGNORECASE,
)
_CONDITION = re.compile(
    r"\b(?:if|unless|except|when|whenever|while|only|apart from|"
    r"weekends?|tonight|tomorrow|\w+days?)\b",
    re.IGNORECASE,
)
_TIME = re.compile(
    r"\d|\b(?:night|nights|overnight|mornings?|afternoons?|evenings?|noon|midnight|bedtime|before|"
    r"after|until|between|during)\b",
    re.IGNORECASE,
)
_HOURS = r"([01][0-9]|2[0-3]):[0-5][0-9]-([01][0-9]|2[0-3]):[0-5][0-9]"


class Named(NamedTuple):
    """The words of a slot, and the kinds that they stand for."""

    words: str
    kinds: tuple[str, ...]


class Wish(NamedTuple):
    """A clause that was understood."""

    text: str
    form: WishForm
    slots: Mapping[Slot, Named]
    hours: tuple[str, ...] = ()


class Unused(NamedTuple):
    """A clause that was not understood, and the reason."""

    text: str
    reason: str


class _NotUsableError(Exception):
    pass


def clauses_of(text: str) -> list[str]:
    """Split a text into clauses. Raise InputError if it has none, or too many."""
    parts = _CLAUSE_END.split(text.replace("\u2019", "'"))
    clauses = [" ".join(part.split()).strip(" ,-*") for part in parts if re.search(r"\w", part)]
    if not 1 <= len(clauses) <= MAX_CLAUSES:
        raise InputError(Place("TEXT"), f"give 1 to {MAX_CLAUSES} sentences, not {len(clauses)}")
    return clauses


@dataclass(frozen=True)
class WishReader:
    """Reads wishes about one home. Its methods raise ModelError if the model fails."""

    settings: WishesFile
    knowledge: Knowledge
    home: State
    model: LanguageModel
    prompts: Prompts
    load_encoder: "Callable[[], Encode] | None" = None

    @property
    def forms(self) -> Mapping[str, WishForm]:
        return self.settings.wishes

    def read(self, clause: str) -> list[Wish] | Unused:
        """Return the clause's wish, or one for each thing if it lists several."""
        try:
            return self._read(clause)
        except _NotUsableError as error:
            return Unused(clause, str(error))

    def _read(self, clause: str) -> list[Wish]:
        if len(clause.split()) > _MAX_CLAUSE_WORDS:
            raise _NotUsableError(f"it has more than {_MAX_CLAUSE_WORDS} words")
        form = self._form_of(clause)
        if not form.slots:
            return [Wish(clause, form, {})]
        if condition := _CONDITION.search(clause):
            raise _NotUsableError(f"a rule cannot hold its condition ('{condition[0]}')")
        has_time = bool(_TIME.search(clause))
        if has_time and not form.takes_hours:
            raise _NotUsableError("this sort of rule cannot have hours")
        has_numbers = bool(re.search(r"\d", clause))
        reply = self._fill_slots(clause, form, has_numbers)
        hours = tuple(reply["hours"].split("-")) if has_numbers else self._named_hours(clause)
        if has_time and len(set(hours)) < 2:
            raise _NotUsableError("its hours were not understood")
        first, *others = form.slots
        shared = {slot: self._named(reply[slot], form.slots[slot]) for slot in others}
        listed = _list_around(reply[first], clause)
        self._check_nothing_is_left(clause, [*listed, *(reply[slot] for slot in others)])
        return [
            Wish(clause, form, {first: self._named(words, form.slots[first]), **shared}, hours)
            for words in listed
        ]

    def _named_hours(self, clause: str) -> tuple[str, ...]:
        """Return the hours of the one time of day that the clause names, or else nothing."""
        words = {word.removesuffix("s") for word in _words_in(clause)}
        named = {hours for word, hours in self.settings.times_of_day.items() if word in words}
        is_plain = len(named) == 1 and words.isdisjoint(("before", "after", "until", "between"))
        return named.pop() if is_plain else ()

    def _form_of(self, clause: str) -> WishForm:
        examples = {name: [e.text for e in form.examples] for name, form in self.forms.items()}
        task = sorting_task(self.prompts.fill("wish", wishes=", ".join(self.forms)), examples)
        (scores,) = self.model.label(task, [clause[:1].upper() + clause[1:]]).rows
        form = list(self.forms.values())[scores.index(max(scores))]
        if not (form.slots or form.weighs):
            raise _NotUsableError("it is not a sort of wish that the robot can follow")
        if math.exp(max(scores)) < _SURE_OF_FORM:
            raise _NotUsableError("the model is not sure what it asks for")
        return form

    def _fill_slots(self, clause: str, form: WishForm, has_numbers: bool) -> dict[str, str]:
        fields = {slot: enum_schema(_phrases_in(clause)) for slot in form.slots}
        hours = {"hours": {"type": "string", "pattern": f"^{_HOURS}$"}} if has_numbers else {}
        schema = object_schema(**fields, **hours)
        examples = "\n".join(
            f"Sentence: {example.text}\n{json.dumps(filled)}"
            for other in self.forms.values()
            for example in other.examples
            if (filled := example.model_dump(exclude={"text"}, exclude_defaults=True))
        )
        prompt = self.prompts.fill("wish_slots", examples=examples, sentence=clause)
        return dict(self.model.write(prompt, schema, _MAX_REPLY_TOKENS).checked(schema))

    def _check_nothing_is_left(self, clause: str, used: Sequence[str]) -> None:
        """Refuse a clause that names a room or a thing which its rule would not mention."""
        rest = " ".join(_words_in(clause))
        for words in used:
            rest = re.sub(rf"\b{re.escape(words)}\b", " ", rest)
        resident_kinds = {kind for kind, entry in self.knowledge.kinds.items() if entry.needs}
        for kind in {entry.kind for entry in self.home.universe.objects.values()} - resident_kinds:
            if any(f" {spelling} " in f" {rest} " for spelling in _spellings(kind)):
                raise _NotUsableError(f"its rule would leave out '{normalize_label(kind)}'")

    def _named(self, words: str, type_: str) -> Named:
        """Return the kinds of this type that the words stand for."""
        universe = self.home.universe
        kinds = sorted({universe.objects[name].kind for name in universe.members[type_]})
        is_item = type_ == self.knowledge.vocabulary.item_type
        if is_item:
            # Items come and go, so the kinds that the home lacks today count too.
            known = (kind for kind, entry in self.knowledge.kinds.items() if entry.type == type_)
            kinds = sorted({*kinds, *known})
        found = [kind for kind in kinds if words in _spellings(kind)]
        if is_item or not found:
            found = sorted({*found, *self._kinds_that_count_as(words, kinds)})
        if not found:
            raise _NotUsableError(f"this home has nothing that counts as '{words}'")
        return Named(words, tuple(found))

    def _kinds_that_count_as(self, words: str, kinds: Sequence[str]) -> list[str]:
        if self.load_encoder and kinds:
            vectors = self.load_encoder()([words, *map(normalize_label, kinds)])
            nearest = (vectors[1:] @ vectors[0]).argsort()[-_CANDIDATE_KINDS:]
            kinds = [kinds[index] for index in nearest]
        lines = (line.rpartition(": ") for line in self.prompts.lines("wish_kinds_examples"))
        examples = tuple((text, answer) for text, _, answer in lines)
        task = LabelTask(self.prompts.fill("wish_kinds"), ("yes", "no"), examples)
        texts = [f'{normalize_label(kind)} - counts as "{words}"' for kind in kinds]
        rows = self.model.label(task, texts).rows
        return [kind for kind, (yes, no) in zip(kinds, rows, strict=True) if yes > no]


def _words_in(clause: str) -> list[str]:
    return re.findall(r"[\w']+", clause.lower().replace("_", " "))


def _phrases_in(clause: str) -> list[str]:
    """Return each run of a few words that could name something."""
    words = _words_in(clause)
    runs = (words[i : i + n] for i in range(len(words)) for n in range(1, _MAX_SLOT_WORDS + 1))
    return [" ".join(run) for run in runs if not {*DETERMINERS, "and", "or"} & set(run)] or words


def _list_around(words: str, clause: str) -> list[str]:
    """Return the entries of the list that these words are part of, as in 'knives and matches'."""
    determiner = rf"(?:(?:{'|'.join(sorted(DETERMINERS))}) )?"
    joint = rf"(?:,? (?:and|or) |, ){determiner}"
    found = re.search(
        rf"(?:[\w']+{joint})*\b{re.escape(words)}\b(?:{joint}[\w']+)*", clause.lower()
    )
    entries = re.split(joint, found[0]) if found else [words]
    return [entry for entry in entries if entry != "please"]


def _spellings(kind: str) -> tuple[str, ...]:
    label = normalize_label(kind)
    return label, *plurals(label)
