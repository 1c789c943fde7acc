"""No output option overwrites a file of another kind."""

import io
import shutil
from types import SimpleNamespace

import pytest
from PIL import Image
from support.bags import result_of
from support.commands import NO_MODELS, value_planner
from support.formats import SAMPLES
from support.worlds import MILK_OUT, write

from ros_value_planner.errors import InputError
from ros_value_planner.robots.gazebo import sdf
from ros_value_planner.robots.gazebo.film import Film
from ros_value_planner.robots.site.editing import save_entry
from ros_value_planner_benchmarks.episodes import run_episodes

BAG = SAMPLES / "stored/bag"
RUN = "run", "--in-process", *NO_MODELS


@pytest.mark.slow
@pytest.mark.parametrize(
    ("command", "name", "text"),
    [
        (("analyze", BAG, "--csv"), "home.yaml", MILK_OUT),
        (("analyze", BAG, "--csv"), "shopping.csv", "name,value\nmilk,2\n"),
        (("analyze", BAG, "--html"), "index.html", "<!doctype html>\n<title>Our cat</title>"),
        (("analyze", BAG, "--html"), "table.csv", "kind,name,value,time,outcome,detail\r\n"),
        ((*RUN, "--memory"), "home.yaml", MILK_OUT),
        ((*RUN, "--record"), "home.yaml", MILK_OUT),
        (("train", "--out"), "home.yaml", MILK_OUT),
    ],
)
def test_a_file_of_another_kind_is_refused_by_name_and_left_alone(tmp_path, command, name, text):
    (path := tmp_path / name).write_bytes(text.encode())
    mode = path.stat().st_mode
    assert result_of(*command, path, code=2)["error"].startswith(f"{path}: ")
    assert (path.read_bytes(), path.stat().st_mode) == (text.encode(), mode)


@pytest.mark.slow
def test_nothing_is_written_if_one_target_is_refused_or_both_are_the_same(tmp_path):
    report, link = tmp_path / "report.html", tmp_path / "link.csv"
    link.symlink_to(write(tmp_path, "home.yaml", MILK_OUT))
    for table, cause in (link, "is not a table"), (report, "both --html and --csv"):
        assert cause in result_of("analyze", BAG, "--html", report, "--csv", table, code=2)["error"]
    assert (report.exists(), link.read_text()) == (False, MILK_OUT)


@pytest.mark.slow
def test_an_empty_file_and_our_own_output_are_written_over_and_made_private(tmp_path):
    files, contents = (tmp_path / "report", tmp_path / "table"), []
    for _ in range(2):
        for file in files:
            with file.open("a") as stream:
                stream.write("an addition" if contents else "")
            file.chmod(0o644)
        result_of("analyze", BAG, "--html", files[0], "--csv", files[1])
        contents.append([file.read_text() for file in files])
        assert [file.stat().st_mode & 0o777 for file in files] == [0o600, 0o600]
    assert contents[0] == contents[1] != ["", ""]


@pytest.mark.slow
def test_a_table_can_go_to_standard_output():
    assert "kind,name,value,time" in value_planner("analyze", BAG, "--csv", "/dev/stdout").stdout


def film_of_one_frame(path):
    film, picture = Film(path), Image.new("RGB", (sdf.FRAME_WIDTH, sdf.FRAME_HEIGHT))
    film._frames.append(picture.quantize())
    return film


def test_a_film_replaces_only_a_film(tmp_path):
    path = tmp_path / "run.gif"
    assert [film_of_one_frame(path).save() for _ in range(2)] == [None, None]
    assert path.stat().st_mode & 0o777 == 0o600
    begun = film_of_one_frame(path)
    Image.new("P", (32, 32)).save(cat := io.BytesIO(), "GIF")
    path.write_bytes(cat.getvalue())
    with pytest.raises(InputError, match=r"run\.gif: exists and is not a film of a run"):
        Film(path)
    assert "is not overwritten" in begun.save()
    assert path.read_bytes() == cat.getvalue()


@pytest.mark.parametrize("text", [MILK_OUT, '{"prompt": "hello"}\n', '{\n "id": "a"\n}\n'])
def test_a_benchmark_adds_no_rows_to_another_file(tmp_path, text):
    path = write(tmp_path, "pddl.jsonl", text)
    with pytest.raises(InputError, match="is not the rows of a benchmark"):
        run_episodes([SimpleNamespace(id="a")], vars, path, pytest.fail)
    assert path.read_text() == text


def test_a_benchmark_resumes_from_its_own_private_rows(tmp_path):
    path, notes = tmp_path / "results/pddl.jsonl", []
    for names in "a", "ab":
        rows = run_episodes([SimpleNamespace(id=name) for name in names], vars, path, notes.append)
    assert ([row["id"] for row in rows], len(notes)) == (["a", "b"], 1)
    assert [entry.stat().st_mode & 0o777 for entry in (path, path.parent)] == [0o600, 0o700]


def test_a_pose_is_not_saved_into_a_home_file(tmp_path):
    path = shutil.copy(SAMPLES / "home.yaml", tmp_path / "site.yaml")
    with pytest.raises(InputError, match=r"site\.yaml"):
        save_entry(path, "poses", "hall", {"x": 1, "y": 2, "yaw": 0})
    assert path.read_bytes() == (SAMPLES / "home.yaml").read_bytes()
