"""Reading what the rules cannot: guessing unknown words, or letting a model write the request."""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING, Any

from ros_value_planner.language.interface import (
    InspectableModel,
    Schema,
    array_schema,
    enum_schema,
    object_schema,
    string_schema,
)
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.literal_grammar import LiteralGrammar
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.reasoner.requests.words.clauses import Clause
from ros_value_planner.reasoner.requests.words.constraint_clauses import budget_constraint
from ros_value_planner.reasoner.requests.words.draft import NotUnderstood
from ros_value_planner.reasoner.requests.words.english import FILLER
from ros_value_planner.reasoner.requests.words.reader import Reader
from ros_value_planner.world.clock import clock_text
from ros_value_planner.world.facts import conjunction_text
from ros_value_planner.world.requests.model import (
    Ambiguity,
    Constraint,
    ConstraintKind,
    Request,
    Subtask,
)

if TYPE_CHECKING:
    from ros_value_planner.language.interface import Encode

_NO_OPTION = "something else"
_MAX_OPTIONS = 4
_MAX_WORDS_ASKED = 4
_MIN_TYPO_SIMILARITY = 0.8
_MIN_TYPO_LENGTH = 5
# The sentence encoder must find a replacement at least this similar to the original.
_MIN_CLAUSE_SIMILARITY = 0.76
_MIN_VERB_SIMILARITY = 0.35
_MIN_NOUN_SIMILARITY = 0.49
_SIMULATED_LATENCY = 0.05

# These limit a request that a model writes.
_MAX_ENTRIES = 8
_MAX_LITERALS = 12
_MAX_SENTENCE_CHARACTERS = 80
_MAX_TOKENS = 700
_NO_TIME = "none"
_KINDS_WITH_SUBTASKS = (ConstraintKind.DEADLINE, ConstraintKind.WINDOW, ConstraintKind.ORDER)


@dataclass(frozen=True)
class WordGuesser:
    """Finds known words to put in place of unknown ones.

    The model chooses among the words that would make the clause readable. A small local model
    cannot tell "sanitise the counter" from "paint the counter", and it cannot answer that no word
    fits. So its choice counts only if the sentence encoder is sure of the same word.
    """

    reader: Reader
    consultation: Consultation
    prompts: Prompts
    load_encoder: "Callable[[], Encode] | None"

    def correct_typos(self, not_understood: Iterable[NotUnderstood]) -> dict[str, str]:
        """Map each unknown word that looks like a typing error to the correct word."""
        noun_words = " ".join(self.reader.nouns.all_texts()).split()
        known = sorted({*self.reader.phrasebook.verbs, *FILLER, *noun_words})
        unknown_words = [word for part in not_understood for word in part.unknown_words]
        corrections = {}
        for word in unknown_words:
            if len(word) >= _MIN_TYPO_LENGTH:
                close = difflib.get_close_matches(word, known, n=1, cutoff=_MIN_TYPO_SIMILARITY)
                if close and _is_typo_for(word, close[0]):
                    corrections[word] = close[0]
        return corrections

    async def guess_meanings(self, not_understood: Iterable[NotUnderstood]) -> dict[str, str]:
        """Ask the model about each clause that has one unknown word, and map it to a known word."""
        if self.consultation.model_client.model is None or (
            self._is_local and not self.load_encoder
        ):
            return {}
        with_one_word = [part for part in not_understood if len(part.unknown_words) == 1]
        meanings = {}
        for part in with_one_word[:_MAX_WORDS_ASKED]:
            (word,) = part.unknown_words
            if meaning := await self._guess_meaning(word, part):
                meanings[word] = meaning
        return meanings

    @property
    def _is_local(self) -> bool:
        return isinstance(self.consultation.model_client.model, InspectableModel)

    async def _guess_meaning(self, word: str, part: NotUnderstood) -> str | None:
        find_options = partial(self._ranked_options, word, part)
        options = await self.consultation.bus.compute(find_options, latency=_SIMULATED_LATENCY)
        if not options:
            return None
        answers = [part.text.replace(word, option) for option in options]
        if not self._is_local:
            answers.append(_NO_OPTION)
        prompt = self.prompts.fill("request_word", clause=part.text, word=word)
        chosen = await self.consultation.choose("reader", prompt, answers, "It means:")
        if chosen is None or chosen >= len(options):
            return None
        agrees_with_encoder = chosen == 0
        return options[chosen] if agrees_with_encoder or not self._is_local else None

    def _ranked_options(self, word: str, part: NotUnderstood) -> list[str]:
        """Return the words that would make the clause readable, the likeliest first.

        For a local model, return none unless the encoder finds the first one similar enough.
        """
        if part.parsed and part.parsed.phrases:
            is_verb = True
            candidates = self.reader.matcher.verbs_for(part.parsed)
        else:
            is_verb = False
            candidates = self.reader.nouns.kinds_present()
        options = []
        for candidate in candidates:
            draft = self.reader.read(part.text, {word: candidate})
            if draft.tasks and not draft.not_understood:
                options.append(candidate)
        if not (options and self.load_encoder):
            return options

        encode = self.load_encoder()
        word_vectors = encode([word, *options])
        clause_vectors = encode([part.text, *(part.text.replace(word, o) for o in options)])
        word_similarity = word_vectors[1:] @ word_vectors[0]
        clause_similarity = clause_vectors[1:] @ clause_vectors[0]
        similarity = clause_similarity if is_verb else word_similarity
        ranks = (-similarity).argsort()[:_MAX_OPTIONS]
        best = ranks[0]
        if is_verb:
            is_sure = (
                word_similarity[best] >= _MIN_VERB_SIMILARITY
                and clause_similarity[best] >= _MIN_CLAUSE_SIMILARITY
            )
        else:
            is_sure = word_similarity[best] >= _MIN_NOUN_SIMILARITY
        return [options[rank] for rank in ranks] if is_sure or not self._is_local else []


def _is_typo_for(word: str, known: str) -> bool:
    """Return whether `word` is a typo: "watre" is one for "water", but "paint" not for "plant"."""
    if len(word) != len(known):
        # Without this check, "hoover" would become the filler word "over", and be ignored.
        return known not in FILLER or word[0] == known[0]
    changed = sum(a != b for a, b in zip(word, known, strict=True))
    return changed == 1 or (changed == 2 and sorted(word) == sorted(known))


async def write_request_with_model(
    request: Request, text: str, reader: Reader, consultation: Consultation, prompts: Prompts
) -> Request | None:
    """Let a large model write the whole request, under a grammar that is built from the scene.

    The rules still read the times and amounts in the normalised `text`. The model can only choose
    among those times, and a time that it does not use is reported as not understood. Return None
    if the model gives no usable reply.
    """
    state = reader.nouns.state
    clauses = reader.clauses(text, {})
    times = _times_by_text(clauses)
    grammar = LiteralGrammar(state, frozenset(reader.settings.words.passing))
    prompt = prompts.fill(
        "request",
        request=request.text,
        now=clock_text(reader.clock),
        predicates=grammar.signatures,
        facts=grammar.facts,
    )
    schema = _request_schema(grammar.schema, [_NO_TIME, *times], list(state.universe.objects))
    reply = await consultation.write("reader", prompt, schema, _MAX_TOKENS)
    if reply is None:
        return None
    subtasks = tuple(
        Subtask(f"goal_{number}", conjunction_text(entry["goal"]), entry["description"])
        for number, entry in enumerate(reply["subtasks"], 1)
    )
    constraints = [_read_constraint(entry, times) for entry in reply["constraints"]]
    used = {time for entry in constraints for time in (entry.start, entry.end)}
    unused_times = [time_text for time_text, time in times.items() if time not in used]
    for clause in clauses:
        for amount in clause.amounts:
            if budget := budget_constraint(amount, reader.settings):
                constraints.append(budget)
    return replace(
        request,
        subtasks=subtasks,
        constraints=tuple(constraints),
        not_understood=(*reply["not_understood"], *unused_times),
        ambiguities=tuple(map(Ambiguity, reply["questions"])),
    )


def _times_by_text(clauses: list[Clause]) -> dict[str, float]:
    times = [time for clause in clauses for time in clause.times]
    moments = [moment for time in times for moment in (time.start, time.time)]
    return {clock_text(moment): moment for moment in moments if moment}


def _request_schema(literal: Schema, times: list[str], objects: list[str]) -> Schema:
    kinds = [kind for kind in ConstraintKind if kind and kind is not ConstraintKind.BUDGET]
    subtask_number = {"type": "integer", "minimum": 1, "maximum": _MAX_ENTRIES}
    constraint = object_schema(
        kind=enum_schema(kinds),
        subtasks=array_schema(subtask_number, 0, _MAX_ENTRIES),
        things=array_schema(enum_schema(objects), 0, _MAX_ENTRIES),
        start=enum_schema(times),
        end=enum_schema(times),
    )
    subtask = object_schema(
        description=string_schema(_MAX_SENTENCE_CHARACTERS),
        goal=array_schema(literal, 1, _MAX_LITERALS),
    )
    return object_schema(
        subtasks=array_schema(subtask, 0, _MAX_ENTRIES),
        constraints=array_schema(constraint, 0, _MAX_ENTRIES),
        questions=array_schema(string_schema(_MAX_SENTENCE_CHARACTERS), 0, 2),
        not_understood=array_schema(string_schema(_MAX_SENTENCE_CHARACTERS), 0, 3),
    )


def _read_constraint(entry: Any, times: dict[str, float]) -> Constraint:
    """Return a constraint that the model wrote, without the fields that its kind does not use."""
    kind = entry["kind"]
    has_end = kind != ConstraintKind.ORDER
    has_start = has_end and kind != ConstraintKind.DEADLINE
    start = times.get(entry["start"], 0.0) if has_start else 0.0
    end = times.get(entry["end"], 0.0) if has_end else 0.0
    if kind in _KINDS_WITH_SUBTASKS:
        subtasks = tuple(f"goal_{number}" for number in entry["subtasks"])
        return Constraint(kind, subtasks, start=start, end=end)
    return Constraint(kind, things=tuple(entry["things"]), start=start, end=end)
