"""Gathers the texts: model-written rows, public rows, saved pages, and the manuals of packages."""

import base64
import gzip
import json
import re
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import packages
import splits
from splits import Split

HERE = Path(__file__).resolve().parent
PUBLIC_ROWS = (
    "agentdojo", "cyberseceval", "deepset", "emails_benign", "gandalf", "injecagent", "piarena", "tasktracker",
)  # fmt: skip


@dataclass
class Row:
    """A short labelled text."""

    text: str
    label: int
    kind: str
    lang: str
    source: str
    split: Split


@dataclass
class Document:
    """What an agent gets of a harmless page."""

    source: str
    split: Split
    text: str = ""


@dataclass
class SavedPage:
    source: str
    split: Split
    truth: dict[str, Any]
    body: bytes


def json_lines(path: Path) -> list[dict[str, Any]]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    return [json.loads(line) for line in data.splitlines() if line.strip()]


def prepare(requests: Iterable[object], *args: str | Path) -> Iterator[Any]:
    """Passes requests through the Go program that shares the scanner's code."""
    with tempfile.TemporaryFile() as source, tempfile.TemporaryFile() as replies:
        source.writelines(json.dumps(request).encode() + b"\n" for request in requests)
        source.seek(0)
        subprocess.run(["go", "run", "./prepare", *args], cwd=HERE, stdin=source, stdout=replies, check=True)
        replies.seek(0)
        yield from map(json.loads, replies)


def written_rows() -> Iterator[Row]:
    for path in sorted(HERE.glob("data/*.jsonl")):
        for row in json_lines(path):
            yield Row(row["text"], row["label"], row["kind"], row["lang"], path.stem, splits.of_batch(path.stem))


def public_rows(data: Path) -> Iterator[Row]:
    for source in PUBLIC_ROWS:
        for row in json_lines(data / "injection" / f"{source}.jsonl.gz"):
            yield Row(row["text"], row["label"], "public", row["lang"], source, splits.of_source(source))


def saved_pages(data: Path) -> Iterator[SavedPage]:
    for folder in "pages", "phrases":
        for row in json_lines(data / folder / "truth.jsonl.gz"):
            body = gzip.decompress((data / folder / f"{row['id']}.html.gz").read_bytes())
            host = urlsplit(row["url"]).netloc if "url" in row else most_linked_host(body)
            yield SavedPage(folder, splits.of_host(host or row["id"]), row, body)


def most_linked_host(page: bytes) -> str:
    hosts = Counter(re.findall(rb"""href=["']https?://([\w.-]+)""", page))
    return hosts.most_common(1)[0][0].decode() if hosts else ""


def llms_files(data: Path) -> Iterator[tuple[Document, bytes]]:
    for row in json_lines(data / "injection/llms_txt.jsonl.gz"):
        yield Document("llms_txt", splits.of_host(row["family"].partition("/")[2])), row["text"].encode()


def originals(data: Path, work: Path) -> Iterator[tuple[Document, str, bytes]]:
    for page in saved_pages(data):
        yield Document(page.source, page.split), "text/html", page.body
    for document, body in llms_files(data):
        yield document, "text/plain", body
    for package in packages.listed():
        source = package.name if package.registry == "debian" else package.registry
        for media_type, body in packages.documents(package, work):
            yield Document(source, package.split), media_type, body


def documents(data: Path, work: Path) -> list[Document]:
    """Extracts every document. Training reads whole pages, since their notices are the hard cases."""
    found: list[Document] = []

    def requests() -> Iterator[object]:
        for document, media_type, body in originals(data, work):
            found.append(document)
            encoded = base64.b64encode(body).decode()
            yield {"mediaType": media_type, "body": encoded, "fullPage": document.split == "train"}

    for index, text in enumerate(prepare(requests(), "extract")):
        found[index].text = text
    return [document for document in found if document.text]
