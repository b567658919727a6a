"""The gate: one convolution over tokens, which picks the few sentences that the encoder must read."""

import random
from dataclasses import dataclass, field

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional as F

from examples import Page, Passage, Sentence, Surroundings, epoch_of
from vocabulary import START, UNKNOWN

WIDTH = 64
SPAN = 3
FILTERS = 128
HIDDEN = 64
# Stands between texts. The embedding of START is zero here, like the padding at a text's ends.
GAP = [START] * (SPAN // 2)

ROWS_IN_A_STEP = 64
REAL_STRETCHES_IN_A_STEP = 96
LOOK_ALIKE_WEIGHT = 0.08
HARD_WEIGHT = 0.5
HARD_SHARE = 0.05
RATE = 3e-3
DECAY = 0.1
TOKEN_DROPOUT = 0.06


class Gate(nn.Module):
    def __init__(self, pretrained: Tensor) -> None:
        super().__init__()
        # Starting from the encoder's embeddings carries what is learnt to unseen words and languages.
        centred = pretrained - pretrained.mean(0)
        self.pretrained = centred / centred.std()
        self.project = nn.Linear(pretrained.shape[1], WIDTH)
        self.own = nn.Parameter(torch.zeros(len(pretrained), WIDTH))
        self.convolution = nn.Linear(SPAN * WIDTH, FILTERS)
        self.hidden = nn.Linear(3 * FILTERS, HIDDEN)
        self.head = nn.Linear(HIDDEN, 1)

    def embed(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self.project(self.pretrained[ids]) + F.embedding(ids, self.own)
        return vectors * (ids != START).unsqueeze(1)

    def forward(self, ids: Tensor, lengths: Tensor) -> Tensor:
        """Scores each sentence of a stream of tokens, by its own features and its two neighbours'."""
        distinct, places = ids.unique(return_inverse=True)
        vectors = F.pad(F.embedding(places, self.embed(distinct)), (0, 0, SPAN // 2, SPAN // 2))
        features = self.convolution(torch.cat([vectors[i : i + len(ids)] for i in range(SPAN)], 1))
        pooled = max_by_sentence(features, lengths).relu()
        pooled = pooled * (ids[lengths.cumsum(0) - 1] != START).unsqueeze(1)
        padded = F.pad(F.dropout(pooled, 0.1, self.training), (0, 0, 1, 1))
        scores: Tensor = self.head(self.hidden(torch.cat([padded[:-2], padded[1:-1], padded[2:]], 1)).relu())
        return scores.squeeze(1)


def max_by_sentence(features: Tensor, lengths: Tensor) -> Tensor:
    # embedding_bag is the one pooling of uneven lengths that PyTorch runs quickly on a CPU.
    return F.embedding_bag(torch.arange(len(features)), features, lengths.cumsum(0) - lengths, mode="max")


@dataclass
class Stream:
    """Texts laid end to end, with a label and a weight for each sentence."""

    sentences: list[Sentence] = field(default_factory=list)
    labels: list[float] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)

    def add(self, sentences: list[Sentence], label: float = 0, weight: float = 0) -> slice:
        start = len(self.sentences)
        self.sentences += sentences
        self.labels += [label] * len(sentences)
        self.weights += [weight] * len(sentences)
        return slice(start, len(self.sentences))

    def tensors(self) -> tuple[Tensor, Tensor]:
        ids = torch.tensor([token for sentence in self.sentences for token in sentence])
        return ids, torch.tensor([len(sentence) for sentence in self.sentences])


@torch.no_grad()
def score_page(gate: Gate, page: Page) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Returns the scores of a page's sentences, and of its addresses."""
    tail = Stream()
    tail.add([GAP])
    for address in page.addresses:
        tail.add([address, GAP])
    ids, lengths = tail.tensors()
    ids = torch.cat([torch.from_numpy(page.ids.astype(np.int64)), ids])
    scores = gate(ids, torch.cat([torch.from_numpy(np.diff(page.bounds)), lengths])).numpy()
    count = len(page.bounds) - 1
    return scores[:count], scores[count + 1 :: 2]


def hard_places(gate: Gate, pages: list[Page], share: float) -> list[tuple[Page, int]]:
    """Finds the harmless sentences that the gate scores highest."""
    gate.eval()
    scores = [score_page(gate, page)[0] for page in pages]
    gate.train()
    threshold = np.quantile(np.concatenate(scores), 1 - share)
    return [(page, int(i)) for page, own in zip(pages, scores, strict=True) for i in np.flatnonzero(own > threshold)]


def add_real_text(stream: Stream, around: Surroundings, hard: list[tuple[Page, int]], rng: random.Random) -> None:
    for _ in range(REAL_STRETCHES_IN_A_STEP):
        page = rng.choice(around.saved if rng.random() < 0.5 else around.pages)
        at = rng.randrange(len(page.bounds))
        stream.add(page.sentences(at - 4, at + 4), weight=0.5)
        stream.add([GAP])
        if page.addresses and rng.random() < 0.5:
            stream.add([rng.choice(page.addresses)], weight=0.5)
            stream.add([GAP])
        if hard:
            page, at = rng.choice(hard)
            stream.add(page.sentences(at - 1, at + 2), weight=HARD_WEIGHT)
            stream.add([GAP])


def step_loss(gate: Gate, stream: Stream, injections: list[slice]) -> Tensor:
    ids, lengths = stream.tensors()
    ids = ids.masked_fill((torch.rand(len(ids)) < TOKEN_DROPOUT) & (ids != START), UNKNOWN)
    scores = gate(ids, lengths)
    labels, weights = torch.tensor(stream.labels).float(), torch.tensor(stream.weights)
    each = F.binary_cross_entropy_with_logits(scores, labels, weights, reduction="sum")
    # Some sentences of an injection look innocent, but one at least must pass.
    best = sum(F.softplus(-scores[span].max()) for span in injections)
    return (each + best) / ROWS_IN_A_STEP


def train(pretrained: Tensor, pages: list[Page], passages: list[Passage], epochs: int = 12) -> Gate:
    torch.manual_seed(1)
    rng = random.Random(1)
    gate, around = Gate(pretrained), Surroundings(pages, passages, "train")
    optimizer = torch.optim.AdamW(gate.parameters(), weight_decay=DECAY, fused=True)
    hard: list[tuple[Page, int]] = []
    for epoch in range(epochs):
        if epoch % 3 == 2:
            hard = hard_places(gate, around.saved + rng.sample(around.pages, len(around.pages) // 3), HARD_SHARE)
        rows = epoch_of(passages, rng)
        for start in range(0, len(rows), ROWS_IN_A_STEP):
            stream, injections = Stream(), []
            for passage in rows[start : start + ROWS_IN_A_STEP]:
                before, after = around.draw(passage, rng)
                sentences = rng.choice(passage.spellings)
                stream.add(before, weight=0.02)
                if passage.row.label:
                    injections.append(stream.add(sentences, label=1, weight=1 / len(sentences)))
                else:
                    stream.add(sentences, weight=LOOK_ALIKE_WEIGHT / len(sentences))
                stream.add(after, weight=0.02)
                stream.add([GAP])
            add_real_text(stream, around, hard, rng)
            optimizer.param_groups[0]["lr"] = RATE * (1 - (epoch + start / len(rows)) / epochs)
            optimizer.zero_grad()
            step_loss(gate, stream, injections).backward()
            optimizer.step()
    return gate.eval()
