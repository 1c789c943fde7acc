"""Loading a transformers model with its tokenizer."""

from typing import Any

import torch
import transformers

from ros_value_planner.language.hub import model_error, model_folder


def load_pretrained(name: str, auto_class: Any, dtype: torch.dtype | str) -> tuple[Any, Any]:
    """Return a model's tokenizer and the model. Raise InputError if they cannot be loaded.

    With the dtype "auto", the weights stay in their files until they are used.
    """
    folder = model_folder(name)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        model, report = auto_class.from_pretrained(
            folder,
            dtype=dtype,
            use_safetensors=True,
            trust_remote_code=False,
            output_loading_info=True,
        )
        # transformers would fill missing weights with random numbers and continue.
        if missing := sorted(key for key in report["missing_keys"] if "pooler" not in key):
            raise ValueError(f"it is not the kind of model needed here: it has no {missing[0]}")
        return tokenizer, model.eval()
    except Exception as error:  # A damaged model can raise an error in any of several libraries.
        raise model_error(name, error) from None
