"""The names of things."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator

from ros_value_planner.files.limits import MAX_NAME_LENGTH


def folded(text: str) -> str:
    """One spelling for a name in any case, whether its accents are joined to their letters."""
    return unicodedata.normalize("NFC", text.strip().lower())


def checked_name(text: str) -> str:
    if len(name := folded(text)) > MAX_NAME_LENGTH:
        raise ValueError(f"a name may have {MAX_NAME_LENGTH} characters")
    # Not \w, which leaves out the vowel signs of Hindi, Thai and other scripts.
    if not (name[:1].isalpha() and name.replace("-", "_").isidentifier()):
        raise ValueError(
            f"'{text}' is not a name: use letters, digits, _ and -, and start with a letter"
        )
    return name


def as_name(text: str) -> str:
    """For a name from another program's file, which may have spaces and punctuation."""
    return "".join(c if f"_{c}".isidentifier() or c == "-" else "_" for c in folded(text))


Name = Annotated[str, AfterValidator(checked_name)]
# For one of a few fixed words.
AnyCase = BeforeValidator(lambda text: folded(str(text)))
