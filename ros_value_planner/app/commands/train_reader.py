"""The command `train-reader`, which trains the reader of requests."""

import os
import zlib
from functools import partial
from pathlib import Path
from typing import Annotated

import typer
from rich.console import Console
from rich.progress import track

from ros_value_planner.app.commands.models import download
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.commands.train import check_new_file, write_new_file
from ros_value_planner.reasoner.requests.reading.readers import PRETRAINED_ENCODER

_STEPS = 4000


def train_reader(
    out: Annotated[Path, typer.Option(metavar="FILE", help="Write the weights to this new file.")],
    sentences: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Learn from these labelled sentences too."),
    ] = None,
    alfred: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Learn from ALFRED's train.jsonl.xz too."),
    ] = None,
    steps: Annotated[
        int, typer.Option(metavar="N", min=1, help="Train on this many batches.")
    ] = _STEPS,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**32, help="Use this random seed.")
    ] = 0,
    as_json: JsonOption = False,
) -> None:
    """Train the reader of requests. If it is stopped, the same command continues it."""
    with command_output(as_json) as output:
        check_new_file(out)
        import torch

        from ros_value_planner.reasoner.requests.reading import network
        from ros_value_planner.reasoner.requests.reading.training import loop
        from ros_value_planner.reasoner.requests.reading.training.alfred import (
            AlfredExamples,
            read_alfred,
        )

        files = [*sorted(loop.EXAMPLES.glob("*.txt")), *(sentences or ())]
        from_people = read_alfred(alfred) if alfred else AlfredExamples([], [], [])
        corpus = loop.load_corpus(files, from_people, seed)
        notes = {
            "seed": seed,
            "steps": steps,
            "sentences": len(corpus.examples),
            "alfred_sentences": len(from_people.meanings),
        }
        # The name differs for other options, so only the same training is continued.
        checkpoint = out.with_name(f"{out.name}.{zlib.crc32(repr(notes).encode()):x}.checkpoint")
        download(PRETRAINED_ENCODER)
        torch.manual_seed(seed)
        reader = network.ReaderNetwork(PRETRAINED_ENCODER)
        progress = partial(track, description="training", console=Console(stderr=True))
        loop.train(reader, corpus, steps, seed, checkpoint, progress)
        figures = loop.calibrate(reader, corpus, seed)
        write_new_file(out, network.serialize_weights(reader, notes))
        checkpoint.unlink(missing_ok=True)
        output.result = {"weights": os.fspath(out), **notes, **figures}
        output.say(f"Learnt from {len(corpus.examples) + len(from_people.meanings):,} sentences.")
        output.say(f"Use it with: value-planner run --reader {out}")
