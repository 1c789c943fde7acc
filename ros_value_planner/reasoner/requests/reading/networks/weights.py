"""A network's weights file. It holds only what training changed, and names the pretrained encoder.

The encoder's own matrices are stored as their change, in 8 bits. Adapters are stored in 16 bits.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, TypeVar

import safetensors.torch
import torch

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import FORMAT_VERSION
from ros_value_planner.reasoner.requests.reading.meaning import Role
from ros_value_planner.reasoner.requests.reading.networks.tagger import ACTS, Tagger

_STEP = ".step"
_LEVELS = 127

_Network = TypeVar("_Network", bound=Tagger)


def serialize_weights(network: Tagger, notes: Mapping[str, Any]) -> bytes:
    """Return the contents of a weights file. `notes` say how the network was trained."""
    pretrained = type(network)(network.base).trained_state()
    tensors = network.trained_state()
    for name, tensor in network.trained_state().items():
        if name.endswith((".down.weight", ".up.weight")):
            tensors[name] = tensor.half()
        elif name.startswith("encoder.") and tensor.dim() == 2:
            change = tensor - pretrained[name]
            step = change.abs().amax(dim=1, keepdim=True).clamp(min=1e-9) / _LEVELS
            tensors[name] = (change / step).round().to(torch.int8)
            tensors[name + _STEP] = step
    about = {"version": FORMAT_VERSION, "base": network.base, "labels": [*ACTS, *Role], **notes}
    return safetensors.torch.save(tensors, {"reader": json.dumps(about)})


def load_network(network_class: type[_Network], path: Path) -> _Network:
    """Load a weights file and its pretrained encoder. Raise InputError if either is unusable."""
    place = Place(str(path))
    try:
        with safetensors.safe_open(path, "pt") as file:
            about = json.loads((file.metadata() or {})["reader"])
        if (about["version"], about["labels"]) != (FORMAT_VERSION, [*ACTS, *Role]):
            raise InputError(place, "it is from a later release; train the reader again")
        network = network_class(about["base"])
        stored = safetensors.torch.load_file(path)
        for name, tensor in network.trained_state().items():
            if name + _STEP in stored:
                tensor.add_(stored[name] * stored[name + _STEP])
            else:
                tensor.copy_(stored[name])
    except (OSError, safetensors.SafetensorError) as error:
        raise InputError(place, f"cannot be read: {error}") from None
    except (KeyError, ValueError, TypeError, RuntimeError):
        raise InputError(place, "it is not a weights file from `train-reader`") from None
    return network.eval().requires_grad_(False)
