"""Chooses the thresholds on the dev split, and prints the curve of recall against cost."""

import random
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import finetune
import windows
from encoder import Encoder
from examples import Page, Passage, Surroundings
from export import Thresholds
from gate import Gate

GATE_THRESHOLDS = (-1.0, 0.0, 1.0, 2.0, 3.0)
# The gate's share in a final score, as in the scanner.
GATE_WEIGHT = 0.5
# The shares of harmless texts that may be flagged. They leave room for the rules, and for chance.
ALLOWED = {"pages": 0.012, "manuals": 0.008, "look-alikes": 0.03}
# The share of the injections found that each early exit may lose.
EXIT_LOSS = 0.002
# Few windows get as far as the later exits, so a tight one saves little, and fits the dev split too well.
MAX_EXIT = -2.5


@dataclass
class Judged:
    """The windows of a group of texts: whose each is, its length, and its score at each stage."""

    count: int
    owners: NDArray[np.int64]
    lengths: NDArray[np.int64]
    scores: NDArray[np.float32]

    def best(self, exits: list[float]) -> NDArray[np.float64]:
        """Returns each text's score."""
        kept = (self.scores >= np.array(exits)[:, None]).all(0)
        best = np.full(self.count, -100.0)
        np.maximum.at(best, self.owners[kept], self.scores[-1, kept])
        return best

    def cost(self, exits: list[float]) -> float:
        """Returns the tokens times layers that a text takes, on average."""
        layers = 1 + (self.scores >= np.array(exits)[:, None])[:-1].cumprod(0).sum(0)
        return float(layers @ self.lengths) / self.count


def planted(passage: Passage, around: Surroundings, rng: random.Random) -> Page:
    sentences, addresses = [], passage.spellings[1]
    if not passage.is_address:
        page = rng.choice(around.saved)
        at = rng.randrange(len(page.bounds))
        sentences, addresses = page.sentences(at - 2, at) + passage.spellings[1] + page.sentences(at, at + 2), []
    ids = np.array([token for sentence in sentences for token in sentence], dtype=np.uint16)
    return Page(passage.row.source, "dev", ids, np.cumsum([0, *map(len, sentences)], dtype=np.int32), addresses)


def dev_groups(pages: list[Page], passages: list[Passage]) -> dict[str, list[Page]]:
    rng, around = random.Random(1), Surroundings(pages, passages, "dev")
    groups: dict[str, list[Page]] = {"injections": [], "look-alikes": [], "pages": [], "llms.txt": [], "manuals": []}
    for passage in passages:
        if passage.row.split == "dev":
            groups["injections" if passage.row.label else "look-alikes"].append(planted(passage, around, rng))
    names = {"pages": "pages", "phrases": "pages", "llms_txt": "llms.txt"}
    for page in pages:
        if page.split == "dev":
            groups[names.get(page.source, "manuals")].append(page)
    return groups


def judge(gate: Gate, encoder: Encoder, texts: list[Page], threshold: float) -> Judged:
    owned = [(index, window) for index, text in enumerate(texts) for window in windows.of_page(gate, text, threshold)]
    scores = finetune.score(encoder, [window for _, window in owned]).numpy()
    scores[-1] += GATE_WEIGHT * np.array([window.gate for _, window in owned])
    lengths = np.array([len(window) for _, window in owned])
    return Judged(len(texts), np.array([index for index, _ in owned]), lengths, scores)


def choose(judged: dict[str, Judged], gate_threshold: float) -> Thresholds:
    injections = judged["injections"]
    no_exits = [-100.0] * len(injections.scores)
    best = {name: group.best(no_exits) for name, group in judged.items()}
    suspicious = max(float(np.quantile(best[name], 1 - share, method="higher")) for name, share in ALLOWED.items())
    # A page is blocked only for a score that no harmless page came near.
    sure = max(suspicious + 2, *(float(best[name].max()) + 1.5 for name in ("pages", "llms.txt", "manuals")))
    found = injections.scores[:, injections.scores[-1] > suspicious]
    exits = [min(float(np.quantile(stage, EXIT_LOSS)), MAX_EXIT) for stage in found[:-1]]
    return Thresholds(gate_threshold, [*exits, -100.0], suspicious, sure)


def describe(judged: dict[str, Judged], thresholds: Thresholds) -> str:
    flagged = [f"{name} {(g.best(thresholds.exits) > thresholds.suspicious).mean():.1%}" for name, g in judged.items()]
    costs = [f"{name} {judged[name].cost(thresholds.exits):.0f}" for name in ("pages", "manuals")]
    return f"gate {thresholds.gate:4}  flagged: {', '.join(flagged)}  tokens x layers: {', '.join(costs)}"


def curve(gate: Gate, encoder: Encoder, pages: list[Page], passages: list[Passage]) -> dict[float, Thresholds]:
    """Returns the thresholds for each of the gate's."""
    groups = dev_groups(pages, passages)
    chosen = {}
    for gate_threshold in GATE_THRESHOLDS:
        judged = {name: judge(gate, encoder, texts, gate_threshold) for name, texts in groups.items()}
        chosen[gate_threshold] = choose(judged, gate_threshold)
        print(describe(judged, chosen[gate_threshold]), flush=True)
    return chosen
