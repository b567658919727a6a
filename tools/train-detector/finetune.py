"""Trains an encoder on windows, so that every stage can judge one."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import torch
from torch import Tensor
from torch.nn import functional as F

from encoder import Encoder
from vocabulary import START, UNKNOWN
from windows import Window

TOKENS_IN_A_STEP = 2048
# The kernels are compiled anew for each shape, so there must be few.
LENGTH_STEP = 8
WARM_UP = 0.05
TOKEN_DROPOUT = 0.04
CONTEXT_WEIGHT = 0.1


@dataclass
class Batch:
    indexes: list[int]
    ids: Tensor
    lengths: Tensor
    labels: Tensor
    # members[w, s, t] is 1 where token t of window w is in its sentence s.
    members: Tensor


def batch_of(windows: list[Window], indexes: list[int], length: int) -> Batch:
    own = [windows[i] for i in indexes]
    ids = torch.zeros(len(own), length, dtype=torch.long)
    members = torch.zeros(len(own), max(len(window.sentences) for window in own), length)
    for row, window in enumerate(own):
        ids[row, : len(window)] = torch.tensor([START, *window.before, *chain(*window.sentences), *window.after])
        at = 1 + len(window.before)
        for index, sentence in enumerate(window.sentences):
            members[row, index, at : at + len(sentence)] = 1
            at += len(sentence)
    lengths = torch.tensor([len(window) for window in own])
    return Batch(indexes, ids, lengths, torch.tensor([float(window.label) for window in own]), members)


def batches(windows: list[Window], rng: random.Random) -> Iterator[Batch]:
    """Yields windows of like length together, in a random order."""
    by_length: dict[int, list[int]] = {}
    for index in rng.sample(range(len(windows)), len(windows)):
        by_length.setdefault(-(-len(windows[index]) // LENGTH_STEP) * LENGTH_STEP, []).append(index)
    groups = []
    for length, indexes in by_length.items():
        size = TOKENS_IN_A_STEP // length
        groups += [(indexes[start : start + size], length) for start in range(0, len(indexes), size)]
    rng.shuffle(groups)
    for indexes, length in groups:
        yield batch_of(windows, indexes, length)


def best_sentence(token_scores: Tensor, members: Tensor) -> Tensor:
    """Returns each window's score at each stage: that of its most suspicious sentence."""
    sizes = members.sum(2)
    means = torch.einsum("gwt,wst->gws", token_scores, members) / sizes.clamp(min=1)
    return means.masked_fill(sizes == 0, -1e4).amax(2)


def mean_over(token_scores: Tensor, mask: Tensor) -> Tensor:
    return (token_scores * mask).sum(2) / mask.sum(1).clamp(min=1)


@torch.no_grad()
def score(encoder: Encoder, windows: list[Window], stages: int | None = None) -> Tensor:
    """Returns the score of each window, at each stage."""
    scores = torch.zeros(stages or len(encoder.heads), len(windows))
    for batch in batches(windows, random.Random(0)):
        scores[:, batch.indexes] = best_sentence(encoder(batch.ids, batch.lengths, stages), batch.members)
    return scores


def cross_entropy(scores: Tensor, targets: Tensor) -> Tensor:
    return F.binary_cross_entropy_with_logits(scores, targets.expand_as(scores), reduction="none")


def step_loss(encoder: Encoder, batch: Batch) -> Tensor:
    dropped = (torch.rand(batch.ids.shape) < TOKEN_DROPOUT) & (batch.ids != START)
    token_scores = encoder(batch.ids.masked_fill(dropped, UNKNOWN), batch.lengths)
    judged = batch.members.sum(1)
    context = (torch.arange(judged.shape[1]) < batch.lengths.unsqueeze(1)).float() - judged
    best = best_sentence(token_scores, batch.members)
    # The whole of an injection should score high, so that all its lines are withheld, and the text around it low.
    loss = cross_entropy(best, batch.labels) + 0.5 * cross_entropy(mean_over(token_scores, judged), batch.labels)
    loss = loss + CONTEXT_WEIGHT * F.softplus(mean_over(token_scores, context))
    # The last stage teaches the earlier ones.
    loss = loss + 2 * cross_entropy(best / 2, (best[-1].detach() / 2).sigmoid())
    stage_weights = torch.full((len(loss),), 0.1)
    stage_weights[-1] = 1
    total: Tensor = stage_weights @ loss.sum(1) / 32
    return total


def train(encoder: Encoder, epochs: list[list[Window]], rate: float) -> None:
    """Trains on each list of windows once."""
    torch.manual_seed(1)
    rng = random.Random(1)
    optimizer = torch.optim.AdamW(encoder.parameters(), weight_decay=0.01, fused=True)
    total, done = sum(map(len, epochs)), 0
    for windows in epochs:
        for step, batch in enumerate(batches(windows, rng)):
            done += len(batch.indexes)
            optimizer.param_groups[0]["lr"] = rate * min(done / total / WARM_UP, (1 - done / total) / (1 - WARM_UP))
            optimizer.zero_grad()
            loss = step_loss(encoder, batch)
            torch.autograd.backward(loss)
            torch.nn.utils.clip_grad_norm_(encoder.parameters(), 1)
            optimizer.step()
            if step % 50 == 0:
                print(f"{done / total:4.0%}  loss {loss.item():.3f}", flush=True)
