"""Converting a model's weights to 8 bits once, keeping the result, and loading it."""

import hashlib
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import safetensors.torch
import torch
from huggingface_hub import cached_assets_path
from rich.console import Console
from rich.progress import track

from ros_value_planner.language.int8 import BLOCK_SIZE, Int8Linear, quantize_weights

_FORMAT = 1
# Rows are converted in groups of this size, which limits the memory that it takes.
_ROWS_AT_ONCE = 4096


def converted_folder(source: Path) -> Path:
    """Return the folder for the 8-bit weights of the model in `source`.

    Its name depends on the model's files, so that a changed model is converted again.
    """
    files = [(f.resolve(), f.stat()) for f in sorted(source.glob("*.safetensors"))]
    identity = [(str(path), status.st_size, status.st_mtime_ns) for path, status in files]
    digest = hashlib.sha256(repr((_FORMAT, identity)).encode()).hexdigest()[:16]
    return cached_assets_path("ros_value_planner", namespace="int8", subfolder=digest)


def convert(model: Any, folder: Path) -> None:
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
        except safetensors.SafetensorError as error:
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
