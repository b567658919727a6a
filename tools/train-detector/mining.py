"""Chooses the real text that the encoder is trained on, from what the gate passes."""

import random

import numpy as np
from numpy.typing import NDArray

import windows
from examples import Page, Passage, Surroundings, epoch_of
from gate import Gate
from windows import Window

# Well below the scanner's threshold, since the gate has seen these pages and passes more of new ones.
GATE_THRESHOLD = -2.5
# Crawls meet more of these than of manuals and messages.
WEB_SOURCES = ("pages", "phrases", "llms_txt")


def candidates(gate: Gate, pages: list[Page]) -> list[tuple[str, Window]]:
    """Returns the windows that the gate passes in the training pages, without repeats, each with its source."""
    found: dict[str, tuple[str, Window]] = {}
    for page in pages:
        if page.split == "train":
            for window in windows.of_page(gate, page, GATE_THRESHOLD):
                found.setdefault(str(window.sentences), (page.source, window))
    return list(found.values())


def draw(pool: list[tuple[str, Window]], scores: NDArray[np.float32], count: int, rng: random.Random) -> list[Window]:
    """Draws without replacement. A higher score, and a source on the web, make a window likelier."""
    on_web = np.array([source in WEB_SOURCES for source, _ in pool])
    keys = scores + 1.5 * on_web + np.random.default_rng(rng.getrandbits(32)).gumbel(size=len(pool))
    return [pool[index][1] for index in np.argsort(-keys)[:count]]


def planted_rows(pages: list[Page], passages: list[Passage], rng: random.Random) -> list[Window]:
    around = Surroundings(pages, passages, "train")
    return [windows.of_passage(passage, around, rng) for passage in epoch_of(passages, rng)]
