"""For each line of input, runs examples/chroma_sync.py on a real Chroma store, and prints what that holds."""

import json
import sys
from pathlib import Path

import chromadb
import numpy as np
from chromadb.api.types import Documents, EmbeddingFunction, Embeddings

sys.path.insert(0, str(Path(__file__).parents[2] / "examples"))

from chroma_sync import sync


class LetterCounts(EmbeddingFunction[Documents]):
    """Stands in for Chroma's own model, which it would download."""

    def __init__(self) -> None:
        self.embedded: list[str] = []

    def __call__(self, input: Documents) -> Embeddings:
        self.embedded += input
        return [np.array([text.count(letter) for letter in "abcdefghijklmnopqrstuvwxyz"], np.float32) for text in input]


model = LetterCounts()
client = chromadb.PersistentClient(sys.argv[2], chromadb.Settings(anonymized_telemetry=False))
store = client.get_or_create_collection("test", embedding_function=model)
for _ in sys.stdin:
    model.embedded.clear()
    sync(sys.argv[1], store)
    held = store.get()
    documents = dict(zip(held["ids"], held["documents"] or [], strict=True))
    print(json.dumps({"held": documents, "embedded": model.embedded}), flush=True)
