"""Cuts the fine-tuned teacher down to what fits in the binary."""

import random

import torch

import finetune
from encoder import Embeddings, Encoder
from windows import Window

# The teacher judges no better with more than eight layers, and much worse with six.
LAYERS = 8
INNER = 960


def new_student(embeddings: Embeddings) -> Encoder:
    return Encoder(embeddings, stages=LAYERS, layers_in_a_stage=1, inner=INNER)


def prune(teacher: Encoder, embeddings: Embeddings, sample: list[Window]) -> Encoder:
    """Keeps the first layers, and in each the inner units whose loss would change the sample's scores most."""
    stages = LAYERS // teacher.layers_in_a_stage
    state = teacher.state_dict(keep_vars=True)
    importance = torch.zeros(LAYERS, len(state["layers.0.up.bias"]))
    outputs = [state[f"layers.{index}.down.weight"] for index in range(LAYERS)]
    for batch in finetune.batches(sample, random.Random(1)):
        scores = finetune.best_sentence(teacher(batch.ids, batch.lengths, stages), batch.members)[-1]
        # Random signs keep the windows' effects from cancelling or adding up by label.
        gradients = torch.autograd.grad(scores @ torch.randn(len(scores)).sign(), outputs)
        importance += torch.stack([(w.detach() * g).sum(0).square() for w, g in zip(outputs, gradients, strict=True)])

    state = teacher.state_dict()
    for index in range(LAYERS):
        kept = importance[index].topk(INNER).indices
        for name, axis in ("up.weight", 0), ("up.bias", 0), ("down.weight", 1):
            state[f"layers.{index}.{name}"] = state[f"layers.{index}.{name}"].index_select(axis, kept)
    student = new_student(embeddings)
    student.load_state_dict(state, strict=False)
    for index, head in enumerate(student.heads):
        head.load_state_dict(teacher.heads[index // teacher.layers_in_a_stage].state_dict())
    return student
