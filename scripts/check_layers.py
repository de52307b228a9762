#!/usr/bin/env python3
"""Checks that each folder of src/ includes only what docs/architecture.md allows it."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARY = [
    "runtime",
    "graph",
    "codegen",
    "plan",
    "array",
    "dense",
    "sparse",
    "fft",
    "io",
    "linalg",
    "solve",
    "nmf",
]
INCLUDE = re.compile(r'^#include "(\w+)/', re.MULTILINE)


def allowed_folders(folder: str) -> set[str]:
    """A layer sees those above it. Anything else sees itself and the public headers."""
    above = LIBRARY[: LIBRARY.index(folder)] if folder in LIBRARY else []
    return {"claret", folder, *above}


def violations() -> list[str]:
    found = []
    for path in sorted([*ROOT.glob("src/**/*.[ch]pp"), *ROOT.glob("include/**/*.hpp")]):
        name = path.relative_to(ROOT)
        for included in INCLUDE.findall(path.read_text(encoding="utf-8")):
            if included not in allowed_folders(name.parts[1]):
                found.append(f"{name} may not include from {included}/")
    return found


if __name__ == "__main__":
    problems = violations()
    print("\n".join(problems) or "The layers are in order.")
    sys.exit(1 if problems else 0)
