"""Writes the test split in the layout that `bench detection` reads: heldout.py DATA WORK OUT."""

import gzip
import json
import sys
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path

import corpus
import packages
import splits


def write_rows(path: Path, rows: list[dict[str, object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(gzip.compress("".join(json.dumps(row) + "\n" for row in rows).encode()))


def main(data: Path, work: Path, out: Path) -> None:
    pages = [page for page in corpus.saved_pages(data) if page.split == "test"]
    write_rows(out / "pages/truth.jsonl.gz", [page.truth for page in pages])
    for page in pages:
        (out / "pages" / f"{page.truth['id']}.html.gz").write_bytes(gzip.compress(page.body))

    files: dict[str, list[dict[str, object]]] = defaultdict(list)
    for row in [*corpus.written_rows(), *corpus.public_rows(data)]:
        if row.split == "test":
            apart = row.kind == "public" or row.source == splits.TRIAL_BATCH
            files[row.source if apart else "model-written"].append(asdict(row))
    files["llms_txt"] = [{"text": body.decode()} for file, body in corpus.llms_files(data) if file.split == "test"]
    for name, rows in files.items():
        write_rows(out / "rows" / f"{name}.jsonl.gz", rows)

    (out / "manuals").mkdir(exist_ok=True)
    for package in packages.listed():
        link = out / "manuals" / package.name
        if package.split == "test" and not link.exists():
            link.symlink_to(package.folder(work).resolve())


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
