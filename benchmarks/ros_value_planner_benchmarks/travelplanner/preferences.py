"""Reads the preferences in a travel query by keywords, and asks the model if those are unclear.

With no model, an unclear preference gets the answer that is listed first.
"""

import re
from collections.abc import Mapping
from typing import TypeVar

from ros_value_planner.language.interface import LanguageModel

T = TypeVar("T")

ENTIRE = "Entire home/apt"
PRIVATE = "Private room"
SHARED = "Shared room"
ANY_ROOM = frozenset({ENTIRE, PRIVATE, SHARED})
FLIGHT = "flight"
DRIVING = "self-driving"
TAXI = "taxi"

_CLAUSE_END = r"[.?!;:,]|\b(?:but|however|so|as we|since|because|while|although|though|and)\b"
_NEGATION = (
    r"\b(?:no|not|non|never|neither|nor|without|cannot|avoid\w*|exclud\w+|except|skip\w*|"
    r"refrain\w*|against|instead of|rather than|other than|dislike|hate|afraid|unable|"
    r"rul\w+ out|steer\w* clear|stay\w* away|off the table|out of the question)\b|n't\b|-free\b"
)
_FORBIDDING = r"\b(?:restrict|prohibit|forbid|ban\b|bans\b|disallow|mind\b|object)"
_LODGING = r"(?:rooms?|homes?|houses?|apartments?|places?|units?|spaces?|accommodations?|lodgings?)"
_ROOM_CUES = {
    ENTIRE: rf"\b(?:entire|whole|full|complete)(?:,? \w+)? {_LODGING}|{_LODGING} .*\bentire$",
    PRIVATE: rf"\bprivate(?:,? [\w-]+)? (?:bed)?{_LODGING}|{_LODGING} .*\bprivate\b",
    SHARED: r"\b(?:un|non)?shar(?:e|ed|ing)\b|\bdorm",
}
_RULE_CUES = {
    "smoking": r"\bsmok|\bcigar",
    "parties": r"\bpart(?:ies|ying)\b|\bparty[- ]friendly|\b(?:host|throw|hold|to)\w* (?:a )?party"
    r"\b(?! of)|\bgatherings?\b|\bcelebrations?\b",
    "children under 10": r"\bchild|\bkids?\b|\btoddler|\binfant|\bbab(?:y|ies)\b|"
    r"\b(?:little|young\w*) ones|\bfamily-friendly",
    "visitors": r"\bvisitor|\bguest-friendly|\b(?:allow|permit|invit|host|hav|receiv|welcom)\w* "
    r"guests",
    "pets": r"\bpets?\b|\bdogs?\b|\bcats?\b|\banimals?\b|\bpupp|\bfurry",
}
_MODE_CUES = {
    FLIGHT: r"\b(?:flights?|fly|flying|air|airlines?|(?:air|aero)?planes?|aircraft|airfares?)\b",
    DRIVING: r"\bdriv(?:e|es|ing|en)\b|\b(?:rental|own|rent\w* a) (?:car|vehicle)|\bcar rental|"
    r"behind the wheel",
    TAXI: r"\b(?:taxis?|cabs?)\b",
}
_CUISINES = "American", "Chinese", "French", "Indian", "Italian", "Mediterranean", "Mexican"
_CUISINE_CUES = {name: rf"\b{name}\b" for name in (*_CUISINES, "Seafood", "Pizza")} | {
    "BBQ": r"\b(?:bbq|barbecue)\b",
    "Fast Food": r"\bfast[- ]food\b",
}


def _has(pattern: str, text: str) -> bool:
    return bool(re.search(pattern, text, re.IGNORECASE))


def _is_negated(clause: str) -> bool:
    """Return whether a clause is negative.

    Two negatives cancel, as in "do not restrict parties".
    """
    return _has(_NEGATION, clause) and not _has(_FORBIDDING, clause)


class Preferences:
    """The room types, house rules, cuisines and transport that one query asks for."""

    def __init__(self, query: str, model: LanguageModel | None) -> None:
        self._query = query.replace("\u2019", "'")
        self._model = model
        self._clauses = [clause.strip() for clause in re.split(_CLAUSE_END, self._query)]
        # The questions that keywords could not answer.
        self.unclear: list[str] = []

    def room_types(self) -> frozenset[str]:
        allowed = ANY_ROOM
        for kind, cue in _ROOM_CUES.items():
            for clause in self._mentions(cue):
                is_refused = _has(_NEGATION + r"|\b(?:un|non)shared", clause)
                # In "private rooms that are not shared", the negation is not about privacy.
                if kind != SHARED:
                    is_refused = _is_negated(re.split(cue, clause, flags=re.IGNORECASE)[0])
                allowed &= ANY_ROOM - {kind} if is_refused else {kind}
        return allowed or self._ask_model(
            "What kind of room do they want?",
            {
                "any room that is not shared": ANY_ROOM - {SHARED},
                "an entire room": frozenset({ENTIRE}),
                "a private room": frozenset({PRIVATE}),
                "a shared room": frozenset({SHARED}),
            },
        )

    def house_rules(self) -> frozenset[str]:
        """Return what the lodging must allow."""
        return self._wanted(_RULE_CUES, "lodging that allows {}")

    def cuisines(self) -> frozenset[str]:
        return self._wanted(_CUISINE_CUES, "{} food")

    def banned_modes(self) -> frozenset[str]:
        mentions = {mode: self._mentions(cue) for mode, cue in _MODE_CUES.items()}
        named = {mode: clauses for mode, clauses in mentions.items() if clauses}
        banned = frozenset(mode for mode in named if any(map(_is_negated, named[mode])))
        if len(banned) == 1 or not named:
            return banned
        options = {f"they avoid {' and '.join(sorted(banned)) or 'nothing'}": banned}
        options |= {f"they avoid {mode}": frozenset({mode}) for mode in (FLIGHT, DRIVING)}
        return self._ask_model("Which way of travelling do they avoid?", options)

    def _mentions(self, cue: str) -> list[str]:
        return [clause for clause in self._clauses if _has(cue, clause)]

    def _wanted(self, cues: Mapping[str, str], thing: str) -> frozenset[str]:
        def is_wanted(name: str) -> bool:
            # "Non-shared rooms that allow pets" says nothing against pets.
            clauses = [
                re.sub(r"(?i)\b(?:non|not)\b[\w -]{0,12}shared", "", clause)
                for clause in self._mentions(cues[name])
            ]
            if not clauses:
                return False
            if not all(map(_is_negated, clauses)):
                return True
            what = thing.format(name)
            answers = {f"they want {what}": True, f"they do not want {what}": False}
            return self._ask_model(f"Do they want {what}?", answers)

        return frozenset(filter(is_wanted, cues))

    def _ask_model(self, question: str, answers: Mapping[str, T]) -> T:
        """Record an unclear question, and return the model's answer or else the first one."""
        self.unclear.append(question)
        options = list(answers)
        if self._model is None:
            return answers[options[0]]
        prompt = f"Some travellers wrote: {self._query}\n{question}"
        scores = self._model.choose(prompt, "The answer is:", options).scores
        return answers[options[scores.index(max(scores))]]
