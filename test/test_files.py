"""Reading a YAML file into a model, and the errors for a bad one."""

import pytest

from ros_value_planner.errors import InputError
from ros_value_planner.files import MAX_FILE_BYTES, Name, VersionedFile, parse_yaml, read_yaml


class Shelf(VersionedFile):
    height: float
    things: tuple[Name, ...] = ()


def error_from(text):
    with pytest.raises(InputError) as caught:
        parse_yaml(text, "f.yaml").parse(Shelf)
    return str(caught.value)


@pytest.mark.parametrize(
    "content",
    [
        b"height: 2\nthings: [on, no]\n",
        b"\xef\xbb\xbfheight: 2\r\n\r\nthings:\r\n  - on\r\n  - no\r\n",
        b"---\nHEIGHT: '2.0'\nThings: [On, NO]  # shouting",
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, content):
    (tmp_path / "f.yaml").write_bytes(content)
    assert read_yaml(tmp_path / "f.yaml").parse(Shelf) == Shelf(height=2, things=("on", "no"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("things: []\nhieght: 2", "f.yaml:2: unknown key 'hieght'; did you mean 'height'?"),
        ("things: []", "f.yaml:1: the key 'height' is missing"),
        ("height: 1\nHeight: 2", "f.yaml:2: 'height' is given twice, first on line 1"),
        ("height: 1\nthings:\n - a\n - b) (c", "f.yaml:4: things.1: 'b) (c' is not a name"),
        ("height: 1\nthings: cup", "f.yaml:2: things: expected a list"),
        ("height: 1,5", "f.yaml:1: height: input should be a valid number"),
        ("height: nan", "f.yaml:1: height: input should be a finite number"),
        ("height: 1\nversion: 2", "f.yaml:2: version: this release reads format version 1, not 2"),
        ("things:\n\t- a", "f.yaml:2: not valid YAML: found a tab"),
        ("height: 1\nthings: [a\n", "f.yaml:3: not valid YAML"),
        ("height: \x00", "f.yaml:1: not valid YAML"),
        ("- a", "f.yaml:1: expected 'key: value' pairs"),
        ("# nothing", "f.yaml: the file is empty"),
        ("things: &a [*a]", "f.yaml:1: nested more than 64 deep"),
        pytest.param("[" * 5000, "f.yaml: nested more than 64 deep", id="deep"),
    ],
)
def test_an_error_names_the_file_the_line_and_the_cause(text, message):
    assert error_from(text).startswith(message)


def test_aliases_cannot_blow_a_file_up():
    levels = [f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]" for n in range(1, 12)]
    assert "aliases included" in error_from("\n".join(["k0: &k0 x", *levels]))


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param("a: 1\nb: é".encode("latin-1"), "f.yaml:2: not UTF-8", id="latin-1"),
        pytest.param(b"#" * (MAX_FILE_BYTES + 1), "larger than the limit", id="huge"),
    ],
)
def test_unreadable_files_are_refused(tmp_path, content, cause):
    (tmp_path / "f.yaml").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        read_yaml(tmp_path / "f.yaml")
