"""Trains the bundled scanner's model: train.py DATA WORK.

Each step's result is kept in WORK, so a run can be stopped and continued. Delete a step's file, and those of the
later steps, to repeat it. docs/training.md describes DATA.
"""

import json
import pickle
import random
import re
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import numpy as np
import torch

import corpus
import encoder
import examples
import export
import finetune
import gate
import mining
import packages
import prune
import reference
import thresholds
import vocabulary
from corpus import Document, Row
from encoder import Encoder
from examples import Page, Passage
from windows import Window

T = TypeVar("T")

CLASSIFIER = Path(__file__).resolve().parents[2] / "internal/scanner/classifier"
# The point that is shipped, on the curve that thresholds.py prints.
GATE_THRESHOLD = 1.0
TEACHER_EPOCHS, TEACHER_RATE = 2, 1e-4
# The epochs and the rate of each round. A round starts by mining what the last one got wrong.
STUDENT_ROUNDS = ((2, 2e-4), (2, 2e-4), (2, 1e-4))
REAL_WINDOWS_IN_AN_EPOCH = 5500


def step(path: Path, make: Callable[[], T]) -> T:
    if not path.exists():
        print("making", path.name, flush=True)
        torch.manual_seed(1)
        path.write_bytes(pickle.dumps(make()))
    result: T = pickle.loads(path.read_bytes())
    return result


def vocabulary_texts(documents: list[Document], rows: list[Row]) -> list[str]:
    """Weights the texts as the model will meet them: rows most, then saved pages, then manuals."""
    own = [document for document in documents if document.split == "train"]
    kept = [document for i, document in enumerate(own) if document.source in mining.WEB_SOURCES or i % 4 == 0]
    prose = [re.sub(r"\]\(\S*|https?://\S*", " ", document.text) for document in kept]
    return prose + 10 * [row.text for row in rows if row.split == "train"]


class Trainer:
    def __init__(self, pages: list[Page], passages: list[Passage], pool: list[tuple[str, Window]]) -> None:
        self.pages = pages
        self.passages = passages
        self.pool = pool

    def run(self, model: Encoder, miner: Encoder | None, epochs: int, rate: float, seed: int) -> Encoder:
        """Trains on the rows, and on the real text that the miner scores highest. At first the gate mines."""
        rng = random.Random(seed)
        if miner:
            scores = finetune.score(miner, [window for _, window in self.pool])[-1].numpy()
        else:
            scores = np.array([0.7 * window.gate for _, window in self.pool])
        windows = [
            mining.planted_rows(self.pages, self.passages, rng)
            + mining.draw(self.pool, scores, REAL_WINDOWS_IN_AN_EPOCH, rng)
            for _ in range(epochs)
        ]
        finetune.train(model, windows, rate)
        return model


def main(data: Path, work: Path) -> None:
    packages.download_all(work)
    rows = [*corpus.written_rows(), *corpus.public_rows(data)]
    documents = step(work / "documents.pkl", lambda: corpus.documents(data, work))
    pieces = step(work / "vocabulary.pkl", lambda: vocabulary.choose(vocabulary_texts(documents, rows)))
    pieces_file = work / "vocabulary.json"
    pieces_file.write_text(json.dumps(pieces))
    embeddings = step(work / "embeddings.pkl", lambda: encoder.pretrained_embeddings(pieces))
    pages = step(work / "pages.pkl", lambda: examples.pages(documents, pieces_file))
    passages = step(work / "passages.pkl", lambda: examples.passages(rows, pieces_file))

    the_gate = step(work / "gate.pkl", lambda: gate.train(embeddings.floats(), pages, passages))
    trainer = Trainer(pages, passages, step(work / "candidates.pkl", lambda: mining.candidates(the_gate, pages)))
    teacher = step(
        work / "teacher.pkl",
        lambda: trainer.run(encoder.new_teacher(embeddings), None, TEACHER_EPOCHS, TEACHER_RATE, seed=0),
    )
    sample = mining.planted_rows(pages, passages, random.Random(1))[:1200]
    student, miner = step(work / "pruned.pkl", partial(prune.prune, teacher, embeddings, sample)), teacher
    for index, (epochs, rate) in enumerate(STUDENT_ROUNDS, 1):
        student = step(work / f"student{index}.pkl", partial(trainer.run, student, miner, epochs, rate, index))
        miner = student

    curve = step(work / "thresholds.pkl", lambda: thresholds.curve(the_gate, student, pages, passages))
    export.write(CLASSIFIER / "weights.safetensors", pieces, embeddings, the_gate, student, curve[GATE_THRESHOLD])
    reference.write(CLASSIFIER / "testdata/pytorch.jsonl", the_gate, student, passages)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    main(Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve())
