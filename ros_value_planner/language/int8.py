"""A linear layer with 8-bit weights and inputs, which runs on PyTorch's oneDNN kernels.

A language model's activations have a few very large values, and rounding a row to 8 bits would
lose all the others. So weights and inputs are both rotated first, which leaves their product as it
is, and spreads each large value over a block of columns.
"""

import math
from functools import cache

import scipy.linalg
import torch

BLOCK_SIZE = 64
_FULL_RANGE = 127
# An x86 processor without VNNI instructions adds pairs of products in 16 bits, which overflow
# unless the inputs have only 7 bits.
_REDUCED_RANGE = 63


@cache
def _rotation() -> torch.Tensor:
    return torch.tensor(scipy.linalg.hadamard(BLOCK_SIZE) / math.sqrt(BLOCK_SIZE)).float()


def _rotate(rows: torch.Tensor) -> torch.Tensor:
    return (rows.reshape(-1, BLOCK_SIZE) @ _rotation()).reshape(-1, rows.shape[-1])


def _scales(rows: torch.Tensor, largest: int) -> torch.Tensor:
    """Return for each row the step with which its values fit between -largest and largest."""
    peaks = torch.maximum(rows.amax(dim=1, keepdim=True), -rows.amin(dim=1, keepdim=True))
    return peaks.clamp(min=1e-12) / largest


def quantize_weights(weights: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Return the rotated weights as integers, and the scale of each row."""
    rotated = _rotate(weights.float())
    scales = _scales(rotated, _FULL_RANGE)
    return rotated.div_(scales).round_().to(torch.int8), scales.flatten()


class Int8Linear(torch.nn.Module):
    """Takes the place of `torch.nn.Linear`, for inference on a CPU."""

    def __init__(
        self,
        integers: torch.Tensor,
        scales: torch.Tensor,
        bias: torch.Tensor | None,
        input_range: int,
    ) -> None:
        super().__init__()
        self._packed = torch.ops.onednn.qlinear_prepack(integers, None)
        self._scales = scales.clone()
        self._zero_points = torch.zeros(len(scales), dtype=torch.int64)
        self._bias = None if bias is None else bias.detach().float()
        self._input_range = input_range

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        rotated = _rotate(inputs)
        scales = _scales(rotated, self._input_range)
        zero_point = self._input_range + 1
        # The conversion cuts off the fraction, so adding a half makes it round.
        integers = rotated.div_(scales).add_(zero_point + 0.5).to(torch.uint8)
        outputs: torch.Tensor = torch.ops.onednn.qlinear_pointwise(
            qx=integers,
            x_scale=1.0,
            x_zero_point=zero_point,
            qw=self._packed,
            w_scale=self._scales,
            w_zero_point=self._zero_points,
            bias=None,
            output_scale=1.0,
            output_zero_point=0,
            output_dtype=torch.float32,
            post_op_name="none",
            post_op_args=[],
            post_op_algorithm="",
        )
        outputs *= scales
        if self._bias is not None:
            outputs += self._bias
        return outputs.reshape(*inputs.shape[:-1], -1)


@cache
def usable_input_range() -> int | None:
    """Return the widest range of inputs that this machine multiplies correctly.

    Return None if its PyTorch has no working 8-bit kernel.
    """
    # After the rotation, every value of this row has the largest size. That provokes an overflow.
    row = _rotate(torch.ones(1, 4 * BLOCK_SIZE))
    expected = float(row @ row.T)
    for input_range in (_FULL_RANGE, _REDUCED_RANGE):
        try:
            layer = Int8Linear(*quantize_weights(row.repeat(BLOCK_SIZE, 1)), None, input_range)
            results = [layer(row.repeat(count, 1)) for count in (1, BLOCK_SIZE)]
        except (AttributeError, RuntimeError):
            return None
        if all(float((result - expected).abs().max()) < 0.01 * expected for result in results):
            return input_range
    return None
