"""What a strange word means. The model chooses among the words that would make its clause readable.

A small model cannot tell "sanitise the counter" from "paint the counter", and nor can it say that
none will do. So where there is a sentence encoder, the two must agree, and the encoder be sure.
"""

import difflib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from ros_value_planner.language.port import OpenModel
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.model_client import Consultation
from ros_value_planner.reasoner.requests.words.draft import NotUnderstood
from ros_value_planner.reasoner.requests.words.english import FILLER
from ros_value_planner.reasoner.requests.words.reader import Reader

if TYPE_CHECKING:
    from ros_value_planner.language.port import Encode

_NONE = "something else"
_OFFERED, _MAX_ASKED = 4, 4
_TYPO, _SHORTEST_TYPO = 0.8, 5
# The least likeness of the two clauses, and of a verb or a noun to its stand-in.
_SAME_CLAUSE, _SAME_VERB, _SAME_NOUN = 0.76, 0.35, 0.49
_SIMULATED_LATENCY = 0.05


@dataclass(frozen=True)
class Guesser:
    reader: Reader
    model: Consultation
    prompts: Prompts
    load_encoder: "Callable[[], Encode] | None"

    def spellings(self, not_understood: Iterable[NotUnderstood]) -> dict[str, str]:
        known = {
            *self.reader.book.verbs,
            *FILLER,
            *" ".join(self.reader.nouns.every_text()).split(),
        }
        strange = (w for part in not_understood for w in part.strange if len(w) >= _SHORTEST_TYPO)
        close = ((w, difflib.get_close_matches(w, sorted(known), 1, _TYPO)) for w in strange)
        return {word: found[0] for word, found in close if found and _is_a_slip(word, found[0])}

    async def meanings(self, not_understood: Iterable[NotUnderstood]) -> dict[str, str]:
        model, found = self.model.advisor.model, {}
        if model is None or (isinstance(model, OpenModel) and not self.load_encoder):
            return {}
        for part in [part for part in not_understood if len(part.strange) == 1][:_MAX_ASKED]:
            (word,) = part.strange
            ranking = partial(self._options, part)
            options = await self.model.bus.compute(ranking, latency=_SIMULATED_LATENCY)
            if options:
                texts = [part.text.replace(word, option) for option in options]
                texts += [_NONE] * (not isinstance(model, OpenModel))
                prompt = self.prompts.fill("request_word", clause=part.text, word=word)
                chosen = await self.model.choose("reader", prompt, texts, "It means:")
                is_sure = chosen == 0 or not (chosen is None or isinstance(model, OpenModel))
                if is_sure and chosen is not None and chosen < len(options):
                    found[word] = options[chosen]
        return found

    def _options(self, part: NotUnderstood) -> list[str]:
        """The likeliest first; none if the encoder finds none like enough."""
        (word,), is_verb = part.strange, bool(part.parts and part.parts.phrases)
        known = (
            self.reader.matcher.verbs_for(part.parts)
            if is_verb and part.parts
            else self.reader.nouns.present()
        )
        drafts = ((option, self.reader.read(part.text, {word: option})) for option in known)
        options = [option for option, draft in drafts if draft.tasks and not draft.not_understood]
        if not (options and self.load_encoder):
            return options
        encode = self.load_encoder()
        words = encode([word, *options])
        clauses = encode([part.text, *(part.text.replace(word, option) for option in options)])
        by_word, by_clause = words[1:] @ words[0], clauses[1:] @ clauses[0]
        ranks = (-(by_clause if is_verb else by_word)).argsort()[:_OFFERED]
        is_like = by_word[ranks[0]] >= (_SAME_VERB if is_verb else _SAME_NOUN)
        is_sure = is_like and (not is_verb or by_clause[ranks[0]] >= _SAME_CLAUSE)
        is_served = not isinstance(self.model.advisor.model, OpenModel)
        return [options[rank] for rank in ranks] if is_sure or is_served else []


def _is_a_slip(word: str, known: str) -> bool:
    """As "watre" is for "water", and "paint" is not for "plant"."""
    if len(word) != len(known):
        return known not in FILLER or word[0] == known[0]  # or "hoover" would vanish as "over"
    changed = sum(a != b for a, b in zip(word, known, strict=True))
    return changed == 1 or (changed == 2 and sorted(word) == sorted(known))
