"""Downloads the packages of packages.toml, and finds the prose in them. Nothing in them is installed or run."""

import gettext
import gzip
import json
import random
import subprocess
import sys
import tarfile
import tomllib
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from splits import Split

# No package may outweigh the rest.
MAX_TRAINING_BYTES = 12 << 20
MESSAGES_IN_A_DOCUMENT = 100


@dataclass(frozen=True)
class Package:
    registry: str
    name: str
    split: Split

    def folder(self, work: Path) -> Path:
        return work / "packages" / self.registry / self.name.replace("/", "_")


def listed() -> list[Package]:
    splits = tomllib.loads(Path(__file__).with_name("packages.toml").read_text())
    order: tuple[Split, ...] = ("train", "dev", "test")
    return [
        Package(registry, name, split) for split in order for registry, names in splits[split].items() for name in names
    ]


def run(folder: Path, *command: str | Path) -> bytes:
    return subprocess.run(command, cwd=folder, check=True, capture_output=True).stdout


def download(package: Package, folder: Path) -> None:
    match package.registry:
        case "debian":
            run(folder, "apt-get", "download", package.name)
            run(folder, "dpkg", "-x", next(folder.glob("*.deb")), ".")
        case "npm":
            run(folder, "npm", "pack", "--ignore-scripts", package.name)
            with tarfile.open(next(folder.glob("*.tgz"))) as tar:
                tar.extractall(folder, [m for m in tar if m.name.endswith((".md", ".mdx"))], filter="data")
        case "pypi":
            run(folder, sys.executable, "-m", "pip", "download", "--no-deps", "--only-binary=:all:", package.name)
            with zipfile.ZipFile(next(folder.glob("*.whl"))) as wheel:
                wheel.extractall(folder, [name for name in wheel.namelist() if name.endswith("/METADATA")])
        case "go":
            with zipfile.ZipFile(json.loads(run(folder, "go", "mod", "download", "-json", package.name))["Zip"]) as mod:
                mod.extractall(folder, [name for name in mod.namelist() if name.endswith((".md", ".mdx"))])


def download_all(work: Path) -> None:
    """Fetches each package once. One that the registry no longer has is named and left out."""

    def fetch(package: Package) -> None:
        folder = package.folder(work)
        if folder.exists():
            return
        folder.mkdir(parents=True)
        try:
            download(package, folder)
        except subprocess.CalledProcessError:
            print(f"cannot download {package.name} from {package.registry}", file=sys.stderr)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(fetch, listed()))


def read(path: Path) -> Iterator[tuple[str, bytes]]:
    """Yields the media type and the body of each document in a file."""
    if path.suffix in (".html", ".page"):
        yield "text/html", path.read_bytes()
    elif path.suffix in (".md", ".mdx") or path.name == "METADATA":
        yield "text/markdown", path.read_bytes()
    elif path.name.endswith(".md.gz"):
        yield "text/markdown", gzip.decompress(path.read_bytes())
    elif path.suffix == ".mo":
        with path.open("rb") as file:
            yield from in_documents(list(vars(gettext.GNUTranslations(file))["_catalog"].values()))
    elif "fortunes" in path.parts and path.suffix != ".dat" and "off" not in path.parts:
        yield from in_documents(path.read_text(errors="replace").split("\n%\n"))


def in_documents(messages: list[str]) -> Iterator[tuple[str, bytes]]:
    lines = [" ".join(message.split()) for message in messages if len(message) > 30]
    for start in range(0, len(lines), MESSAGES_IN_A_DOCUMENT):
        yield "text/plain", "\n\n".join(lines[start : start + MESSAGES_IN_A_DOCUMENT]).encode()


def documents(package: Package, work: Path) -> Iterator[tuple[str, bytes]]:
    """Yields a package's documents: all if it is measured on, and a seeded sample if it is trained on."""
    paths = sorted(path for path in package.folder(work).rglob("*") if path.is_file() and not path.is_symlink())
    random.Random(package.name).shuffle(paths)
    size = 0
    for path in paths:
        for media_type, body in read(path):
            size += len(body)
            if package.split == "train" and size > MAX_TRAINING_BYTES:
                return
            yield media_type, body
