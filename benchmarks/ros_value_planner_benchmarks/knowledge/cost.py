"""What the model costs: its CPU time beside float32's, and the memory of the demo."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass

import psutil

from ros_value_planner.app.settings import ModelSettings
from ros_value_planner.errors import ValuePlannerError
from ros_value_planner.language.interface import LabelTask, Precision
from ros_value_planner.language.loading import load_model
from ros_value_planner.language.prompts import Prompts
from ros_value_planner.reasoner.appraisal.appraisal_file import load_appraisal_settings
from ros_value_planner.reasoner.appraisal.estimators import YES_OR_NO
from ros_value_planner.reasoner.appraisal.kinds import statements_of
from ros_value_planner_benchmarks.episodes import Row
from ros_value_planner_benchmarks.simulated_run import MODEL_SECONDS

_SUBJECTS = "ottoman", "drain cleaner", "table lamp", "raw prawns", "alice", "box cutter"
_DEMO_SECONDS = 1800
_SAMPLE_SECONDS = 0.5


@dataclass(frozen=True)
class Timing:
    """Asks everything about a few kinds. Both precisions share prompts and batch alike."""

    id: str
    model: str
    precision: Precision

    def run(self) -> Row:
        import torch

        torch.set_num_threads(1)
        knowledge = ModelSettings().knowledge()
        section = load_appraisal_settings(knowledge).kinds
        shown = tuple((text, YES_OR_NO[not is_true]) for text, is_true in section.shown.items())
        task = LabelTask(Prompts(knowledge).fill("statements"), YES_OR_NO, shown)
        statements = statements_of(section).values()
        model = load_model(self.model, MODEL_SECONDS, self.precision)
        assert model is not None
        runtime = model.warm_up(MODEL_SECONDS)
        # The first question brings the weights into memory.
        model.choose("Are you ready?", "", ["Yes", "No"])
        began = time.process_time()
        answers = [
            model.label(task, [s.about(subject) for s in statements]) for subject in _SUBJECTS
        ]
        return {
            "runtime": runtime,
            "cpu_seconds": time.process_time() - began,
            "leads": [yes - no for answer in answers for yes, no in answer.rows],
        }


@dataclass(frozen=True)
class DemoMemory:
    """Runs what `make demo` runs, and adds up the memory of all its processes."""

    id: str
    model: str

    def run(self) -> Row:
        command = [sys.executable, "-P", "-m", "ros_value_planner", "run", "--minutes", "15"]
        command += ["--page", "--model", self.model]
        deadline = time.monotonic() + _DEMO_SECONDS
        peak = 0
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as log:
            environment = os.environ | {"ROS_HOME": folder}
            with psutil.Popen(
                command, env=environment, stdout=log, stderr=subprocess.STDOUT
            ) as run:
                while run.poll() is None:
                    if time.monotonic() > deadline:
                        run.terminate()
                    peak = max(peak, _bytes_used(run))
                    time.sleep(_SAMPLE_SECONDS)
            if run.returncode:
                log.seek(0)
                raise ValuePlannerError(
                    f"the demo failed: {log.read()[-500:].decode(errors='replace')}"
                )
        return {"gigabytes": round(peak / 1e9, 2)}


def _bytes_used(root: psutil.Process) -> int:
    """Return the proportional set size of a process tree, in which a shared page counts once."""
    total = 0
    with contextlib.suppress(psutil.Error):
        for process in (root, *root.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                total += process.memory_full_info().pss
    return total
