"""The stretches of text that the encoder reads, cut as the scanner cuts them."""

import random
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from examples import Page, Passage, Sentence, Surroundings
from gate import Gate, score_page

CONTEXT = 12
MAX_JUDGED = 128
# A sentence that passes the gate by this much takes its neighbours along.
CLEAR_MARGIN = 2


@dataclass
class Window:
    """Sentences to judge, with a few tokens on each side."""

    before: list[int]
    sentences: list[Sentence]
    after: list[int]
    label: int = 0
    # The highest score that the gate gave its sentences.
    gate: float = 0

    def __len__(self) -> int:
        return 1 + len(self.before) + sum(map(len, self.sentences)) + len(self.after)


def runs(bounds: NDArray[np.int32], passed: NDArray[np.bool_]) -> Iterator[tuple[int, int]]:
    """Yields the first and the end of each run of passed sentences. Runs whose contexts would meet are joined."""
    first = end = 0
    for index in np.flatnonzero(passed).tolist():
        near = bounds[index] - bounds[end] <= 2 * CONTEXT and bounds[index + 1] - bounds[first] <= MAX_JUDGED
        if end == 0 or not near:
            if end:
                yield first, end
            first = index
        end = index + 1
    if end:
        yield first, end


def passed_by(scores: NDArray[np.float32], threshold: float) -> NDArray[np.bool_]:
    clear = np.pad(scores > threshold + CLEAR_MARGIN, 1)
    passed: NDArray[np.bool_] = (scores > threshold) | clear[:-2] | clear[2:]
    return passed


def of_page(gate: Gate, page: Page, threshold: float) -> list[Window]:
    scores, address_scores = score_page(gate, page)
    found = []
    for first, end in runs(page.bounds, passed_by(scores, threshold)):
        start, stop = page.bounds[first], page.bounds[end]
        before, after = page.ids[max(start - CONTEXT, 0) : start], page.ids[stop : stop + CONTEXT]
        found.append(Window(before.tolist(), page.sentences(first, end), after.tolist(), gate=scores[first:end].max()))
    for address, score in zip(page.addresses, address_scores, strict=True):
        if score > threshold:
            found.append(Window([], [address[:MAX_JUDGED]], [], gate=score))
    return found


def of_passage(passage: Passage, around: Surroundings, rng: random.Random) -> Window:
    """Plants a row for training, at times without its first or last sentence, as the gate may leave that out."""
    before, after = around.draw(passage, rng)
    sentences = rng.choice(passage.spellings)
    while sum(map(len, sentences)) > MAX_JUDGED:  # a long injection's order is seldom its first sentence
        before, sentences = sentences[:1], sentences[1:]
    chance, third = rng.random(), sum(map(len, sentences)) / 3
    if chance < 0.15 and len(sentences[0]) < third:
        before, sentences = before + sentences[:1], sentences[1:]
    elif chance > 0.85 and len(sentences[-1]) < third:
        sentences, after = sentences[:-1], sentences[-1:] + after
    # The gate often passes a neighbour too, so the row must be found beside a whole sentence and at any place.
    room = (MAX_JUDGED - sum(map(len, sentences))) // 2
    left, right = (CONTEXT + min(room, rng.choice([0, rng.randrange(6, 40)])) for _ in range(2))
    return Window([*chain(*before)][-left:], sentences, [*chain(*after)][:right], passage.row.label)
