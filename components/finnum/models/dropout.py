"""Dropout for training on a CPU, where drawing torch's own masks takes an eighth of a step."""

import torch
from torch import Tensor, nn

_LEVELS = 2**16


class Dropout(nn.Dropout):
    """Cuts each 64-bit random number into four, where torch draws one for each element."""

    def forward(self, input: Tensor) -> Tensor:
        if not (self.training and input.is_cpu and 0 < self.p < 1):
            return super().forward(input)
        bits = torch.empty(-(-input.numel() // 4), dtype=torch.int64).random_(-(2**63), None)
        draws = bits.view(torch.int16)[: input.numel()].view(input.shape)
        kept = draws >= int(self.p * _LEVELS) - _LEVELS // 2
        return input * kept.view(torch.uint8).to(input.dtype).div_(1 - self.p)


def replace_dropout(network: nn.Module) -> list[Dropout]:
    """Gives the new layers that take a rate. Until they get one, they drop nothing."""
    layers = {
        name: Dropout(0.0).train(module.training)
        for name, module in network.named_modules()
        if isinstance(module, nn.Dropout)
    }
    for name, layer in layers.items():
        network.set_submodule(name, layer)
    # BERT's attention weights are spared: it passes their rate to torch's own function.
    return [layer for name, layer in layers.items() if "self.dropout" not in name]
