"""Converting a model's weights to 8 bits once, keeping the result, and loading it."""

import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
import transformers
from rich.console import Console
from rich.progress import track

from ros_value_planner.errors import InputError
from ros_value_planner.language.converted_files import READY_FILE, converted_folder, is_large
from ros_value_planner.language.hub import model_error, model_folder
from ros_value_planner.language.int8 import (
    BLOCK_SIZE,
    Int8Linear,
    quantize_weights,
    usable_input_range,
)
from ros_value_planner.language.interface import Precision
from ros_value_planner.language.pretrained import load_pretrained

# Rows are converted in groups of this size, which limits the memory that it takes.
_ROWS_AT_ONCE = 4096


def wants_int8(source: Path, precision: Precision) -> bool:
    """Return whether the model in this folder is to run in 8 bits on this machine."""
    if precision is Precision.AUTO:
        return is_large(source) and not torch.cuda.is_available()
    return precision is Precision.INT8


def convert_if_needed(name: str, precision: Precision) -> None:
    """Convert a model to 8 bits now if it will run that way, and has not been converted yet."""
    source = model_folder(name)
    if not (wants_int8(source, precision) and usable_input_range()):
        return
    try:
        folder = converted_folder(source)
        if not (folder / READY_FILE).exists():
            _convert(load_pretrained(name, transformers.AutoModelForCausalLM, "auto")[1], folder)
            (folder / READY_FILE).touch()
    except OSError as error:
        raise model_error(name, error) from None


def _convert(model: Any, folder: Path) -> None:
    """Write each linear layer that the folder lacks. An interrupted conversion continues."""
    missing = [(n, layer) for n, layer in _linear_layers(model) if not _file(folder, n).exists()]
    if not missing:
        return
    description = "Converting the model to 8 bits, only this once"
    for name, layer in track(missing, description, console=Console(stderr=True)):
        parts = [quantize_weights(rows) for rows in layer.weight.detach().split(_ROWS_AT_ONCE)]
        integers, scales = map(torch.cat, zip(*parts, strict=True))
        unfinished = _file(folder, name).with_suffix(f".{os.getpid()}.part")
        with unfinished.open("wb") as file:
            file.write(safetensors.torch.save({"integers": integers, "scales": scales}))
            os.fsync(file.fileno())
        unfinished.replace(_file(folder, name))


def use_converted(model: Any, folder: Path, input_range: int) -> None:
    """Replace the model's linear layers with the converted ones, and run the rest in float32."""
    for name, layer in list(_linear_layers(model)):
        try:
            stored = safetensors.torch.load_file(_file(folder, name))
        except (safetensors.SafetensorError, FileNotFoundError) as error:
            raise ValueError(f"{folder} is damaged, so please delete it: {error}") from None
        replacement = Int8Linear(stored["integers"], stored["scales"], layer.bias, input_range)
        model.set_submodule(name, replacement)
    # The table of token embeddings stays in the model's file, and only the rows in use are read.
    embeddings = model.get_input_embeddings()
    table = embeddings.weight.data
    del embeddings.weight
    model.float()
    embeddings.weight = table
    embeddings.register_forward_hook(lambda _module, _inputs, rows: rows.float())


def _linear_layers(model: Any) -> Iterator[tuple[str, torch.nn.Linear]]:
    for name, module in model.named_modules():
        if type(module) is torch.nn.Linear and module.in_features % BLOCK_SIZE == 0:
            yield name, module


def _file(folder: Path, layer_name: str) -> Path:
    return folder / f"{layer_name}.safetensors"


if __name__ == "__main__":
    with contextlib.suppress(InputError, KeyboardInterrupt):
        convert_if_needed(sys.argv[1], Precision(sys.argv[2]))
