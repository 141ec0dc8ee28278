"""Builds the bundled English list from Debian's scowl package.

    apt-get install scowl
    python scripts/build_wordlist.py

Each line is a word and its commonness: 100 minus the smallest SCOWL size that holds it.
"""

import argparse
import codecs
import gzip
import re
from pathlib import Path

LARGEST_SIZE = 70
DATA = Path(__file__).resolve().parent.parent / "wordswarm" / "data"
OUTPUT = DATA / "english.txt.gz"
# A chain prints nearly every word, so these are left out.
SLURS = re.sub("#.*", "", (DATA / "slurs.txt").read_text("ascii"))


def read_sizes(folder: Path) -> dict[str, int]:
    """The smallest size of each lower-case a-z word."""
    sizes: dict[str, int] = {}
    for path in [*folder.glob("english-words.*"), *folder.glob("american-words.*")]:
        if (size := int(path.suffix[1:])) <= LARGEST_SIZE:
            for word in re.findall(r"^[a-z]+$", path.read_text("utf-8"), re.MULTILINE):
                sizes[word] = min(size, sizes.get(word, size))
    return sizes


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the bundled English list from SCOWL.")
    parser.add_argument("scowl", nargs="?", type=Path, default=Path("/usr/share/dict/scowl"))
    parser.add_argument("--output", type=Path, default=OUTPUT)
    arguments = parser.parse_args()
    if not (sizes := read_sizes(arguments.scowl)):
        parser.error(f"{arguments.scowl} holds no SCOWL lists; install Debian's scowl")
    slurs = set(codecs.decode(SLURS, "rot13").split())
    words = sorted(sizes.keys() - slurs, key=lambda word: (len(word), word))
    text = "".join(f"{word} {100 - sizes[word]}\n" for word in words)
    arguments.output.write_bytes(gzip.compress(text.encode("ascii"), mtime=0))
    print(f"{len(words):,} words, without {len(sizes) - len(words)} slurs")


if __name__ == "__main__":
    main()
