"""The larger network: an English encoder that tags words, trained through low-rank adapters."""

from torch import Tensor, nn

from ros_value_planner.reasoner.requests.reading.networks.tagger import Tagger

_RANK = 32
_SCALE = 2.0
# These lowest layers have no adapters, which makes training faster.
_FROZEN_LAYERS = 2


class EnglishNetwork(Tagger):
    """The pretrained weights never change, so they stay mapped from their file."""

    tagging_layers = 10

    def __init__(self, base: str) -> None:
        super().__init__(base)
        self.encoder.requires_grad_(False)
        layers = self.encoder.encoder.layer[_FROZEN_LAYERS : self.tagging_layers]
        for name, module in list(layers.named_modules()):
            if isinstance(module, nn.Linear):
                layers.set_submodule(name, _Adapted(module))


class _Adapted(nn.Module):
    """A frozen linear layer plus a trained one of low rank (LoRA; Hu et al., 2021)."""

    def __init__(self, frozen: nn.Linear) -> None:
        super().__init__()
        self.frozen = frozen
        self.down = nn.Linear(frozen.in_features, _RANK, bias=False)
        self.up = nn.Linear(_RANK, frozen.out_features, bias=False)
        nn.init.zeros_(self.up.weight)

    def forward(self, inputs: Tensor) -> Tensor:
        outputs: Tensor = self.frozen(inputs) + self.up(_SCALE * self.down(inputs))
        return outputs
