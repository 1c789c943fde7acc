"""One vector for a whole scene, and the file that holds the network's weights."""

import hashlib
import json
import threading
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import safetensors
import safetensors.torch
import torch

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import config_folder
from ros_value_planner.language.sentences import SentenceEncoder
from ros_value_planner.scene_graph.embedding.network import Lexicon, SceneNetwork, joined
from ros_value_planner.scene_graph.embedding.shapes import Shape

WEIGHTS_VERSION = 1
BUNDLED_WEIGHTS = "encoder.safetensors"
_ABOUT = "value_planner"
# A sentence encoder is known by what it makes of these words, whatever its name or folder.
_PROBE, _PROBE_TEXT, _ALIKE = "probe", "a cup on the kitchen table", 0.99


def untrained(sentences: SentenceEncoder, seed: int = 0) -> SceneNetwork:
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return SceneNetwork(sentences.size)


def as_file(network: SceneNetwork, sentences: SentenceEncoder, about: Mapping[str, Any]) -> bytes:
    tensors = {**network.state_dict(), _PROBE: sentences.encode([_PROBE_TEXT])[0]}
    halved = {n: (t.half() if t.dim() > 1 else t).cpu().contiguous() for n, t in tensors.items()}
    return safetensors.torch.save(
        halved, {_ABOUT: json.dumps({"version": WEIGHTS_VERSION, **about})}
    )


class SceneEncoder:
    def __init__(
        self, sentences: SentenceEncoder, network: SceneNetwork, shortcoming: str = ""
    ) -> None:
        self._sentences, self._network = sentences, network.cpu().eval()
        self._lexicon, self._alone = Lexicon(sentences), threading.Lock()
        self.shortcoming = shortcoming
        digest = hashlib.sha256(safetensors.torch.save(network.state_dict()))
        digest.update(bytes((sentences.encode([_PROBE_TEXT])[0] > 0).tolist()))
        self.fingerprint = digest.hexdigest()[:16]

    @torch.no_grad()
    def embed(self, shapes: Sequence[Shape]) -> Any:
        with self._alone:
            graph = joined([self._lexicon.graph(shape) for shape in shapes])
            return self._network(graph, self._lexicon.vectors()).numpy()


def load_encoder(sentences: SentenceEncoder, path: Path | None = None) -> SceneEncoder:
    """With no path, the bundled weights, if they were trained with this sentence encoder."""
    file, network = path or config_folder() / BUNDLED_WEIGHTS, untrained(sentences)
    tensors, about = _read(file)
    probe, own = tensors.pop(_PROBE), sentences.encode([_PROBE_TEXT])[0]
    if probe.shape != own.shape or probe.float() @ own < _ALIKE:
        cause = f"the weights were trained with the sentence encoder {about.get('encoder')}"
        if path:
            raise InputError(Place(str(file)), cause)
        return SceneEncoder(sentences, network, f"the scene encoder is untrained, as {cause}")
    try:
        network.load_state_dict(tensors)
    except RuntimeError:
        raise InputError(Place(str(file)), "its tensors are not those of the network") from None
    return SceneEncoder(sentences, network)


def _read(file: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    place = Place(str(file))
    try:
        with safetensors.safe_open(file, "pt") as stored:
            about = dict(json.loads((stored.metadata() or {}).get(_ABOUT, "{}")))
            if (version := about.get("version")) is None:
                raise InputError(place, "these are not weights from `value-planner train`")
            if version != WEIGHTS_VERSION:
                cause = f"this release reads format version {WEIGHTS_VERSION}, not {version}"
                raise InputError(place, cause)
            tensors = {name: stored.get_tensor(name) for name in {*stored.keys(), _PROBE}}
    except OSError as error:
        raise InputError(place, f"cannot be read: {error.strerror or error}") from None
    except (safetensors.SafetensorError, ValueError, TypeError) as error:
        raise InputError(place, f"not a whole file of weights: {error}") from None
    if not all(tensor.isfinite().all() for tensor in tensors.values()):
        raise InputError(place, "some of its weights are not finite")
    return tensors, about
