"""The file in which the model's answers are kept, and in which a person can correct them."""

import io
import os.path
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PlainValidator
from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap
from ruamel.yaml.error import YAMLError

from ros_value_planner.errors import InputError, Place, unknown
from ros_value_planner.files import (
    FORMAT_VERSION,
    Document,
    Name,
    Section,
    VersionedFile,
    fold_case,
    parse_yaml,
    read_text,
)
from ros_value_planner.files.private import make_private_folder, replace_file
from ros_value_planner.reasoner.appraisal.appraisal_file import KindsSection

_HEADER = f"""\
# What the language model has said about this home's things. You may correct it at any time.
# A number is the model's confidence, from 0 to 1. Replace it with yes or no to say what is true.
# To say where a kind of thing is kept, add a line such as `place: kitchen drawer`.
# Delete an entry to have the model asked again.
version: {FORMAT_VERSION}
"""
_WORDS = {"yes": True, "true": True, "no": False, "false": False}


def _read_answer(value: object) -> bool | float:
    text = fold_case(str(value))
    if text in _WORDS:
        return _WORDS[text]
    try:
        if 0 <= float(text) <= 1:
            return float(text)
    except ValueError:
        pass
    raise ValueError(f"expected yes, no or a number from 0 to 1; found '{text[:60]}'")


# A number is a model's confidence. True and False are what a person has said.
Answer = Annotated[bool | float, PlainValidator(_read_answer)]


def is_from_person(answer: bool | float | None) -> bool:
    return isinstance(answer, bool)


class KindAnswers(Section):
    """What is known of one kind of thing."""

    model: str = ""
    types: dict[Name, Answer] = Field(default_factory=dict, alias="type")
    traits: dict[Name, Answer] = Field(default_factory=dict, alias="is")
    # The place that a person has given.
    place: str = ""
    places: dict[str, Annotated[float, Field(ge=0, le=1)]] = Field(default_factory=dict)
    # A digest of the places that the model chose among, and of the examples that it was given.
    among: str = ""
    placed_by: str = ""


class SentenceAnswer(Section):
    """Whether a task is worth doing, or an order is unsafe."""

    model: str = ""
    answer: Answer
    gains: dict[Name, Annotated[float, Field(ge=-100, le=100)]] = Field(default_factory=dict)


class AnswersFile(VersionedFile):
    """The format of the file."""

    kinds: dict[Name, KindAnswers] = Field(default_factory=dict)
    worth_doing: dict[str, SentenceAnswer] = Field(default_factory=dict)
    unsafe: dict[str, SentenceAnswer] = Field(default_factory=dict)


def check_names(answers: AnswersFile, document: Document, asked: KindsSection) -> None:
    """Raise InputError if a person has answered about a type or a trait that does not exist.

    A model's answer may be about a trait that has since been removed, and then it is ignored.
    """
    for kind, entry in answers.kinds.items():
        for key, word, given, known in (
            ("type", "type", entry.types, asked.types),
            ("is", "trait", entry.traits, asked.traits),
        ):
            for name, answer in given.items():
                if is_from_person(answer) and name not in known:
                    place = document.place("kinds", kind, key, name)
                    raise InputError(place, unknown(word, name, known))


class AnswerStore:
    """Holds the answers, and keeps them the same as their file if there is one.

    Saving changes only the values that the model has given since the last save. So it keeps a
    person's comments and corrections, even those that were made a moment before.
    """

    def __init__(self, path: Path | None, asked: KindsSection | None = None) -> None:
        self.path = path
        self._asked = asked
        self.answers = AnswersFile()
        # The fields to save, by section and key.
        self._unsaved: dict[tuple[str, str], dict[str, Any]] = {}
        self._version_read: object = None
        self.reload()

    @property
    def has_unsaved(self) -> bool:
        return bool(self.path and self._unsaved)

    def reload(self) -> bool:
        """Read the file if it has changed, and return whether it had. May raise InputError."""
        version = self._version_on_disk()
        if version == self._version_read:
            return False
        self._version_read = version
        self._use(self._parse(self._text()))
        return True

    def add(self, section: str, key: str, **fields: Any) -> None:
        """Record what the model has said. The names of the fields are those in the file."""
        key = fold_case(key)
        _merge(self._unsaved.setdefault((section, key), {}), fields)
        self._apply(section, key, fields)

    def save(self) -> None:
        """Write the new answers. Raise InputError, and leave the file as it is, if that fails."""
        if not (self.path and self._unsaved):
            return
        text = self._text()
        on_disk = self._parse(text)
        yaml = YAML()
        yaml.width = 100
        output = io.StringIO()
        try:
            data = yaml.load(text.replace("\r\n", "\n"))
            for (section, key), fields in self._unsaved.items():
                _merge(_mapping_at(_mapping_at(data, section), key), fields)
            yaml.dump(data, output)
            make_private_folder(self.path.parent)
            replace_file(self.path, output.getvalue(), "\r\n" if "\r\n" in text else "\n")
        except (OSError, YAMLError) as error:
            raise InputError(Place(str(self.path)), f"cannot be written: {error}") from None
        self._use(on_disk)
        self._unsaved.clear()
        self._version_read = self._version_on_disk()

    def _use(self, on_disk: AnswersFile) -> None:
        self.answers = on_disk
        for (section, key), fields in self._unsaved.items():
            self._apply(section, key, fields)

    def _apply(self, section: str, key: str, fields: dict[str, Any]) -> None:
        entries = getattr(self.answers, section)
        merged = entries[key].model_dump(by_alias=True) if key in entries else {}
        _merge(merged, fields)
        entries[key] = (KindAnswers if section == "kinds" else SentenceAnswer).model_validate(
            merged
        )

    def _version_on_disk(self) -> object:
        if not (self.path and os.path.exists(self.path)):
            return None
        status = self.path.stat()
        return status.st_mtime_ns, status.st_size, status.st_ino

    def _text(self) -> str:
        text = read_text(self.path) if self.path and os.path.exists(self.path) else ""
        has_content = any(line.partition("#")[0].strip() for line in text.splitlines())
        return text if has_content else f"{text.strip()}\n{_HEADER}".lstrip()

    def _parse(self, text: str) -> AnswersFile:
        document = parse_yaml(text, str(self.path))
        answers = document.parse(AnswersFile)
        if self._asked:
            check_names(answers, document, self._asked)
        return answers


def _key_as_written(mapping: dict[Any, Any], key: str) -> Any:
    return next((other for other in mapping if fold_case(str(other)) == key), key)


def _mapping_at(parent: dict[Any, Any], key: str) -> dict[Any, Any]:
    key = key if key in parent else _key_as_written(parent, key)
    if parent.get(key) is None:
        parent[key] = CommentedMap()
    mapping: dict[Any, Any] = parent[key]
    return mapping


def _merge(entry: dict[Any, Any], fields: dict[str, Any]) -> None:
    """Put a model's answers into an entry, but never in the place of what a person has said."""
    is_corrected = fold_case(str(entry.get(_key_as_written(entry, "answer")))) in _WORDS
    for name, value in fields.items():
        key = _key_as_written(entry, name)
        if name in ("type", "is"):
            _merge(_mapping_at(entry, name), value)
        elif name == "gains" and is_corrected and entry.get(key):
            continue
        elif fold_case(str(entry.get(key))) not in _WORDS:
            entry[key] = value
