"""Arithmetic on rows of embeddings."""

from typing import Any

import numpy as np


def centred(rows: Any) -> Any:
    """Subtract the mean row from each row."""
    return rows - rows.mean(axis=0)


def unit(rows: Any) -> Any:
    """Scale each row to unit length."""
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + 1e-9)


def ridge(inputs: Any, outputs: Any, queries: Any, penalty: float) -> Any:
    """Fit a ridge regression from `inputs` to `outputs`, and return its values for `queries`."""
    centre = inputs.mean(axis=0)
    gram = (inputs - centre) @ (inputs - centre).T + penalty * np.eye(len(inputs))
    return (queries - centre) @ (inputs - centre).T @ np.linalg.solve(gram, outputs)


def leave_one_out(inputs: Any, outputs: Any, penalty: float) -> Any:
    """Return the value of `ridge` for each input, when it is fitted to all the other inputs."""
    rows = centred(inputs)
    # The constant term makes the fit estimate the mean output without the row that is left out.
    inverse = np.linalg.inv(rows @ rows.T + 1.0 + penalty * np.eye(len(rows)))
    return outputs - inverse @ outputs / np.diag(inverse)
