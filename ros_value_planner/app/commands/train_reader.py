"""The command `train-reader`, which trains the reader of requests."""

import os
import zlib
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.console import Console
from rich.progress import track

from ros_value_planner.app.commands.models import download
from ros_value_planner.app.commands.output import JsonOption, command_output
from ros_value_planner.app.commands.train import check_new_file, write_new_file
from ros_value_planner.errors import InputError, Place
from ros_value_planner.reasoner.requests.reading.readers import ENGLISH, MULTILINGUAL, NetworkFile

if TYPE_CHECKING:
    from ros_value_planner.reasoner.requests.reading.training.corpus import Corpus

_STEPS = {MULTILINGUAL: 4000, ENGLISH: 3000}


def train_reader(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Write the weights to this folder.")],
    sentences: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Learn from these labelled sentences too."),
    ] = None,
    alfred: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Learn from ALFRED's train.jsonl.xz too."),
    ] = None,
    steps: Annotated[
        int | None,
        typer.Option(metavar="N", min=1, help="Train each network on this many batches."),
    ] = None,
    seed: Annotated[
        int, typer.Option(metavar="N", min=0, max=2**32, help="Use this random seed.")
    ] = 0,
    as_json: JsonOption = False,
) -> None:
    """Train the reader of requests. If it is stopped, the same command continues it."""
    with command_output(as_json) as output:
        missing = _missing_files(out)
        from ros_value_planner.reasoner.requests.reading.training.alfred import (
            AlfredExamples,
            read_alfred,
        )
        from ros_value_planner.reasoner.requests.reading.training.corpus import (
            bundled_sentences,
            load_corpus,
        )

        from_people = read_alfred(alfred) if alfred else AlfredExamples([], [], [])
        results = {}
        for file in missing:
            files = [*bundled_sentences(for_english=file is ENGLISH), *(sentences or ())]
            corpus = load_corpus(files, from_people, seed)
            results[file.name] = _train_network(file, out, corpus, steps or _STEPS[file], seed)
            count = len(corpus.examples) + len(from_people.meanings)
            output.say(f"Wrote {out / file.name}, which learnt from {count:,} sentences.")
        output.result = {"weights": os.fspath(out), "trained": results}
        output.say(f"Use it with: value-planner run --reader {out}")


def _missing_files(folder: Path) -> list[NetworkFile]:
    """Make the folder, and return the weights that it lacks. Raise InputError if it lacks none."""
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(Place(str(folder)), f"cannot be made: {error.strerror}") from None
    missing = [file for file in (MULTILINGUAL, ENGLISH) if not (folder / file.name).exists()]
    if not missing:
        raise InputError(Place(str(folder)), "has a reader already, which is not overwritten")
    check_new_file(folder / missing[0].name)
    return missing


def _train_network(
    file: NetworkFile, folder: Path, corpus: "Corpus", steps: int, seed: int
) -> dict[str, float]:
    """Train one network and write its weights. Return how it was trained, and its losses."""
    import torch

    from ros_value_planner.reasoner.requests.reading.networks.english import EnglishNetwork
    from ros_value_planner.reasoner.requests.reading.networks.multilingual import (
        MultilingualNetwork,
    )
    from ros_value_planner.reasoner.requests.reading.networks.weights import serialize_weights
    from ros_value_planner.reasoner.requests.reading.training import loop

    notes = {
        "seed": seed,
        "steps": steps,
        "sentences": len(corpus.examples),
        "alfred_sentences": len(corpus.alfred.meanings),
    }
    # The name differs for other options, so only the same training is continued.
    checkpoint = folder / f"{file.name}.{zlib.crc32(repr(notes).encode()):x}.checkpoint"
    download(file.encoder)
    torch.manual_seed(seed)
    network = (EnglishNetwork if file is ENGLISH else MultilingualNetwork)(file.encoder)
    progress = partial(track, description=file.name, console=Console(stderr=True))
    loop.train(network, corpus, steps, seed, checkpoint, progress)
    losses = loop.calibrate(network, corpus, seed)
    write_new_file(folder / file.name, serialize_weights(network, notes))
    checkpoint.unlink(missing_ok=True)
    return {**notes, **losses}
