"""The size limits that all file formats share. docs/formats.md lists all limits."""

MAX_FILE_BYTES = 20_000_000
MAX_YAML_VALUES = 500_000
MAX_NESTING = 64
MAX_NAME_LENGTH = 200
MAX_OBJECTS = 50_000

TOO_DEEP = f"nested more than {MAX_NESTING} deep"
TOO_MANY_OBJECTS = f"more than the limit of {MAX_OBJECTS:,} objects"
