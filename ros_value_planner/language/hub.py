"""Finding a model's files: in a folder, in the local cache, or by downloading them."""

import json
import os.path
import sys
from fnmatch import fnmatch
from functools import partial
from pathlib import Path

import safetensors
from huggingface_hub import constants, hf_hub_download, model_info, snapshot_download
from huggingface_hub.errors import HFValidationError, LocalEntryNotFoundError
from huggingface_hub.utils.tqdm import disable_progress_bars

from ros_value_planner.errors import InputError, Place
from ros_value_planner.files import user_path

# The files that transformers reads, apart from the weights.
_SETTINGS_FILES = [
    "config.json",
    "generation_config.json",
    "tokenizer*.json",
    "special_tokens_map.json",
    "added_tokens.json",
    "model.safetensors.index.json",
    "vocab.*",
    "merges.txt",
    "*.model",
    "chat_template.*",
]
_WEIGHTS_FILES = ["model*.safetensors"]
_METADATA_TIMEOUT = 20


def model_error(name: str, error: Exception) -> InputError:
    """Turn any error from loading a model into an InputError of one line."""
    cause = next((line for line in str(error).splitlines() if line.strip()), type(error).__name__)
    return InputError(Place(f"model '{name}'"), f"cannot be loaded: {cause}")


def model_folder(name: str) -> Path:
    """Return the folder with a model's files, and download them if necessary.

    A model that is already on this machine is found without using the network. Raise InputError if
    the model cannot be found or is incomplete.
    """
    place = Place(f"model '{name}'")
    folder = user_path(name)
    if not (name and os.path.isdir(folder)):
        if "/" not in name or name.startswith(("/", ".", "~")):
            raise InputError(
                place, "no such folder; give a folder, OWNER/NAME on the hub, or 'none'"
            )
        folder = _find_in_cache(name) or _download(name)
    if not _is_complete(folder):
        raise InputError(place, f"{folder} lacks config.json or weights in safetensors format")
    return folder


def check_weights(name: str) -> None:
    """Raise InputError if a file of the model's weights is damaged. This does not load them."""
    for file in model_folder(name).glob(_WEIGHTS_FILES[0]):
        try:
            with safetensors.safe_open(file, "numpy"):
                pass
        except (safetensors.SafetensorError, OSError) as error:
            raise model_error(name, error) from None


def _is_complete(folder: Path) -> bool:
    needed = {"config.json", "model.safetensors"}
    index = folder / "model.safetensors.index.json"
    if index.is_file():
        try:
            needed = {"config.json", *json.loads(index.read_bytes())["weight_map"].values()}
        except (ValueError, KeyError):
            return False
    return all((folder / file).is_file() for file in needed)


def _find_in_cache(name: str) -> Path | None:
    try:
        patterns = _SETTINGS_FILES + _WEIGHTS_FILES
        folder = Path(snapshot_download(name, allow_patterns=patterns, local_files_only=True))
    except (LocalEntryNotFoundError, HFValidationError):
        return None
    return folder if _is_complete(folder) else None


def _matching(files: list[str], patterns: list[str]) -> list[str]:
    return [file for file in files if any(fnmatch(file, pattern) for pattern in patterns)]


def _download(name: str) -> Path:
    if constants.HF_HUB_OFFLINE:
        raise InputError(Place(f"model '{name}'"), "not downloaded yet, and HF_HUB_OFFLINE is set")
    print(f"\nDownloading {name} from huggingface.co", file=sys.stderr)
    try:
        # snapshot_download needs a listing of the repository, which some mirrors do not serve.
        files = [
            file.rfilename for file in model_info(name, timeout=_METADATA_TIMEOUT).siblings or ()
        ]
        download = partial(hf_hub_download, name, etag_timeout=_METADATA_TIMEOUT)
        with disable_progress_bars():
            folder = Path(download("config.json")).parent
            # The folder's name is its commit. Every other file must come from the same one.
            for file in _matching(files, _SETTINGS_FILES):
                download(file, revision=folder.name)
        # Download the weights last, so that their presence shows that the download finished.
        for file in _matching(files, _WEIGHTS_FILES):
            download(file, revision=folder.name)
    except Exception as error:  # The errors come from several libraries, with no common base class.
        raise model_error(name, error) from None
    return folder
