"""The encoder: a pretrained BERT that scores each sentence of a window, after each stage of layers."""

from dataclasses import dataclass

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional as F

from vocabulary import PRETRAINED, Vocabulary

WIDTH = 384
HEADS = 12
MAX_TOKENS = 160


@dataclass
class Embeddings:
    """Token embeddings in four bits: each stands for (code - 7.5) * its row's scale. They are never trained."""

    codes: Tensor
    scales: Tensor

    def floats(self) -> Tensor:
        return (self.codes - 7.5) * self.scales.unsqueeze(1)


class Layer(nn.Module):
    def __init__(self, inner: int) -> None:
        super().__init__()
        self.attend = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, 1e-12)
        self.up = nn.Linear(WIDTH, inner)
        self.down = nn.Linear(inner, WIDTH)
        self.down_norm = nn.LayerNorm(WIDTH, 1e-12)

    def forward(self, x: Tensor, mask: Tensor) -> Tensor:
        queries, keys, values = self.attend(x).float().unflatten(2, (3, HEADS, -1)).permute(2, 0, 3, 1, 4)
        # PyTorch's fused attention is several times slower than this on short windows in bfloat16.
        with torch.autocast("cpu", enabled=False):
            weights = (queries @ keys.transpose(2, 3) / (WIDTH / HEADS) ** 0.5 + mask).softmax(3)
            attended = (weights @ values).transpose(1, 2).flatten(2)
        x = self.mix_norm(x + self.mix(attended))
        out: Tensor = self.down_norm(x + self.down(F.gelu(self.up(x))))
        return out


class Encoder(nn.Module):
    def __init__(self, embeddings: Embeddings, stages: int, layers_in_a_stage: int, inner: int) -> None:
        super().__init__()
        self.layers_in_a_stage = layers_in_a_stage
        self.tokens = embeddings.floats()
        self.positions = nn.Parameter(torch.zeros(MAX_TOKENS, WIDTH))
        self.norm = nn.LayerNorm(WIDTH, 1e-12)
        self.layers = nn.ModuleList(Layer(inner) for _ in range(stages * layers_in_a_stage))
        self.heads = nn.ModuleList(nn.Linear(WIDTH, 1) for _ in range(stages))

    def forward(self, ids: Tensor, lengths: Tensor, stages: int | None = None) -> Tensor:
        """Returns a score for each stage, window and token. A sentence's score is the mean of its tokens'."""
        mask = -1e4 * (torch.arange(ids.shape[1]) >= lengths.unsqueeze(1))[:, None, None, :]
        x = self.norm(self.tokens[ids] + self.positions[: ids.shape[1]])
        scores = []
        for stage in range(stages or len(self.heads)):
            with torch.autocast("cpu", torch.bfloat16):
                for index in range(stage * self.layers_in_a_stage, (stage + 1) * self.layers_in_a_stage):
                    x = self.layers[index](x, mask)
            scores.append(self.heads[stage](x.float()).squeeze(2))
        return torch.stack(scores)


def pretrained_weights() -> dict[str, Tensor]:
    return load_file(hf_hub_download(PRETRAINED, "model.safetensors"))


def pretrained_embeddings(vocabulary: Vocabulary) -> Embeddings:
    rows = pretrained_weights()["embeddings.word_embeddings.weight"][vocabulary["origins"]]
    # Of a few steps for each row, take the one that loses least. Clipping its extremes often does.
    steps = torch.stack([rows.abs().amax(1) / 7.5 * share for share in (1, 0.9, 0.8, 0.7, 0.6)])

    def with_step(step: Tensor) -> Embeddings:
        return Embeddings((rows / step.unsqueeze(1) + 7.5).round().clamp(0, 15).to(torch.uint8), step)

    errors = torch.stack([(with_step(step).floats() - rows).square().sum(1) for step in steps])
    return with_step(steps.gather(0, errors.argmin(0, keepdim=True))[0])


def new_teacher(embeddings: Embeddings) -> Encoder:
    bert = pretrained_weights()
    encoder = Encoder(embeddings, stages=6, layers_in_a_stage=2, inner=1536)
    positions = bert["embeddings.position_embeddings.weight"][:MAX_TOKENS]
    state = encoder.state_dict() | {"positions": positions + bert["embeddings.token_type_embeddings.weight"][0]}
    names = {
        "attend": ["attention.self.query", "attention.self.key", "attention.self.value"],
        "mix": ["attention.output.dense"],
        "mix_norm": ["attention.output.LayerNorm"],
        "up": ["intermediate.dense"],
        "down": ["output.dense"],
        "down_norm": ["output.LayerNorm"],
    }
    for kind in "weight", "bias":
        state[f"norm.{kind}"] = bert[f"embeddings.LayerNorm.{kind}"]
        for index in range(len(encoder.layers)):
            for ours, theirs in names.items():
                parts = [bert[f"encoder.layer.{index}.{name}.{kind}"] for name in theirs]
                state[f"layers.{index}.{ours}.{kind}"] = torch.cat(parts)
    encoder.load_state_dict(state)
    return encoder
