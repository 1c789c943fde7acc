"""The fast ways to run a local model give the answers of the plain way."""

import pytest
import torch
import transformers
from support.worlds import TEST_MODEL

from ros_value_planner.language.converted_files import (
    READY_FILE,
    convert_in_subprocess,
    converted_folder,
)
from ros_value_planner.language.hub import model_folder
from ros_value_planner.language.int8 import Int8Linear, quantize_weights, usable_input_range
from ros_value_planner.language.interface import LabelTask, Precision
from ros_value_planner.language.local_model import LocalModel
from ros_value_planner.language.scoring import Ending, PlainScorer, TreeScorer, scorer_for

SIZES = {"vocab_size": 50, "hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2}
HEADS = {"num_attention_heads": 2, "num_key_value_heads": 1}


@torch.inference_mode()
def test_sharing_prompts_and_endings_does_not_change_any_score():
    torch.manual_seed(0)
    config = transformers.LlamaConfig(**SIZES, **HEADS, initializer_range=0.3)
    model = transformers.LlamaForCausalLM(config).eval()
    tree, plain = scorer_for(model), PlainScorer(model)
    assert isinstance(tree, TreeScorer)
    # There are too many endings for one pass, and the prompts share their starts.
    endings = [Ending((n % 7, n % 50), (n % 3, n % 11)) for n in range(150)] + [Ending((), (4,))]
    for prompt in ((1, 2, 3, 4, 5), (1, 2, 3, 9), (1, 2, 3, 4, 5), (7,)):
        rows = tree.log_probabilities(prompt, endings)
        for found, expected in zip(rows, plain.log_probabilities(prompt, endings), strict=True):
            assert found == pytest.approx(expected, abs=0.02)


def test_a_model_with_a_sliding_window_is_scored_in_the_plain_way():
    config = transformers.MistralConfig(**SIZES, **HEADS, sliding_window=4)
    assert isinstance(scorer_for(transformers.MistralForCausalLM(config)), PlainScorer)


@torch.inference_mode()
def test_an_8_bit_layer_is_accurate_even_with_an_outlier_among_its_inputs():
    torch.manual_seed(0)
    layer = torch.nn.Linear(256, 64)
    inputs = torch.randn(2, 5, 256)
    inputs[..., 3] = 200
    quantized = Int8Linear(*quantize_weights(layer.weight), layer.bias, usable_input_range())
    assert (quantized(inputs) - layer(inputs)).norm() < 0.02 * layer(inputs).norm()


@pytest.mark.slow
def test_a_converted_model_keeps_its_answers():
    convert_in_subprocess(TEST_MODEL, Precision.INT8)
    assert (converted_folder(model_folder(TEST_MODEL)) / READY_FILE).exists()
    task = LabelTask("Name the colour.", ("red", "green", "yellow"), (("blood", "red"),))
    things = ["grass", "a banana", "a strawberry", "a lemon", "a leaf"]
    quantized, plain = (
        LocalModel(TEST_MODEL, precision=p) for p in (Precision.INT8, Precision.FLOAT32)
    )
    assert quantized.runtime == "int8 on the CPU"
    found, expected = (torch.tensor(model.label(task, things).rows) for model in (quantized, plain))
    assert (found.exp() - expected.exp()).abs().max() < 0.15
