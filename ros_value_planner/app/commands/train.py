"""The command `train`, which trains the scene encoder."""

import os
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Annotated, Any

import typer
from rich.console import Console
from rich.progress import track

from ros_value_planner.app.commands.models import download
from ros_value_planner.app.commands.options import ConfigOption
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.settings import DEFAULT_ENCODER, DomainSettings
from ros_value_planner.errors import InputError, Place, UnsupportedError
from ros_value_planner.files.private import open_private
from ros_value_planner.language.loading import is_no_model
from ros_value_planner.processes import workers
from ros_value_planner.scene_graph.embedding.shapes import Likeness, Trace

_SUMMARY = (
    "Learnt from {scenes:,} scenes of {traces:,} traces, on {device}. "
    "The loss went from {first_loss:.3f} to {last_loss:.3f}."
)
_HOMES = 400
_STEPS = 1500
# This is the seed of the first generated home. The benchmarks' homes have lower seeds.
_FIRST_HOME = 100_000


def train(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Write the weights to this new file.")],
    bags: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[BAG]...", help="Learn from these recorded runs."),
    ] = None,
    homes: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=0,
            max=_FIRST_HOME,
            show_default=f"{_HOMES}; with bags, 0",
            help="Simulate episodes in this many generated homes.",
        ),
    ] = None,
    steps: Annotated[
        int, typer.Option(metavar="N", min=10, help="Train on this many batches.")
    ] = _STEPS,
    seed: Annotated[
        int,
        typer.Option(
            metavar="N",
            min=0,
            max=2**32,
            help="Use this random seed for the homes and the training.",
        ),
    ] = 0,
    alike: Annotated[
        Likeness,
        typer.Option(
            case_sensitive=False,
            help="Scenes are alike if the same rule came next, or if they follow each other.",
        ),
    ] = Likeness.SUBGOAL,
    encoder: Annotated[
        str, typer.Option(metavar="NAME|DIR", help="Use this sentence encoder for scenes.")
    ] = DEFAULT_ENCODER,
    device: Annotated[
        str, typer.Option(metavar="auto|cpu|cuda", help="Train on this device.")
    ] = "auto",
    config: ConfigOption = "",
    as_json: JsonOption = False,
) -> None:
    """Train the scene encoder, on simulated episodes or on bags."""
    with command_output(as_json) as output:
        if is_no_model(encoder):
            raise InputError(Place("--encoder"), "training needs a sentence encoder")
        if device.lower() not in ("auto", "cpu", "cuda"):
            raise InputError(Place("--device"), f"expected auto, cpu or cuda; found '{device}'")
        check_new_file(out)
        download(encoder)
        if homes is None:
            homes = 0 if bags else _HOMES
        first_seed = _FIRST_HOME * (seed + 1)
        traces = _collect_traces(bags or [], range(first_seed, first_seed + homes), config)
        if len(traces) < 2:
            raise InputError(Place("--homes"), "training needs two traces; give more bags or homes")
        metadata = {
            "encoder": encoder,
            "seed": seed,
            "homes": homes,
            "steps": steps,
            "alike": alike,
            "traces": len(traces),
            "scenes": sum(map(len, traces)),
        }
        output.result = metadata | _train_and_save(traces, metadata, device.lower(), out)
        output.say(_SUMMARY.format_map(output.result))
        output.say(f"Use it with: value-planner run --set encoder_weights={out}")


def check_new_file(path: Path) -> None:
    """Raise InputError if a new file cannot be written at this path."""
    if os.path.lexists(path):
        raise InputError(Place(str(path)), "exists already, and is not overwritten")
    if not os.access(path.absolute().parent, os.W_OK):
        raise InputError(Place(str(path)), "cannot be written: its folder is missing or read-only")


def write_new_file(path: Path, content: bytes) -> None:
    try:
        with open_private(path, "xb") as file:  # Another file may have got this name meanwhile.
            file.write(content)
    except OSError as error:
        raise InputError(Place(str(path)), f"cannot be written: {error.strerror}") from None


def _collect_traces(bags: list[Path], home_seeds: range, config: str) -> list[Trace]:
    from ros_value_planner.app.wiring.training_traces import recorded_traces, simulated_traces
    from ros_value_planner.world.values.values_file import load_values

    knowledge = DomainSettings(config=config).knowledge()
    load_values(knowledge)  # A bad file is then reported here, and not by each worker.
    traces = [trace for bag in bags for trace in recorded_traces(bag, knowledge)]
    if home_seeds:
        traces += simulated_traces(config, home_seeds[0])
    other_seeds = home_seeds[1:]
    with workers() as pool:
        results = pool.imap(partial(simulated_traces, config), other_seeds)
        for of_home in track(results, "episodes", len(other_seeds), console=Console(stderr=True)):
            traces += of_home
    return [trace for trace in traces if trace]


def _train_and_save(
    traces: list[Trace], metadata: dict[str, Any], device: str, out: Path
) -> dict[str, Any]:
    """Train the network, write it to `out` with the metadata, and return the training's figures."""
    import torch

    from ros_value_planner.language.sentence_encoder import SentenceEncoder
    from ros_value_planner.scene_graph.embedding import training
    from ros_value_planner.scene_graph.embedding.encoder import serialize_weights

    if device == "cuda" and not torch.cuda.is_available():
        raise UnsupportedError(Place("--device"), "torch finds no CUDA device")
    device = "cuda" if device != "cpu" and torch.cuda.is_available() else "cpu"
    sentences = SentenceEncoder(metadata["encoder"])
    progress = partial(track, description="training", console=Console(stderr=True))
    trained = training.train(
        traces,
        sentences,
        metadata["alike"],
        metadata["steps"],
        metadata["seed"],
        torch.device(device),
        progress,
    )
    write_new_file(out, serialize_weights(trained.network, sentences, metadata))
    return {
        "weights": str(out),
        "device": device,
        "first_loss": round(fmean(trained.losses[:5]), 4),
        "last_loss": round(fmean(trained.losses[-5:]), 4),
    }
