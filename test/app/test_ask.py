"""`ask`, and `run --request`."""

import json
import signal
import time
from dataclasses import replace

import pytest
from support.bags import analysis_of
from support.commands import COMMAND, NO_MODELS, started, value_planner
from support.requests import BARE, form
from support.worlds import KNOWLEDGE, LAMPS, write
from typer.testing import CliRunner

from ros_value_planner.app.commands.app import app
from ros_value_planner.app.commands.ask import next_goal
from ros_value_planner.app.settings import MonitorSettings
from ros_value_planner.errors import InputError
from ros_value_planner.messages.requests import Phase, RequestStatus
from ros_value_planner.tools.request_log import exit_code_of
from ros_value_planner.world.requests.model import Ambiguity, Request, RequestGoal

TWO_LAMPS = BARE.replace("table_1: ", "table_1: , lamp_2: ")


@pytest.fixture
def invoke(tmp_path, monkeypatch):
    def invoke(*arguments):
        finished = CliRunner().invoke(app, [*arguments, "--json"])
        return finished.exit_code, json.loads(finished.stdout)

    monkeypatch.chdir(tmp_path)
    write(tmp_path, "home.yaml", TWO_LAMPS)
    return invoke


def run(request, *more):
    return "run", "--in-process", "--home", "home.yaml", *NO_MODELS, "--request", request, *more


@pytest.mark.parametrize(
    ("arguments", "code", "phase"),
    [
        (["turn on the heater", "--minutes", "0.1"], 1, "not_met"),
        (["pour water on the socket"], 1, "refused"),
        (["turn on the lamp"], 2, "unclear"),
        (["turn on the heater, and stay out of the bedroom"], 3, "conflict"),
        (["turn on the heater, and stay out of the bedroom", "--agree"], 0, "met"),
    ],
)
def test_the_exit_code_says_how_the_request_ended(invoke, arguments, code, phase):
    exit_code, result = invoke(*run(*arguments))
    assert (exit_code, result["requests"][0]["phase"]) == (code, phase)


def test_an_answer_is_a_success():
    assert exit_code_of(RequestStatus(0, Request(), Phase.ANSWERED, "Yes.")) == 0


SAID = RequestGoal("it is dark", speaker="ann")
CONFIRM = RequestStatus(0, Request(), Phase.UNCLEAR, "Shall I?", offer="Shall I?")
WHICH = RequestStatus(0, Request(ambiguities=(Ambiguity("Which?", ("lamp_1",)),)), Phase.UNCLEAR)


@pytest.mark.parametrize(
    ("goal", "status", "typed", "expected"),
    [
        (SAID, CONFIRM, "Y", replace(SAID, accepts=("Shall I?",))),
        (SAID, CONFIRM, "no", None),
        (SAID, CONFIRM, "", None),
        (SAID, CONFIRM, "no, the heater", RequestGoal("no, the heater", speaker="ann")),
        (SAID, WHICH, "Lamp 1", replace(SAID, choices=("lamp_1",))),
        (SAID, WHICH, "the red one", RequestGoal("the red one", speaker="ann")),
        (replace(SAID, is_trial=True), CONFIRM, "yes", None),
        (SAID, RequestStatus(0, Request(), Phase.ANSWERED, "Yes."), "yes", None),
    ],
)
def test_a_user_at_a_terminal_replies(goal, status, typed, expected):
    assert next_goal(goal, status, lambda _: typed) == expected


@pytest.mark.slow
def test_the_speaker_is_recorded_and_analyze_shows_the_request(invoke, tmp_path):
    write(tmp_path, "lamp.yaml", form("lamp"))
    code, result = invoke(*run("lamp.yaml", "--speaker", "Ann", "--record", "bag"))
    assert (code, result["requests"][0]["speaker"]) == (2, "ann")
    shown = " ".join(CliRunner().invoke(app, ["analyze", "bag"]).stdout.split())
    assert "request 1 ann: in the structured form -> unclear: the speaker 'ann'" in shown


def test_a_bad_form_is_reported_before_anything_starts(invoke, tmp_path):
    write(tmp_path, "bad.yaml", form("lamp", "quiet, things: [bedrom]"))
    for arguments in run("bad.yaml"), ("check", "bad.yaml", "home.yaml"):
        code, result = invoke(*arguments)
        assert code == 2
        assert "bad.yaml:3: unknown room 'bedrom'; did you mean 'bedroom'" in json.dumps(result)


@pytest.mark.slow
def test_a_bag_gives_the_same_requests_and_replays_unchanged(invoke, tmp_path):
    limits = 'window, from: "09:03"', 'quiet, things: [kitchen], until: "09:02"'
    write(tmp_path, "later.yaml", form("lamp", *limits))
    _, live = invoke(*run("later.yaml", "--record", "bag"))
    analysis, (_, replayed) = analysis_of(tmp_path / "bag"), invoke("replay", "bag")
    assert live["requests"][0]["phase"] == "met"
    assert all(analysis[key] == live[key] for key in ("requests", "coordinations", "feedback"))
    assert (replayed["decisions"] > 0, replayed["changed"]) == (True, 0)


@pytest.mark.slow
def test_a_domain_of_ones_own_does_with_the_bundled_files(invoke, tmp_path):
    domain = KNOWLEDGE.path("domain.pddl").read_text().replace("(:action fill", "(:action top_up")
    (tmp_path / "config").mkdir()
    write(tmp_path, "config/domain.pddl", domain)
    assert invoke(*run("turn on the heater", "--config", "config"))[0] == 0


def test_a_request_needs_a_home(tmp_path):
    files = {"domain": str(write(tmp_path, "domain.pddl", LAMPS)), "problem": "problem.pddl"}
    with pytest.raises(InputError, match="it needs a home, and not a PDDL problem"):
        MonitorSettings.among(files | {"request": "light a"}).first_request()


@pytest.mark.slow
def test_a_running_robot_is_asked(tmp_path, domain_id):
    def tell(*arguments):
        finished = value_planner(*arguments, "--json", *where)
        return finished.returncode, json.loads(finished.stdout), finished.stderr

    def await_words(words, folder=tmp_path, count=1):
        deadline = time.monotonic() + 60
        while (folder / "out").read_text().count(words) < count:
            assert time.monotonic() < deadline, words
            time.sleep(0.1)

    home, where = write(tmp_path, "home.yaml", TWO_LAMPS), ("--domain-id", str(domain_id))
    command = [COMMAND, "run", *NO_MODELS, "--home", home, "--minutes", 180, "--speed", 10, *where]
    later = "turn on the heater after 11:30"
    with started(command, tmp_path):
        await_words("nothing is worth doing")
        code, result, told = tell("ask", "turn on the lamp", "--choose", "lamp_2")
        assert (code, result["phase"]) == (0, "met")
        assert "begun: turn on lamp_2" in told
        code, result, _ = tell("ask", later, "--trial")
        assert (code, result["phase"]) == (0, "feasible")
        code, result, _ = tell("ask", later, "--no-wait")
        assert (code, result["id"], result["phase"]) == (0, "3", "working")
        assert tell("cancel", "--request", "all")[1]["message"] == "cancelled request 3"

        with started([COMMAND, "ask", later, *where], tmp_path / "ask") as asking:
            await_words("should be done", tmp_path / "ask")
            asking.send_signal(signal.SIGINT)
            assert asking.wait(20) == 130
        await_words("it was withdrawn", count=2)
