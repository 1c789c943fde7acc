"""Recognising a whole utterance as an opinion on the robot's work, such as "not now"."""

import re

from ros_value_planner.files import fold_case
from ros_value_planner.messages.household import Opinion

# These words may stand before or after an opinion, and add nothing to it.
_POLITE = (
    r"(?:please|thanks|thank you|no thanks|no thank you|robot|oh|hey|sorry|ok|okay|yes|no|stop"
    r"|lovely|great|nice|perfect|good)"
)
_THAT = r"(?:that|this|it)"
_LIKE = r"(?:like|liked|love|loved|enjoy|enjoyed|appreciate)"
# The patterns match words in lower case, with no punctuation and no apostrophes.
_PHRASES = {
    Opinion.NEVER: (
        rf"never(?: ever)?(?: do {_THAT}(?: again)?| again)",
        rf"(?:dont|do not) (?:ever do {_THAT}(?: again)?|do {_THAT} (?:ever )?again)",
        rf"(?:(?:dont|do not) do|stop doing) {_THAT} any ?more",
        rf"(?:i|we) never want (?:you to do )?{_THAT}(?: again)?",
        rf"(?:i|we) (?:dont|do not) (?:ever )?want (?:you to do )?{_THAT} (?:again|any ?more)",
    ),
    Opinion.NOT_NOW: (
        r"not (?:right |just )?now",
        r"not at (?:the moment|this hour|this time(?: of (?:the )?(?:day|night))?)",
        rf"(?:dont|do not) do {_THAT} (?:right |just )?now",
        rf"(?:(?:do|leave) {_THAT} (?:for |until |till )?|maybe )later",
        r"(?:(?:now|this|it) is|its|thats) not (?:a good|the right|the) (?:time|moment)",
        r"(?:now|this|it) isnt (?:a good|the right|the) (?:time|moment)",
    ),
    Opinion.MORE: (
        rf"more (?:of|like) {_THAT}",
        rf"do (?:{_THAT} more(?: often)?|more of {_THAT})",
        rf"keep (?:on )?doing {_THAT}",
        rf"(?:i|we) (?:really )?{_LIKE} {_THAT}",
        r"(?:thats|that is|that was) (?:really |very )?(?:lovely|great|nice|perfect|wonderful)",
        r"well done|good job",
    ),
}


def opinion_in(text: str) -> Opinion:
    """Return the opinion that the words give. With any other words in them, they give none."""
    words = " ".join(re.findall(r"\w+", re.sub(r"['\u2019]", "", fold_case(text))))
    if "?" in text:
        return Opinion.NONE
    for opinion, phrases in _PHRASES.items():
        phrase = f"(?:{'|'.join(phrases)})"
        if re.fullmatch(
            rf"(?:{_POLITE} ){{0,3}}{phrase}(?: {phrase})?(?: {_POLITE}){{0,3}}", words
        ):
            return opinion
    return Opinion.NONE
