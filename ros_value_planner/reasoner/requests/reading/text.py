"""Bringing a request's text into the one form that every reader expects."""

import re
import unicodedata

from ros_value_planner.reasoner.requests.reading.english import words

_BULLET = re.compile(r"(?m)(?:^\s*(?:[-*•]|\d\d?[.)])|(?<=[\s:])\(?\d\d?\))\s")
_PLAIN_PUNCTUATION = str.maketrans('\u2018\u2019\u2013\u2014\u2044\u201c\u201d"', "''--/   ")
# This matches a line break between two words, unless the next line is a numbered item of a list.
_LINE_BREAK = re.compile(
    r"(?P<before>\b[\w']+|[^\w\s]) ?\n\s*+(?!\d\d?[.)]\s)(?=(?P<after>[\w']+))"
)
_CANNOT_END_A_LINE = words(
    """, not never dont no without except unless until till and or nor but then a an the my our your
    to into onto of with from than by at within under"""
)
_CANNOT_START_A_PARAGRAPH = words("or nor not")
_CANNOT_START_A_LINE = _CANNOT_START_A_PARAGRAPH | words(
    "and by to in into on onto of with without within except"
)


def normalize(text: str) -> str:
    """Return the text in lower case, with plain punctuation and without Markdown.

    A line break is kept only where it ends a sentence.
    """
    text = re.sub(r"(?<=\d)(?=[¼½¾])", " ", text)
    text = unicodedata.normalize("NFKC", text)
    text = re.sub(r"\*\*|`", "", text)
    text = text.translate(_PLAIN_PUNCTUATION).lower().replace("\r", "")
    text = re.sub(r"[^\S\n]+", " ", text)
    text = re.sub(r" ?[-=]> ?", " to ", text)
    text = _LINE_BREAK.sub(_join_if_wrapped, text)
    return re.sub(r"\s*\n\s*", "\n", _BULLET.sub("\n", text)).strip()


def _join_if_wrapped(match: re.Match[str]) -> str:
    """A line break ends a sentence, as in a list, unless the words around it show otherwise."""
    before, after = match["before"], match["after"]
    is_unfinished = before in _CANNOT_END_A_LINE or before.endswith("n't")
    has_blank_line = match[0].count("\n") > 1
    continues = after in (_CANNOT_START_A_PARAGRAPH if has_blank_line else _CANNOT_START_A_LINE)
    if is_unfinished or (continues and before not in ".!?:"):
        return f"{before} "
    return match[0]
