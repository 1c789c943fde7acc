"""Every text format, as people really save it."""

import json
import re
import unicodedata

import pytest
import yaml
from support.formats import READERS, SAMPLES, meaning, read_as, text_of
from support.worlds import KNOWLEDGE, fact, home, write

from ros_value_planner.errors import InputError
from ros_value_planner.robots.site.editing import read_site_or_empty, save_entry
from ros_value_planner.world.knowledge import config_file
from ros_value_planner.world.requests.request_file import request_goal_for
from ros_value_planner.world.values.house_rules import breaches, load_house_rules

YAML = [name for name in READERS if name.endswith(".yaml")]
PROMPT = "config/prompts/appraisal.txt"
KEY = r"[^\W\d]\w*(?=\"?:\s)"


def refusal(name, content, folder):
    with pytest.raises(InputError) as caught:
        read_as(name, content, folder)
    assert str(caught.value).startswith(str(folder / name))
    return caught.value


def harmless_changes(name, text):
    yield "from Notepad", "\ufeff" + text.replace("\n", "\r\n").rstrip()
    yield "from an old Mac", text.replace("\n", "\r")
    if name == PROMPT:
        return
    yield "spaced out", "\n" + text.replace("\n", "  \n\n")
    yield "accents apart", re.sub("[üèû]|é(?=[te])", lambda m: _apart(m[0]), text)
    if name.endswith(".pddl"):
        yield "shouted", text.upper()
    else:
        yield "keys shouted", re.sub(KEY, lambda match: match[0].upper(), text)
    if name in YAML:
        yield "with markers", f"%YAML 1.1\n---\n# Ours: é\n{text}...\n"
    else:
        yield "with tabs", text.replace("  ", "\t")


def _apart(text):
    return unicodedata.normalize("NFD", text)


@pytest.mark.parametrize("name", READERS)
def test_a_file_means_the_same_however_it_was_saved(tmp_path, name):
    clean = meaning(read_as(name, text_of(name), tmp_path))
    for how, text in harmless_changes(name, text_of(name)):
        assert meaning(read_as(name, text, tmp_path)) == clean, how


@pytest.mark.parametrize("name", READERS)
def test_a_file_that_is_empty_or_not_utf_8_is_refused_as_such(tmp_path, name):
    assert "UTF-8" in refusal(name, text_of(name).encode("utf-16"), tmp_path).cause
    assert re.search("empty|found nothing|Expecting value", refusal(name, "\n", tmp_path).cause)


@pytest.mark.parametrize("name", YAML)
def test_a_tab_or_a_repeated_key_is_refused_at_its_line(tmp_path, name):
    text = text_of(name)
    first, last_line = text.split(":")[0], text.count("\n") + 1
    for added, cause in ((f"{first.upper()}: 1", "twice, first on line 1"), ("\tx: 1", "a tab")):
        error = refusal(name, text + added, tmp_path)
        assert (error.place.line, cause in error.cause) == (last_line, True)


@pytest.mark.parametrize("room", ["on", "No", "Кухня", "厨房", "रसोई", "ห้องครัว", "İç-oda"])
def test_a_name_may_be_in_any_script_or_look_like_a_boolean(tmp_path, room):
    loaded = read_as("home.yaml", text_of("home.yaml").replace("küche", room), tmp_path)
    assert fact(f"(in_room fridge_1 {room.lower()})") in loaded.state.facts
    assert loaded.script[0].condition.fact == fact(f"(agent_at {room.lower()})")


@pytest.mark.parametrize(
    ("name", "old", "new", "expected"),
    [
        ("world.yaml", "study", "no", "no"),
        ("world.yaml", "study", "101", "101"),
        ("world.yaml", "study", "Bu\u0308ro 2", "büro_2"),
        ("graph.json", "kitchen", "रसोई घर", "रसोई_घर_1"),
    ],
)
def test_another_programs_names_are_kept_as_far_as_they_can_be(tmp_path, name, old, new, expected):
    loaded = read_as(name, text_of(name).replace(old, new), tmp_path)
    assert expected in loaded.state.universe.members["room"]


@pytest.mark.parametrize(
    ("name", "old", "new", "cause"),
    [
        ("home.yaml", "  hall:", "  front hall:", "'front hall' is not a name"),
        ("home.yaml", "passages", "passages\u200b", r"unknown key 'passages\u200b'"),
        ("home.yaml", "  hall:", "  ku\u0308che:\n  hall:", "'küche' is given twice"),
        ("persona.yaml", "benevolence", "'stewardship '", "'stewardship' is given twice"),
        ("robot.yaml", "not data", "!data", "takes '!data' for a tag"),
        ("site.yaml", "map.yaml", r'"maps\0.yaml"', "is not a valid character"),
        ("persona.yaml", "Keeps the café tidy.", r'"\ud83d"', "is not a valid character"),
        ("persona.yaml", "Keeps the café tidy.", r'"C:\U99999999"', "is not a valid character"),
        ("graph.json", "kitchen", r"\ud83d", "is not a valid character"),
        ("graph.json", '"id": 1,', '"id": 1, "ID": 4,', "'ID' is given twice"),
        ("world.yaml", "parent: table0", "parent: Table0", "leaves out 1 of its objects"),
        ("problem.pddl", "(at étage)", "(at étage\u200b)", r"unknown object 'étage\u200b'"),
    ],
)
def test_what_would_be_misread_is_refused_with_its_cause(tmp_path, name, old, new, cause):
    assert cause in refusal(name, text_of(name).replace(old, new), tmp_path).cause


@pytest.mark.parametrize(
    ("name", "word"),
    [
        ("config/dangers.yaml", "sentence"),
        ("config/chores.yaml", "all"),
        ("config/pyrobosim.yaml", "place"),
        ("config/recovery.yaml", "effect"),
        ("map.yaml", "trinary"),
    ],
)
def test_a_choice_among_fixed_words_ignores_case(tmp_path, name, word):
    texts = text_of(name), text_of(name).replace(f": {word}", f": {word.title()}")
    clean, titled = (meaning(read_as(name, text, tmp_path)) for text in texts)
    assert titled == clean


def test_a_house_rule_holds_however_its_accents_are_written(tmp_path):
    state = home("robot: {room: küche_1}\nrooms: {küche_1: }").state
    path = write(tmp_path, "rules.yaml", _apart("house_rules: {out: {never: (agent_at küche)}}"))
    assert breaches(load_house_rules(str(path), KNOWLEDGE.domain, ()).bans(state), state)


def test_a_pose_that_is_saved_again_replaces_one_with_its_accents_apart(tmp_path):
    path = write(tmp_path, "site.yaml", _apart("poses: {Küche: {x: 1, y: 1}}"))
    save_entry(path, "poses", "küche", {"x": 2, "y": 3})
    assert read_site_or_empty(path).standing_pose("küche").position.tolist() == [2, 3, 0]


def test_a_merge_key_supplies_what_is_not_given(tmp_path):
    text = "poses:\n  a: &first {x: 1, y: 2}\n  b: {y: 5, <<: *first}\n"
    assert read_as("site.yaml", text, tmp_path).poses["b"][0].position.tolist() == [1, 5, 0]


def test_a_request_in_json_may_be_indented_with_tabs(tmp_path):
    text = json.dumps(yaml.safe_load(text_of("request.yaml")), indent="\t")
    path = write(tmp_path, "request.json", text.replace("goals", "Goals"))
    assert request_goal_for(str(path)) == request_goal_for(str(SAMPLES / "request.yaml"))


@pytest.mark.parametrize(
    ("name", "saved_as"),
    [
        ("safety.yaml", "Safety.YAML"),
        ("safety.yaml", "safety.yml"),
        ("domain.pddl", "domain.pddl.txt"),
        ("prompts/critic.txt", "Prompts/critic.txt"),
    ],
)
def test_a_replacement_that_is_nearly_named_right_is_not_ignored(tmp_path, name, saved_as):
    (tmp_path / saved_as).parent.mkdir(exist_ok=True)
    (tmp_path / saved_as).touch()
    with pytest.raises(InputError, match=f"{saved_as}: this would not be read; name it {name}"):
        config_file(tmp_path, name)
    assert config_file(tmp_path, "values.yaml") == KNOWLEDGE.path("values.yaml")
