"""Turns a scene into one vector, and reads and writes the file of the network's weights."""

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
from ros_value_planner.language.sentence_encoder import SentenceEncoder
from ros_value_planner.scene_graph.embedding.network import Lexicon, SceneNetwork, batch_graphs
from ros_value_planner.scene_graph.embedding.shapes import Shape

WEIGHTS_VERSION = 1
BUNDLED_WEIGHTS = "encoder.safetensors"
_METADATA_KEY = "value_planner"
# A sentence encoder is identified by its embedding of this text, and not by its name or folder.
_PROBE = "probe"
_PROBE_TEXT = "a cup on the kitchen table"
_MIN_PROBE_SIMILARITY = 0.99


def untrained_network(sentences: SentenceEncoder, seed: int = 0) -> SceneNetwork:
    """Return a network with random weights. The global random state is not changed."""
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(seed)
        return SceneNetwork(sentences.size)


def serialize_weights(
    network: SceneNetwork, sentences: SentenceEncoder, about: Mapping[str, Any]
) -> bytes:
    """Return the contents of a weights file. Matrices are stored in half precision."""
    tensors = {**network.state_dict(), _PROBE: sentences.encode([_PROBE_TEXT])[0]}
    halved = {n: (t.half() if t.dim() > 1 else t).cpu().contiguous() for n, t in tensors.items()}
    return safetensors.torch.save(
        halved, {_METADATA_KEY: json.dumps({"version": WEIGHTS_VERSION, **about})}
    )


class SceneEncoder:
    """The Embedder that uses the graph network. It can be called from several threads."""

    def __init__(
        self, sentences: SentenceEncoder, network: SceneNetwork, shortcoming: str = ""
    ) -> None:
        self._sentences = sentences
        self._network = network.cpu().eval()
        self._lexicon = Lexicon(sentences)
        self._lock = threading.Lock()
        self.shortcoming = shortcoming
        digest = hashlib.sha256(safetensors.torch.save(network.state_dict()))
        digest.update(bytes((sentences.encode([_PROBE_TEXT])[0] > 0).tolist()))
        self.fingerprint = digest.hexdigest()[:16]

    @torch.no_grad()
    def embed(self, shapes: Sequence[Shape]) -> Any:
        with self._lock:
            graph = batch_graphs([self._lexicon.graph(shape) for shape in shapes])
            return self._network(graph, self._lexicon.vectors()).numpy()


def load_encoder(sentences: SentenceEncoder, path: Path | None = None) -> SceneEncoder:
    """Load the weights at `path`, or the bundled weights if there is no path.

    Raise InputError if the file is invalid, or if the weights at `path` were trained with another
    sentence encoder. If the bundled weights were, return an untrained encoder.
    """
    file = path or config_folder() / BUNDLED_WEIGHTS
    network = untrained_network(sentences)
    tensors, about = _read_weights(file)
    probe = tensors.pop(_PROBE)
    own = sentences.encode([_PROBE_TEXT])[0]
    if probe.shape != own.shape or probe.float() @ own < _MIN_PROBE_SIMILARITY:
        cause = f"the weights were trained with the sentence encoder {about.get('encoder')}"
        if path:
            raise InputError(Place(str(file)), cause)
        return SceneEncoder(sentences, network, f"the scene encoder is untrained, as {cause}")
    try:
        network.load_state_dict(tensors)
    except RuntimeError:
        raise InputError(Place(str(file)), "its tensors are not those of the network") from None
    return SceneEncoder(sentences, network)


def _read_weights(file: Path) -> tuple[dict[str, torch.Tensor], dict[str, Any]]:
    """Return the tensors and the metadata of a weights file, or raise InputError."""
    place = Place(str(file))
    try:
        with safetensors.safe_open(file, "pt") as stored:
            about = dict(json.loads((stored.metadata() or {}).get(_METADATA_KEY, "{}")))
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
