"""Running an encoder in the fastest precision that the hardware has."""

from typing import Literal

import torch
from torch import Tensor, nn

Precision = Literal["fp32", "bf16", "int8"]

_ZERO, _STEPS = 64, 63  # inputs use 7 bits, because AVX2 adds pairs of byte products in 16


def device() -> torch.device:
    return torch.device("cuda" if torch.cuda.is_available() else "cpu")


def fastest() -> Precision:
    if device().type == "cuda":
        return "bf16" if torch.cuda.is_bf16_supported() else "fp32"
    abilities = torch.cpu.get_capabilities()
    if abilities.get("avx512_bf16") or abilities.get("amx_bf16"):
        return "bf16"
    return "int8" if abilities.get("avx2") and torch.backends.mkldnn.is_available() else "fp32"


def convert(model: nn.Module, precision: Precision) -> nn.Module:
    """`model`, changed in place."""
    if precision != "int8":
        return model.to(device(), torch.bfloat16 if precision == "bf16" else torch.float32)
    for parent in list(model.float().modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, ByteLinear(child))
    return model


class ByteLinear(nn.Module):
    """A linear layer in 8-bit integers.

    Each token is scaled by its own largest value. torch's dynamic quantisation has one scale for a batch, which is
    coarser, and would make a text's score depend on its batch-mates.
    """

    def __init__(self, linear: nn.Linear) -> None:
        super().__init__()
        weight = linear.weight.detach()
        self.scales = weight.abs().amax(dim=1).clamp(min=1e-12) / 127
        self.zeros = torch.zeros(len(weight), dtype=torch.int64)
        self.packed = torch.ops.onednn.qlinear_prepack((weight / self.scales[:, None]).round().to(torch.int8), None)
        self.bias = torch.zeros(len(weight)) if linear.bias is None else linear.bias.detach()

    def forward(self, inputs: Tensor) -> Tensor:
        step = torch.maximum(inputs.amax(-1, keepdim=True), -inputs.amin(-1, keepdim=True)).clamp(min=1e-12) / _STEPS
        rounded = (inputs / step).add_(_ZERO + 0.5).to(torch.uint8)
        products = torch.ops.onednn.qlinear_pointwise(
            rounded, 1.0, _ZERO, self.packed, self.scales, self.zeros, None, 1.0, 0, torch.float32, "none", [], ""
        )
        return torch.addcmul(self.bias, products, step, out=products)
