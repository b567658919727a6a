"""Keep a Chroma collection level with a Baleen collection. Run it after each refresh.

usage: python chroma_sync.py NAME FOLDER

It needs `pip install chromadb`, and `baleen` on PATH. BALEEN_STORE_DIR or BALEEN_SERVER says where the runs are.
"""

import json
import subprocess
import sys
from collections.abc import Iterator
from itertools import islice
from typing import Any

import chromadb


def baleen(*args: str) -> Iterator[bytes]:
    with subprocess.Popen(["baleen", *args], stdout=subprocess.PIPE) as process:
        yield from process.stdout or ()
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, process.args)


def sync(name: str, store: chromadb.Collection) -> None:
    run = json.loads(b"".join(baleen("status", name, "--json")))["runId"]
    last = str((store.metadata or {}).get("run", ""))
    # Until this sync has ended, the store is level with no run, so one that fails is followed by a whole one.
    store.modify(metadata={"run": ""})
    surplus = set() if last else set(store.get(include=[])["ids"])

    lines = map(json.loads, baleen("export", run, *(["--since", last] if last else [])))
    while batch := list(islice(lines, 100)):
        surplus.update(line["id"] for line in batch if line.get("op") == "delete")
        added: list[dict[str, Any]] = [line for line in batch if line.get("op") != "delete"]
        surplus.difference_update(chunk["id"] for chunk in added)
        if added:
            store.upsert(
                ids=[chunk["id"] for chunk in added],
                documents=[chunk["text"] for chunk in added],
                metadatas=[{"url": c["url"], "title": c["title"], "section": " > ".join(c["headings"])} for c in added],
            )
    while surplus:
        store.delete(ids=[surplus.pop() for _ in range(min(len(surplus), 100))])
    store.modify(metadata={"run": run})


if __name__ == "__main__":
    name, folder = sys.argv[1:]
    sync(name, chromadb.PersistentClient(folder).get_or_create_collection("baleen-" + name))
