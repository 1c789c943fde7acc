"""Check the manual against the product: its links, example files, commands and lists.

system/test_robot_guide.py also follows the guide "Put it on your robot" with a stand-in robot.
"""

import os
import re
import shlex
import subprocess
import sys
import tomllib
from pathlib import Path
from xml.etree import ElementTree

import pytest
from std_srvs.srv import Trigger
from support.commands import COMMAND, LEFT_TO_THE_REASONER, NO_MODELS
from support.guide import GUIDE
from support.rig import Rig
from support.worlds import write
from typer.main import get_command
from typer.testing import CliRunner

from ros_value_planner import plugins
from ros_value_planner.app.commands.app import app
from ros_value_planner.app.commands.bench import Benchmark
from ros_value_planner.app.commands.options import parse_set_options
from ros_value_planner.app.wiring.cores import NODES
from ros_value_planner.messages import ports
from ros_value_planner.monitor.goals.active_goal import NO_TIME_LEFT

ROOT = Path(__file__).parents[1]
DOCS = ROOT / "docs"
TUTORIALS = DOCS / "tutorials"
INDEX = DOCS / "README.md"
PAGES = {page: page.read_text() for page in (ROOT / "README.md", *sorted(DOCS.rglob("*.md")))}
MANUAL = "\n".join(PAGES.values())
COMMANDS = get_command(app).commands
BLOCK = re.compile(r"^```(\w*)(?: file=(\S+))?\n(.*?)^```", re.DOTALL | re.MULTILINE)

# These commands are run, and not only parsed. Each gets the options that make it quick.
SHORT_RUN = "--in-process", "--minutes", "0.05", "--set", "critic_rounds=0", *LEFT_TO_THE_REASONER
QUICK = {"run": (*SHORT_RUN, *NO_MODELS), "where": ("--model", "none")}
QUICK |= dict.fromkeys(("analyze", "check", "execute", "export-world", "generate", "replay"), ())
# These lines need a person, a model, a server, a robot, a plug-in, or one of the reader's files.
NEEDS_MORE = re.compile(
    r"--page|--supervise|--persona (\"|me\.)|http|--robot (gazebo|pyrobosim)|truck.yaml$"
    r"|--network|--use-sim-time"
    r"|quickest|no_noise|domain\.pddl|mine\.|drive "
)
# The README has the same commands as these pages, so they are not run twice.
AS_IN_THE_README = {DOCS / "bags.md", DOCS / "install.md", DOCS / "recovery.md"}


def name_of(page):
    return str(page.relative_to(ROOT))


def blocks(text, language):
    return [body for kind, _, body in BLOCK.findall(text) if kind == language]


def shell_lines(text, start):
    """Return the shell lines that begin with `start`. A line that ends inside quotes continues."""
    lines = re.findall(r'(?:[^"\n]|"[^"]*")+', "\n".join(blocks(text, "sh")))
    return [line for line in lines if line.startswith(start)]


def words_of(line):
    """Return the arguments of a shell line, and the file that it redirects its output to."""
    words = shlex.split(line, comments=True)[1:]
    return (words[:-2], words[-1]) if ">" in words else (words, None)


def quick_lines(text):
    lines = shell_lines(text, "value-planner ")
    return [line for line in lines if line.split()[1] in QUICK and not NEEDS_MORE.search(line)]


def copy_files(page, folder):
    """Write each code block that is marked `file=NAME` to that file."""
    for _, name, body in BLOCK.findall(PAGES[page]):
        if name:
            (folder / name).parent.mkdir(exist_ok=True)
            write(folder, name, body)


def run_quickly(line, folder):
    """Run a `value-planner` line briefly, and check its exit code.

    The code must be 0, unless the line ends in a comment such as `# exit code 3`.
    """
    words, output = words_of(line)
    finished = CliRunner().invoke(app, [*words, *QUICK[words[0]]], catch_exceptions=False)
    if documented := re.search(r"# exit code (\d+)$", line):
        assert finished.exit_code == int(documented[1]), f"{line}\n{finished.output}"
    else:
        said = " ".join(finished.stdout.split())
        had_no_time = "the run ended first" in said or NO_TIME_LEFT in said
        is_cut_short = finished.exit_code == 1 and had_no_time
        assert finished.exit_code == 0 or is_cut_short, f"{line}\n{finished.output}"
    if output:
        write(folder, output, finished.stdout)


def options_of(*commands):
    parameters = [parameter for command in commands for parameter in command.params]
    return {name for p in parameters for name in (*p.opts, *p.secondary_opts) if name[0] == "-"}


def anchors_in(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", PAGES.get(page, "")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", PAGES[page]):
        target = (page.parent / file).resolve() if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors_in(target), f"{file}#{anchor}"


def test_the_readme_lists_every_page():
    contents = PAGES[ROOT / "README.md"].partition("## Manual")[2]
    assert [page for page in DOCS.rglob("*.md") if f"({name_of(page)})" not in contents] == []


def test_the_index_lists_every_page():
    others = [page.relative_to(DOCS) for page in DOCS.rglob("*.md") if page != INDEX]
    assert [page for page in others if f"({page})" not in PAGES[INDEX]] == []


def test_the_source_files_that_are_named_exist():
    written_by_the_reader = {name for _, name, _ in BLOCK.findall(MANUAL)}
    names = set(re.findall(r"`([\w/]+\.py)`", MANUAL)) - written_by_the_reader
    folders = ROOT, ROOT / "ros_value_planner"
    assert [name for name in names if not any((f / name).exists() for f in folders)] == []
    assert names


def test_every_command_line_is_accepted():
    lines = shell_lines(MANUAL, "value-planner ")
    for line in lines:
        (name, *arguments), _ = words_of(line)
        parse_set_options(COMMANDS[name].make_context(name, arguments).params.get("tuning"), NODES)
    for name, rest in re.findall(r"`value-planner ([a-z][\w-]*)([^`]*)`", MANUAL):
        assert set(re.findall(r"--[\w-]+", rest)) <= options_of(COMMANDS[name])
    assert len(lines) > 40


def test_every_launch_line_is_accepted():
    def arguments_of(name):
        launch = ElementTree.parse(ROOT / "launch" / name).getroot()
        included = (Path(entry.get("file")).name for entry in launch.iter("include"))
        return {arg.get("name") for arg in launch.findall("arg")}.union(
            *map(arguments_of, included)
        )

    lines = shell_lines(MANUAL, "ros2 launch ros_value_planner ")
    for line in lines:
        (_, _, name, *arguments), _ = words_of(line)
        assert {argument.partition(":=")[0] for argument in arguments} <= arguments_of(name)
    assert lines


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if quick_lines(PAGES[page]) and page not in AS_IN_THE_README],
    ids=name_of,
)
def test_the_quick_commands_of_a_page_work_in_an_empty_folder(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    copy_files(page, tmp_path)
    for line in quick_lines(PAGES[page]):
        run_quickly(line, tmp_path)


def test_the_plug_in_of_the_research_tutorial_runs(tmp_path, monkeypatch):
    page = TUTORIALS / "research.md"
    monkeypatch.chdir(tmp_path)
    copy_files(page, tmp_path)
    # Register the entry points as `pip install .` would, but only for this test.
    project = tomllib.loads((tmp_path / "pyproject.toml").read_text())["project"]
    entries = []
    for group, targets in project["entry-points"].items():
        entries.append(f"[{group}]")
        entries += [f"{name} = {target}" for name, target in targets.items()]
    package = tmp_path / "my_methods-1.dist-info"
    package.mkdir()
    write(package, "METADATA", f"Name: {project['name']}\nVersion: 1\n")
    write(package, "entry_points.txt", "\n".join(entries))
    monkeypatch.syspath_prepend(tmp_path)

    (line,) = [line for line in shell_lines(PAGES[page], "value-planner ") if "quickest" in line]
    run_quickly(line, tmp_path)
    printed = subprocess.check_output([sys.executable, "compare.py"], text=True, timeout=60)
    assert printed.startswith("quickest ")


def test_the_example_files_are_valid(tmp_path):
    """The files of each robot walkthrough belong together, so its own commands check them."""
    tutorial = PAGES[TUTORIALS / "your-robot.md"]
    examples = blocks(MANUAL.replace(GUIDE, "").replace(tutorial, ""), "yaml")
    files = {write(tmp_path, f"{index}.yaml", text) for index, text in enumerate(examples)}
    homes = {file for file in files if "\nrooms:" in file.read_text()}
    # The others use the names of the bundled home.
    for group in (homes, files - homes | {ROOT / "config" / "homes" / "five_rooms.yaml"}):
        finished = CliRunner().invoke(app, ["check", *sorted(map(str, group))])
        assert (finished.stderr, finished.stdout.count(": ok")) == ("", len(group))


@pytest.mark.slow
def test_the_python_script_runs():
    script, _ = blocks(PAGES[DOCS / "python-api.md"], "python")
    path = {"PATH": f"{Path(COMMAND).parent}:{os.environ['PATH']}"}
    told = subprocess.check_output(
        [sys.executable, "-c", script], env=os.environ | path, timeout=120
    )
    assert b"stove_1 is on" in told


@pytest.mark.slow
def test_the_python_skill_runs(probe, start, tmp_path, monkeypatch):
    def knock(_, reply):
        reply.success = answers.pop(0)
        return reply

    (package := tmp_path / "mine-1.dist-info").mkdir()
    write(package, "METADATA", "Name: mine\nVersion: 1\n")
    write(package, "entry_points.txt", "[ros_value_planner.skills]\nknock = mine:knock\n")
    write(tmp_path, "mine.py", blocks(PAGES[DOCS / "python-api.md"], "python")[1])
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    call = re.search(r"`({python: knock.*?)`", MANUAL)[1]
    robot = write(tmp_path, "knocker.yaml", f"skills: {{move: {{do: {call}, assumes: all}}}}")
    answers = [False, False, True]
    probe.node.create_service(Trigger, "knock", knock)
    (rig := Rig(probe, start, tmp_path)).open(robot=robot)
    unanswered, answered = (rig.do("(move lounge kitchen)") for _ in range(2))
    assert (unanswered.error, answered.success, answers) == ("path_blocked", True, [])


def test_every_command_option_and_benchmark_is_listed():
    page, options = PAGES[DOCS / "commands.md"], options_of(*COMMANDS.values()) - {"--wait"}
    assert [name for name in COMMANDS if not re.search(rf"^## .*\b{name}\b", page, re.M)] == []
    assert [name for name in Benchmark if f"| `{name}` |" not in page] == []
    assert options - set(re.findall(r"--[\w-]+", MANUAL)) == set()


def test_every_public_python_name_is_listed():
    page = PAGES[DOCS / "python-api.md"]
    assert [name for name in plugins.__all__ if not re.search(rf"`{name}[`(]", page)] == []


def test_every_port_and_parameter_is_listed():
    page = PAGES[DOCS / "interfaces.md"]
    kinds = (ports.Topic, ports.Service, ports.Action)
    names = [port.name for port in vars(ports).values() if isinstance(port, kinds)]
    names += [name for spec in NODES.values() for name in spec.settings.model_fields]
    assert [name for name in names if f"`{name}`" not in page] == []
