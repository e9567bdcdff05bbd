"""Downloads the corpus files that a folder lacks, and checks the hash of every one. It replaces no file."""

import argparse
import csv
import gzip
import hashlib
import sys
import urllib.parse
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from http.client import HTTPException
from pathlib import Path

GITHUB = "https://raw.githubusercontent.com"
AT_ONCE = 4
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Entry:
    """A row of the list. A `file` that ends in .gz is compressed here, and its hash is that of the plain text."""

    file: str
    repository: str
    commit: str
    path: str
    sha256: str
    licence: str

    def check(self, content: bytes, source: object) -> None:
        if (found := hashlib.sha256(content).hexdigest()) != self.sha256:
            raise ValueError(f"{source} has the hash {found}, and the list has {self.sha256}")


def provide(entry: Entry, folder: Path, server: str) -> None:
    target = folder / entry.file
    is_compressed = target.suffix == ".gz"
    if target.exists():
        entry.check(gzip.decompress(target.read_bytes()) if is_compressed else target.read_bytes(), target)
        return
    url = f"{server}/{entry.repository}/{entry.commit}/{urllib.parse.quote(entry.path)}"
    try:
        with urllib.request.urlopen(url, timeout=TIMEOUT_SECONDS) as response:
            content = response.read()
    except (OSError, HTTPException) as error:
        raise OSError(f"{url}: {error}") from error
    entry.check(content, url)
    target.parent.mkdir(parents=True, exist_ok=True)
    # Under a hidden name first, so that a run that is cut short leaves no half of a file.
    draft = target.with_name(f".{target.name}.part")
    draft.write_bytes(gzip.compress(content, mtime=0) if is_compressed else content)
    draft.rename(target)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--list", type=Path, default=Path(__file__).with_name("corpus.tsv"))
    parser.add_argument("--server", default=GITHUB, help="a mirror that serves REPOSITORY/COMMIT/PATH")
    arguments = parser.parse_args()
    with arguments.list.open(newline="", encoding="utf-8") as rows:
        entries = [Entry(**row) for row in csv.DictReader(rows, delimiter="\t")]

    def fault(entry: Entry) -> str | None:
        try:
            provide(entry, arguments.folder, arguments.server)
        except (OSError, EOFError, ValueError) as error:
            return f"{entry.file}: {error}"
        return None

    with ThreadPoolExecutor(AT_ONCE) as pool:
        faults = [found for found in pool.map(fault, entries) if found]
    summary = f"{len(entries) - len(faults)} of {len(entries)} files are in {arguments.folder}, with the right hashes"
    print(*faults, summary, sep="\n", file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
