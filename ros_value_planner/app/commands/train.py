"""value-planner train"""

import os
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from ros_value_planner.app.commands.models import download
from ros_value_planner.app.commands.output import ConfigOption, JsonOption, command_output
from ros_value_planner.app.settings import DEFAULT_ENCODER, DomainSettings
from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.files.private import open_private
from ros_value_planner.language.loading import is_absent
from ros_value_planner.processes import workers
from ros_value_planner.scene_graph.embedding.examples import Likeness, Trace

_SUMMARY = (
    "Learnt from {scenes:,} scenes of {traces:,} traces, on {device}. "
    "The loss went from {first_loss:.3f} to {last_loss:.3f}."
)
_HOMES, _STEPS = 400, 1500
# The benchmarks' homes have lower seeds.
_FIRST_HOME = 100_000


def train(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A new file for the weights.")],
    bags: Annotated[
        list[Path] | None, typer.Argument(metavar="[BAG]...", help="Recorded runs to learn from.")
    ] = None,
    homes: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=_FIRST_HOME,
            show_default=f"{_HOMES}; with bags, 0",
            help="Generated homes to simulate episodes in.",
        ),
    ] = None,
    steps: Annotated[
        int, typer.Option(metavar="N", min=10, help="Batches to learn from.")
    ] = _STEPS,
    seed: Annotated[int, typer.Option(metavar="N", min=0, max=2**32, help="Seeds it all.")] = 0,
    alike: Annotated[
        Likeness,
        typer.Option(
            case_sensitive=False,
            help="Scenes are alike if the same rule came next, or if they follow each other.",
        ),
    ] = Likeness.SUBGOAL,
    encoder: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="The sentence encoder for scenes.")
    ] = DEFAULT_ENCODER,
    device: Annotated[str, typer.Option(metavar="auto|cpu|cuda", help="Where to train.")] = "auto",
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Train the scene encoder, on simulated episodes or on bags."""
    with command_output(as_json) as output:
        if is_absent(encoder):
            raise InputError(Place("--encoder"), "training needs a sentence encoder")
        if device.lower() not in ("auto", "cpu", "cuda"):
            raise InputError(Place("--device"), f"expected auto, cpu or cuda; found '{device}'")
        if os.path.lexists(out):
            raise InputError(Place(str(out)), "exists already, and is not overwritten")
        if not os.access(out.absolute().parent, os.W_OK):
            raise InputError(
                Place(str(out)), "cannot be written: its folder is missing or read-only"
            )
        download(encoder)
        count = (0 if bags else _HOMES) if homes is None else homes
        first = _FIRST_HOME * (seed + 1)
        traces = _traces(bags or [], range(first, first + count), config)
        if len(traces) < 2:
            raise InputError(
                Place("--homes"), "it takes two traces to learn; give more bags or homes"
            )
        about = {"encoder": encoder, "seed": seed, "homes": count, "steps": steps, "alike": alike}
        about |= {"traces": len(traces), "scenes": sum(map(len, traces))}
        output.result = about | _learn(traces, about, device.lower(), out)
        output.say(_SUMMARY.format_map(output.result))
        output.say(f"Use it with: value-planner run --set encoder_weights={out}")


def _traces(bags: list[Path], homes: range, config: str) -> list[Trace]:
    from ros_value_planner.app.wiring.examples import imagined_traces, recorded_traces
    from ros_value_planner.world.values.values_file import load_values

    knowledge = DomainSettings(config=config).knowledge()
    load_values(knowledge)  # so that a bad file is reported here, and not by each worker
    traces = [trace for bag in bags for trace in recorded_traces(bag, knowledge)]
    traces += imagined_traces(config, homes[0]) if homes else []
    with workers() as pool:
        found = pool.imap(partial(imagined_traces, config), homes[1:])
        for some in track(found, "episodes", len(homes[1:]), console=Console(stderr=True)):
            traces += some
    return [trace for trace in traces if trace]


def _learn(traces: list[Trace], about: dict[str, Any], device: str, out: Path) -> dict[str, Any]:
    import torch

    from ros_value_planner.language.sentences import SentenceEncoder
    from ros_value_planner.scene_graph.embedding import training
    from ros_value_planner.scene_graph.embedding.encoder import as_file

    if device == "cuda" and not torch.cuda.is_available():
        raise UnsupportedError(Place("--device"), "torch finds no CUDA device")
    device = "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"
    sentences = SentenceEncoder(about["encoder"])
    progress = partial(track, description="training", console=Console(stderr=True))
    terms = about["alike"], about["steps"], about["seed"], torch.device(device), progress
    trained = training.train(traces, sentences, *terms)
    content = as_file(trained.network, sentences, about)
    try:
        with open_private(out, "xb") as file:  # Another file may have got this name meanwhile.
            file.write(content)
    except OSError as error:
        raise InputError(Place(str(out)), f"cannot be written: {error.strerror}") from None
    first, last = (round(fmean(part), 4) for part in (trained.losses[:5], trained.losses[-5:]))
    return {"weights": str(out), "device": device, "first_loss": first, "last_loss": last}
