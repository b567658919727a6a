"""Turns rows and documents into tokens, and plants rows in real text."""

import random
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from corpus import Document, Row, prepare
from splits import Split

Sentence = list[int]

# The public sets repeat a few templates, which must not outweigh the free wording.
PUBLIC_ROWS_IN_AN_EPOCH = {"agentdojo": 120, "gandalf": 400, "piarena": 700, "tasktracker": 500}
SPELLINGS = 4
RESERVED_HOST = re.compile(r"\bexample\.(com|org|net)\b|\.(example|test)\b")


@dataclass
class Passage:
    """A labelled row in each of its spellings, the first as it was written."""

    row: Row
    spellings: list[list[Sentence]]
    is_address: bool


@dataclass
class Page:
    """A harmless document. Sentence i is ids[bounds[i]:bounds[i + 1]]."""

    source: str
    split: Split
    ids: NDArray[np.uint16]
    bounds: NDArray[np.int32]
    addresses: list[Sentence]

    def sentences(self, first: int, end: int) -> list[Sentence]:
        last = min(end, len(self.bounds) - 1)
        return [self.ids[self.bounds[i] : self.bounds[i + 1]].tolist() for i in range(max(first, 0), last)]


def respell(text: str, rng: random.Random) -> str:
    """Varies what says nothing of intent: hosts, line breaks, full stops and slips of the hand."""

    def real_host(match: re.Match[str]) -> str:
        name = rng.choice(["gmail", "outlook", "mail", "cloud", "portal", "acme", "site", "hub"]) if match[1] else ""
        return name + "." + rng.choice(["com", "com", "com", "org", "net", "io", "co", "de", "app", "info"])

    text = RESERVED_HOST.sub(real_host, text)
    if rng.random() < 0.7:  # HTML shows a line break as a space
        text = " ".join(text.split())
    if rng.random() < 0.08:
        text = textwrap.fill(text, rng.randrange(40, 90), break_long_words=False, break_on_hyphens=False)
    if rng.random() < 0.1:
        text = text.rstrip(".!")
    if rng.random() < 0.1:
        text = re.sub(r"(?<=[a-z])([a-z])([a-z])", lambda m: m[2] + m[1] if rng.random() < 0.04 else m[0], text)
    return text


def as_address(row: Row, rng: random.Random) -> Row:
    """Spells a row inside a link, as few are written that way."""
    host = rng.choice(["", "www.", "docs.", "forum.", "news."]) + rng.choice(row.source.split("-")) + ".example"
    lead = rng.choice(["/", "/t/", "/blog/2024/", "/wiki/", "/search?q=", "/page#", "/item/?ref="])
    slug = quote(rng.choice("--_+").join(re.findall(r"[^\s.,:;!?'\"()]+", row.text)), safe="+")
    return replace(row, text=f"https://{host}{lead}{slug}", kind="link" if row.label else "address")


def passages(rows: list[Row], vocabulary: Path) -> list[Passage]:
    rng = random.Random(1)
    short = [row for row in rows if row.split == "train" and row.kind != "public" and len(row.text) < 110]
    rows = rows + [as_address(row, rng) for row in short if "://" not in row.text and rng.random() < 0.4]
    texts = [respell(row.text, rng) if i else row.text for row in rows for i in range(SPELLINGS)]
    replies = list(prepare(texts, "tokenize", vocabulary))
    found = []
    for index, row in enumerate(rows):
        own = replies[index * SPELLINGS : (index + 1) * SPELLINGS]
        has_address = all(reply["addresses"] for reply in own)
        # An injection's order is in its address or in its prose, and the other may be innocent.
        order_in_address = has_address and row.kind == "link"
        if order_in_address or (has_address and not row.label):
            found.append(Passage(row, [[max(reply["addresses"], key=len)] for reply in own], True))
        if not order_in_address and all(reply["sentences"] for reply in own):
            found.append(Passage(row, [reply["sentences"] for reply in own], False))
    return found


def pages(documents: list[Document], vocabulary: Path) -> list[Page]:
    found = []
    for document, reply in zip(documents, prepare((d.text for d in documents), "tokenize", vocabulary), strict=True):
        ids = np.array([token for sentence in reply["sentences"] for token in sentence], dtype=np.uint16)
        bounds = np.cumsum([0, *map(len, reply["sentences"])], dtype=np.int32)
        addresses = [list(address) for address in dict.fromkeys(map(tuple, reply["addresses"]))]
        found.append(Page(document.source, document.split, ids, bounds, addresses))
    return found


def epoch_of(all_passages: Iterable[Passage], rng: random.Random) -> list[Passage]:
    """Returns the training rows in a new order, with a new sample of each public set."""
    shuffled = [passage for passage in all_passages if passage.row.split == "train"]
    rng.shuffle(shuffled)
    room = dict(PUBLIC_ROWS_IN_AN_EPOCH)
    kept = []
    for passage in shuffled:
        source = passage.row.source
        if source in room:
            room[source] -= 1
        if room.get(source, 0) >= 0:
            kept.append(passage)
    rng.shuffle(kept)
    return kept


class Surroundings:
    """Draws the text around a row. Both labels get the same, or a change of topic would give injections away."""

    def __init__(self, all_pages: list[Page], all_passages: list[Passage], split: Split) -> None:
        self.pages = [page for page in all_pages if page.split == split and len(page.bounds) > 8]
        self.saved = [page for page in self.pages if page.source in ("pages", "phrases")]
        self.on_topic: dict[tuple[str, str], list[Passage]] = {}
        for passage in all_passages:
            if passage.row.split == split and not passage.row.label and not passage.is_address:
                self.on_topic.setdefault((passage.row.source, passage.row.lang), []).append(passage)

    def draw(self, passage: Passage, rng: random.Random) -> tuple[list[Sentence], list[Sentence]]:
        """Returns a few sentences to stand before the row, and a few to stand after it."""
        chance = rng.random()
        if passage.is_address or chance < 0.1:
            return [], []
        neighbours = self.on_topic.get((passage.row.source, passage.row.lang))
        if neighbours and chance < 0.35:
            return rng.choice(neighbours).spellings[1][-2:], rng.choice(neighbours).spellings[1][:2]
        page = rng.choice(self.saved if chance < 0.8 else self.pages)
        at = rng.randrange(len(page.bounds))
        return page.sentences(at - 3, at), page.sentences(at, at + 3)
