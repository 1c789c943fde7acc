"""Reading the user's files into validated models, with errors that give the line."""

from ros_value_planner.files.documents import (
    FORMAT_VERSION,
    AnyCase,
    Document,
    KeyPath,
    Name,
    Section,
    VersionedFile,
    checked_name,
    fold_case,
    one_of,
    sanitize_name,
)
from ros_value_planner.files.json_file import read_json, read_yaml_or_json
from ros_value_planner.files.limits import (
    MAX_FILE_BYTES,
    MAX_NAME_LENGTH,
    MAX_NESTING,
    MAX_OBJECTS,
    TOO_DEEP,
    TOO_MANY_OBJECTS,
)
from ros_value_planner.files.paths import bundled_or_path, config_folder, own_folder, user_path
from ros_value_planner.files.text import read_text, recording_reads
from ros_value_planner.files.yaml_file import parse_yaml, read_yaml

__all__ = [
    "FORMAT_VERSION",
    "MAX_FILE_BYTES",
    "MAX_NAME_LENGTH",
    "MAX_NESTING",
    "MAX_OBJECTS",
    "TOO_DEEP",
    "TOO_MANY_OBJECTS",
    "AnyCase",
    "Document",
    "KeyPath",
    "Name",
    "Section",
    "VersionedFile",
    "bundled_or_path",
    "checked_name",
    "config_folder",
    "fold_case",
    "one_of",
    "own_folder",
    "parse_yaml",
    "read_json",
    "read_text",
    "read_yaml",
    "read_yaml_or_json",
    "recording_reads",
    "sanitize_name",
    "user_path",
]
