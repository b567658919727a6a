"""Writes the gate and the encoder in the form that internal/scanner/classifier reads."""

import hashlib
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from safetensors.torch import save, save_file
from torch import Tensor, nn

from encoder import HEADS, WIDTH, Embeddings, Encoder
from gate import Gate
from vocabulary import Vocabulary

TILE_COLUMNS = 64
MAX_WEIGHT = 63
MAX_BYTES = 25_000_000


@dataclass
class Thresholds:
    gate: float
    # One for each layer of the encoder.
    exits: list[float]
    suspicious: float
    sure: float


def tiled(name: str, weight: Tensor, bias: Tensor) -> dict[str, Tensor]:
    """Rounds each output's weights to seven bits, and lays them out as tensor.Linear says."""
    scales = weight.abs().amax(1) / MAX_WEIGHT
    codes = ((weight / scales.unsqueeze(1)).round() + MAX_WEIGHT + 1).to(torch.uint8)
    tiles = codes.unflatten(1, (-1, 4)).unflatten(0, (-1, TILE_COLUMNS)).transpose(1, 2)
    return {f"{name}.weight": tiles, f"{name}.scales": scales, f"{name}.bias": bias}


def module_tensors(model: nn.Module, prefix: str) -> dict[str, Tensor]:
    tensors: dict[str, Tensor] = {}
    for name, module in model.named_modules(prefix=prefix):
        if not isinstance(module, nn.Linear | nn.LayerNorm) or name == "gate.project":
            continue
        weight, bias = module.weight.clone(), module.bias.clone()
        if name.endswith(".attend"):  # scaling the queries here saves a pass in Go
            weight[:WIDTH] /= (WIDTH / HEADS) ** 0.5
            bias[:WIDTH] /= (WIDTH / HEADS) ** 0.5
        if isinstance(module, nn.Linear) and module.out_features > 1:
            tensors |= tiled(name, weight, bias)
        else:
            tensors |= {f"{name}.weight": weight, f"{name}.bias": bias}
    return tensors


def gate_tensors(gate: Gate) -> dict[str, Tensor]:
    vectors = gate.embed(torch.arange(len(gate.own)))
    scale = vectors.abs().max() / 127
    codes = (vectors / scale).round()
    own = {"gate.embeddings": codes.to(torch.int8), "gate.scale": scale}
    return module_tensors(gate, "gate") | own


def as_bytes(data: bytes) -> Tensor:
    return torch.frombuffer(bytearray(data), dtype=torch.uint8)


@torch.no_grad()
def write(
    path: Path, vocabulary: Vocabulary, embeddings: Embeddings, gate: Gate, encoder: Encoder, thresholds: Thresholds
) -> None:
    tensors = module_tensors(encoder, "") | gate_tensors(gate)
    tensors |= {f"thresholds.{name}": torch.tensor(value).float() for name, value in asdict(thresholds).items()}
    tensors |= {
        "positions": encoder.positions,
        "tokens.codes": embeddings.codes[:, 0::2] | embeddings.codes[:, 1::2] << 4,
        "tokens.scales": embeddings.scales,
        "vocabulary.pieces": as_bytes(vocabulary["pieces"].encode()),
        "vocabulary.scores": torch.tensor(vocabulary["scores"]),
    }
    tensors = {name: tensor.contiguous() for name, tensor in tensors.items()}
    # Hashing 25 MB at each start would cost more than loading them.
    tensors["digest"] = as_bytes(hashlib.sha256(save(tensors)).digest())
    save_file(tensors, path)
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"{path} is over {MAX_BYTES} bytes")
