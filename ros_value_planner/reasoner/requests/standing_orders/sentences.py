"""Splitting the words of a standing order into when it applies, and what is to be done."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from ros_value_planner.reasoner.requests.linking.chores import Phrasebook
from ros_value_planner.reasoner.requests.reading.english import (
    DETERMINERS,
    PREPOSITIONS,
    either,
    words,
)
from ros_value_planner.reasoner.requests.reading.times import find_times
from ros_value_planner.reasoner.requests.standing_orders.events import SaidEvent, take_event
from ros_value_planner.reasoner.requests.standing_orders.repeats import GAP, Repeat, take_repeat

COURTESY = either(
    """please; pls; kindly; thanks; thank you; hi; hey; hello; robot; ok; okay; oh; also; and; just
    (?:could|can|would|will) you; i(?:'d| would) like you to; i (?:want|need) you to
    you (?:must|should); (?:remember|make sure|be sure|don't forget) to"""
)
# This matches words that ask for nothing, with the punctuation and the gaps between them.
NOTHING = rf"(?:\W|\b{COURTESY}\b)*+"
_CLAUSE_START = (
    rf"(?:^|(?<=[,;:.!?\n{GAP}-])|(?<=\bbut )|(?<=\bso )|(?<=\band ))(?P<lead>{NOTHING})"
)
_FROM_NOW_ON = either(
    """from (?:now|today|here) on(?:wards?)?; in (?:the )?future; going forward(?=,); henceforth
    as a rule; at all times; permanently; for good(?= ?(?:[,.!]|$))
    (?:(?<=alone )|(?<=, ))for ?ever; until further notice
    make it a (?:habit|rule|routine)(?: to| that)?; as a (?:habit|routine|standing order)
    (?:new )?(?:standing order|rule)(?=:); (?<=, )ever(?= ?(?:[,.!]|$))"""
)
_ALWAYS = re.compile(
    rf"\b{_FROM_NOW_ON}\b|(?<!\bas )(?<!\blike )(?<!\byou )\balways(?= ?(?:[,.!{GAP}]|$))"
    rf"|(?<=\bi )always(?= (?:want|need|like)\b)|(?<=\bshould )always|(?<=\bmust )always"
    rf"|{_CLAUSE_START}always\b"
)
# After "never", these words start no command, as in "wash it by hand, never in the machine".
_NO_COMMAND = DETERMINERS | PREPOSITIONS
_NO_COMMAND |= words("mind forget worry more above before after late later have been thought")
_NEVER = re.compile(
    rf"{_CLAUSE_START}(?:you(?:'re| are) )?"
    r"(?:never(?:,? ever)?(?: to)?|(?:don'?t|do not)(?: you)? ever)"
    rf"(?: again)? (?!(?:{'|'.join(sorted(_NO_COMMAND))})\b|\w+ed\b)"
)
_NEVER_PASSIVE = re.compile(
    r"^(?P<thing>[\w' ]+) (?:(?:must|should|may) never|(?:is|are) never to)"
    r" be (?:moved|touched|used)"
)
_NO_MORE = re.compile(rf"^({NOTHING}(?:don'?t|do not) [\w' ]+?),? (?:any ?more|ever again|ever)\b")
_WHERE_IT_IS = (
    r"(?:(?:exactly |just |right )?where(?:ver)? (?:it is|it's|they are|they're|i \w+ \w+))"
)
_QUESTION = re.compile(
    r"^\W*(?:what|which|who|why|how|where|is|are|was|were|did|does|has|do (?:you|i|we)"
    r"|have (?:you|i|we)|when (?:is|was|did|does|do|will|are))\b(?! it possible| you able| about)"
)
_REMINDS = re.compile(
    r"\b(?:(?:remind|(?:nudge|prompt)(?= me| us)) (?P<who>[\w-]+)"
    r"|(?:set|give me|i need|i want|i'd like) (?:me |up )?a (?:reminder|nudge)"
    r"|don't let me forget|(?P<tells>tell me|let me know))\b"
    r"(?!,? (?:again,? )?(?:where|what|which|who|how|whether|if|is|are|did|do"
    r"|when (?:is|was|did))\b)"
)
_CONNECTIVE = re.compile(r"\b(?:to|that|about|of)\b|:(?!\d)")
_CONNECTIVES_TRIED = 5
_SEGMENT_BREAK = re.compile(r"[,;:.!?\n](?!\d)| - |\b(?:because|since|so|but)\b")
# A reply with these words adds a time, so it must not take the place of the old one.
_ADDS = re.compile(r"^\W*and\b|\b(?:also|too|as well)\b")
_FILLER = (
    rf"(?:{NOTHING}\b(?:no|actually|sorry|make (?:it|that)|instead|rather|i mean)\b)*{NOTHING}"
)


@dataclass(frozen=True)
class OrderSentence:
    """Words that may give a standing order."""

    repeat: Repeat
    event: SaidEvent | None
    # These are the words, with a GAP for each phrase that says when.
    gapped: str
    # The same, with the times of day still in it.
    gapped_days: str
    # The words have "always", "from now on" or the like.
    is_always: bool = False
    is_never: bool = False
    is_reminder: bool = False
    # The words as they were said, for a reminder that is not repeated.
    text: str = ""

    @property
    def rest(self) -> str:
        """The words that say what is to be done."""
        return without_gaps(self.gapped)

    @property
    def is_repeated(self) -> bool:
        is_each_time = self.event and self.event.is_each_time
        return bool(self.repeat.is_repeated or self.is_always or self.is_never or is_each_time)

    @property
    def opens_with_when(self) -> bool:
        """Whether a phrase that says when comes first. It is then for all of its sentence."""
        return bool(re.fullmatch(NOTHING, self.gapped.partition(GAP)[0]))

    @property
    def ends_with_when(self) -> bool:
        return bool(re.fullmatch(NOTHING, self.gapped.rpartition(GAP)[2]))

    @property
    def hosts(self) -> list[str]:
        """The words of each clause that says it is repeated, or else of the clause beside it."""
        segments = _SEGMENT_BREAK.split(self.gapped_days)
        worded = [i for i, each in enumerate(segments) if not re.fullmatch(NOTHING, each)]
        gaps = [index for index, each in enumerate(segments) if GAP in each]
        nearest = {min(worded, key=lambda i: (abs(i - gap), -i)) for gap in gaps if worded}
        return [without_gaps(take_repeat(segments[index])[1]) for index in sorted(nearest)]

    def changed_by(self, reply: str) -> "OrderSentence | None":
        """Return the order after a reply that only says when, or None for any other reply."""
        if _ADDS.search(reply):
            return None
        for phrase in self._completions(reply):
            repeat, gapped = take_repeat(phrase)
            if GAP in gapped and re.fullmatch(_FILLER, gapped):
                return replace(self, repeat=self.repeat.changed_by(repeat))
        return None

    def _completions(self, reply: str) -> Iterator[str]:
        """Yield the reply, and then the phrases that it may be short for."""
        yield re.sub(r"\bmake (?:it|that) (?=\d|\w+\W*(?:instead|$))", "at ", reply)
        core = re.sub(rf"^{_FILLER}(?:on )?|\W*$", "", reply)
        if half := re.fullmatch(r"([ap])\.?m", core):
            yield "in the morning" if half[1] == "a" else "in the afternoon"
        if self.repeat.frequency == "MONTHLY":
            yield f"the {core.removeprefix('the ')} of every month"
        yield from (f"in the {core}", f"at {core}", f"from {core}")
        if self.repeat.frequency == "WEEKLY" or self.repeat.days:
            yield f"every {core}"


def without_gaps(text: str) -> str:
    """Close the gaps, and drop the punctuation that only set them off."""
    gaps = rf"(?:,? ?{GAP}(?:,? and(?= {GAP}))?)+[,:]?(?: then\b)?"
    text = re.sub(gaps, lambda gap: ", " if gap[0].count(",") == 1 else " ", text)
    text = re.sub(r" (?=[,.;!?])", "", re.sub(" +", " ", text))
    return re.sub(r"^[\s,.:;!-]+|[\s,.:;!-]+$", "", text)


def is_question(text: str) -> bool:
    return bool(_QUESTION.match(text))


def split_order(text: str, phrasebook: Phrasebook) -> OrderSentence | None:
    """Return the parts of normalised words, or None if they clearly give no standing order."""
    text = text.replace(GAP, " ")
    if is_question(text):
        return None
    if reminds := _REMINDS.search(text):
        said = re.sub(r"(?<=reminder )for (?=\d|\w+ (?:o'clock|to|past)\b)", "at ", text)
        sentence = _split_reminder(said, reminds.end(), phrasebook)
        # "Tell me" mostly opens a question.
        has_time = sentence.repeat.is_repeated or sentence.repeat.at
        tells_later = sentence.event or (has_time and re.search(r"tell me,? to ", sentence.rest))
        if tells_later or not reminds["tells"]:
            return sentence
    sentence = _split(_with_plain_prohibition(text), phrasebook)
    if sentence.is_repeated or (sentence.event and sentence.event.is_delayed):
        return sentence
    # With a time, or between two tasks, an event only says in which order the work is done.
    is_at_an_end = sentence.opens_with_when or sentence.ends_with_when
    return sentence if sentence.event and is_at_an_end and not find_times(text) else None


def reminder_in(rest: str) -> tuple[str, str] | None:
    """Return who is to be reminded and of what, or None if the words ask for something else too."""
    reminds = _REMINDS.search(rest)
    if reminds is None or not re.fullmatch(NOTHING, rest[: reminds.start()]):
        return None
    what = re.sub(r"(?:\W*\b(?:please|thanks|thank you))*\W*$", "", rest[reminds.end() :])
    what = re.sub(r"^\W*(?:please\W+)?(?:for )?(?:(?:to|that|about|of) )?", "", what)
    return (
        None
        if re.search(r"(?<!\b[ap]\.m)(?<!\bdr)[.!?] |\n", what)
        else (reminds["who"] or "me", what)
    )


def _split(text: str, phrasebook: Phrasebook) -> OrderSentence:
    gapped, never_count = _NEVER.subn(lambda match: f"{match['lead']}{GAP} don't ", text)
    gapped, always_count = _ALWAYS.subn(lambda match: (match["lead"] or "") + GAP, gapped)
    repeat, _ = take_repeat(gapped)
    takes_if = bool(always_count) and not (repeat.is_repeated or repeat.has_time)
    event, gapped = take_event(gapped, phrasebook, takes_if=takes_if)
    repeat, _ = take_repeat(gapped)
    if repeat.is_repeated or always_count or never_count:
        gapped = re.sub(
            r"(?:(?<=don't )|(?<=do not ))(?:move|shift)\b(?![^,.]*\b(?:to|into|onto|off)\b)",
            "touch",
            gapped,
        )
        gapped = re.sub(rf"(\bleave [\w' ]+?) {_WHERE_IT_IS}", r"\1 alone", gapped)
    return OrderSentence(
        repeat=repeat,
        event=event,
        gapped=take_repeat(gapped)[1],
        gapped_days=take_repeat(gapped, with_times=False)[1],
        is_always=bool(always_count),
        is_never=bool(never_count),
        text=text,
    )


def _with_plain_prohibition(text: str) -> str:
    """Reword the other ways of saying "never"."""
    text = _NEVER_PASSIVE.sub(r"never touch \g<thing>", text)
    text = _NO_MORE.sub(r"from now on, \1", text)
    return re.sub(r"(\bnever [\w' ]+?),? (?:ever )?again\b", r"\1", text)


def _split_reminder(text: str, verb_end: int, phrasebook: Phrasebook) -> OrderSentence:
    """A time in "remind me at five that dinner is at six" belongs to the reminder's own words."""
    whole = _split(text, phrasebook)
    for connective in islice(_CONNECTIVE.finditer(text, verb_end), _CONNECTIVES_TRIED):
        head, tail = text[: connective.start()], text[connective.start() :]
        # The "to" of "ten to six" is taken with its time, and starts nothing.
        if whole.gapped.endswith(_split(tail, phrasebook).gapped):
            break
    else:
        return replace(whole, is_reminder=True)
    first, last = _split(head, phrasebook), _split(tail, phrasebook)
    has_time = first.event or first.repeat.at or find_times(head)
    repeats_at_end = last.is_repeated and last.ends_with_when and not first.is_repeated
    if connective[0] != "that" and (repeats_at_end or not (has_time or first.repeat.has_time)):
        return replace(whole, is_reminder=True)
    return replace(first, gapped=first.gapped + tail, text=head + GAP + tail, is_reminder=True)
