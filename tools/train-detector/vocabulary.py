"""Cuts the pretrained model's 250,000 pieces down to those that fit in the binary, without case."""

import json
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import TypedDict

from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer
from tokenizers.models import Unigram

PRETRAINED = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIZE = 49_500
# The Go tokenizer's special tokens, in its order, each with the piece whose embedding it takes.
SPECIAL = {"<start>": "<s>", "<unknown>": "<unk>", "<address>": "▁http", "<line>": "▁•"}
START, UNKNOWN, ADDRESS, LINE_END = range(len(SPECIAL))
# A character is worth more than its count, as a word that lacks one is lost.
CHARACTER_WEIGHT = 20


class Vocabulary(TypedDict):
    pieces: str  # one to a line
    scores: list[float]
    origins: list[int]  # each piece's id in the pretrained model


def pretrained_pieces() -> list[tuple[str, float]]:
    model = json.loads(Path(hf_hub_download(PRETRAINED, "tokenizer.json")).read_text())["model"]
    return [(piece, score) for piece, score in model["vocab"]]


def choose(texts: Iterable[str]) -> Vocabulary:
    """Keeps the pieces that are likeliest in the texts and in the pretrained model's own 100 languages."""
    pieces = pretrained_pieces()
    prior: dict[str, float] = {}
    origin: dict[str, int] = {}
    for index, (piece, score) in sorted(enumerate(pieces), key=lambda item: -item[1][1]):
        folded = piece.lower().replace("▁", " ")
        if score < 0:  # special tokens score 0
            prior[folded] = prior.get(folded, 0) + math.exp(score)
            origin.setdefault(folded, index)
            if piece == piece.lower():
                origin[folded] = index

    words = Counter(word for text in texts for word in unicodedata.normalize("NFKC", text).lower().split())
    splitter = Tokenizer(Unigram([("<unk>", 0.0), *((piece, math.log(p)) for piece, p in prior.items())], 0, False))
    counts: Counter[str] = Counter()
    for word, count in words.items():
        for token in splitter.model.tokenize(" " + word):
            counts[token.value] += count
    total = counts.total()

    def worth(piece: str) -> float:
        return (counts[piece] / total + prior[piece] / 4) * (CHARACTER_WEIGHT if len(piece) == 1 else 1)

    kept = sorted(sorted(prior, key=worth, reverse=True)[: SIZE - len(SPECIAL)], key=str.encode)
    ids = {piece: index for index, (piece, _) in enumerate(pieces)}
    return {
        "pieces": "\n".join([*SPECIAL, *kept]),
        "scores": [0.0] * len(SPECIAL) + [math.log(prior[piece]) for piece in kept],
        "origins": [ids[piece] for piece in SPECIAL.values()] + [origin[piece] for piece in kept],
    }
