from pathlib import Path

import pytest
from support.commands import value_planner
from support.worlds import KNOWLEDGE, VALUES, write

from ros_value_planner.app.settings import DEFAULT_MODEL, ReasonerSettings
from ros_value_planner.app.wiring.appraisers import build_appraiser, open_answers
from ros_value_planner.app.wiring.in_process import LocalBus, Network, run_simulated
from ros_value_planner.errors import InputError
from ros_value_planner.reasoner.appraisal.answers import AnswerStore
from ros_value_planner.reasoner.appraisal.calibration import ExampleScores, calibrate
from ros_value_planner.reasoner.model_client import Consultation, ModelClient


def test_saving_keeps_a_persons_comments_and_corrections_made_meanwhile(tmp_path):
    path = write(tmp_path, "answers.yaml", "kinds:\n  vase: {is: {sharp: 0.9}}\n")
    store = AnswerStore(path)
    store.add("kinds", "vase", **{"is": {"sharp": 0.8, "metal": 0.1}})
    path.write_bytes(b"\xef\xbb\xbfkinds:\r\n  Vase:  # from Gran\r\n    is: {Sharp: No}\r\n")
    store.save()
    assert b"# from Gran\r\n" in path.read_bytes()
    assert AnswerStore(path).answers.kinds["vase"].traits == {"sharp": False, "metal": 0.1}


def test_a_file_that_has_become_invalid_is_not_overwritten(tmp_path):
    path = tmp_path / "answers.yaml"
    store = AnswerStore(path)
    store.add("kinds", "vase", **{"is": {"sharp": 0.8}})
    path.write_text("kinds: [")
    with pytest.raises(InputError, match=r"answers\.yaml:1"):
        store.save()
    assert path.read_text() == "kinds: ["


def test_a_models_text_stays_text_in_the_file(tmp_path):
    store = AnswerStore(tmp_path / "answers.yaml")
    keys = ["no", "007", "a: b # c", "*anchor", "null"]
    for key in keys:
        store.add("unsafe", key, answer=0.5)
    store.save()
    assert list(AnswerStore(store.path).answers.unsafe) == keys


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ("is: {sharp: maybe}", "answers.yaml:2: .*expected yes, no or a number"),
        ("is: {sharp: 7}", "answers.yaml:2: .*from 0 to 1"),
        ("is: {dangerus: yes}", "answers.yaml:2: .*dangerus.*dangerous"),
    ],
)
def test_a_mistaken_correction_is_refused_with_its_place(tmp_path, entry, cause):
    path = write(tmp_path, "answers.yaml", f"kinds:\n  vase: {{{entry}}}\n")
    with pytest.raises(InputError, match=cause):
        open_answers(ReasonerSettings(answers=str(path)))


def test_calibration_removes_a_models_bias_and_notices_a_model_that_cannot_tell():
    biased = calibrate({"a": ExampleScores([9, 10, 11], [4, 5, 6], share=0.5)})
    assert biased.probability("a", 5) < 0.1 < 0.9 < biased.probability("a", 10)
    assert biased.can_tell
    assert not calibrate({"a": ExampleScores([1, 5, 3], [2, 4, 3], share=0.5)}).can_tell


def test_the_bundled_calibration_covers_every_bundled_example():
    class NeverAsked:
        name = DEFAULT_MODEL

    settings = ReasonerSettings(kind_encoder="none")
    parts = build_appraiser(settings, KNOWLEDGE, VALUES, settings.safety_rules(), None, None)
    for estimator in (parts.kinds.estimator, parts.situations.estimator, parts.danger.estimator):
        model = Consultation(ModelClient(NeverAsked(), 1), LocalBus(Network(), "test"))
        run_simulated(estimator.calibrate(model))
        assert model.calls == [], "see 'Calibration' in docs/unfamiliar.md"
        assert estimator.calibration.can_tell


def test_the_first_version_of_the_file_opens_whole():
    answers = AnswerStore(Path(__file__).parents[1] / "formats/v1/answers.yaml").answers
    wok = answers.kinds["wok"]
    assert (wok.traits, wok.place) == ({"dangerous": 0.04, "dish": True}, "kitchen cupboard")
    assert [entry.gains for entry in answers.worth_doing.values()] == [{"stewardship": 0.8}]
    assert answers.unsafe["light the barbecue"].answer is False


@pytest.mark.slow
def test_check_knows_a_file_of_answers_that_has_only_kinds(tmp_path):
    path = write(tmp_path, "mine.yaml", "kinds: {ferret: {is: {living: yes}}}")
    assert "the model's answers on 1 kinds" in value_planner("check", path).stdout
