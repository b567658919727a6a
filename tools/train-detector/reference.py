"""Writes PyTorch's scores for a sample of rows, which the Go tests compare theirs with."""

import json
import random
from pathlib import Path

import finetune
from encoder import Encoder
from examples import Passage
from gate import Gate, Stream
from windows import MAX_JUDGED, Window

ROWS = 40


def write(path: Path, gate: Gate, encoder: Encoder, passages: list[Passage]) -> None:
    dev = [p for p in passages if p.row.split == "dev" and not p.is_address]
    short = [p for p in dev if sum(map(len, p.spellings[0])) <= MAX_JUDGED]
    lines = []
    for passage in random.Random(1).sample(short, ROWS):
        sentences = passage.spellings[0]
        stream = Stream()
        stream.add(sentences)
        row = {
            "text": passage.row.text,
            "gate": [round(score, 3) for score in gate(*stream.tensors()).tolist()],
            "encoder": round(finetune.score(encoder, [Window([], sentences, [])])[-1].item(), 3),
        }
        lines.append(json.dumps(row, ensure_ascii=False) + "\n")
    path.parent.mkdir(exist_ok=True)
    path.write_text("".join(lines), encoding="utf-8")
