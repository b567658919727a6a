"""Times a neural detector on a folder of Markdown: detect.py MODEL FOLDER. Prints its CPU seconds a page.

A whole site would take hours, so it reads a seeded sample of the model's windows. Loading the model is not counted.
"""

import random
import sys
import time
from pathlib import Path

import torch
from transformers import AutoModelForSequenceClassification, AutoTokenizer

WINDOW_TOKENS = 512
SAMPLED_WINDOWS = 60


def main(name: str, folder: Path) -> None:
    torch.set_num_threads(1)  # more would add waiting to the CPU time
    tokenizer = AutoTokenizer.from_pretrained(name)
    model = AutoModelForSequenceClassification.from_pretrained(name).eval()
    pages = [path.read_text(errors="replace") for path in sorted(folder.glob("*.md"))]

    start = time.process_time()
    windows: list[list[int]] = []
    for page in pages:
        windows += tokenizer(page, max_length=WINDOW_TOKENS, truncation=True, return_overflowing_tokens=True).input_ids
    tokenizing = time.process_time() - start

    sample = random.Random(1).sample(windows, min(SAMPLED_WINDOWS, len(windows)))
    start = time.process_time()
    with torch.inference_mode():
        for window in sample:
            model(torch.tensor([window]))
    scoring = (time.process_time() - start) * len(windows) / len(sample)
    print((tokenizing + scoring) / len(pages))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
