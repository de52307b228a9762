#!/usr/bin/env python3
"""Checks that docs/api.md names every public function and class, and no call that is gone."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Public only so that the library's own layers can reach them.
INTERNAL = {"channel", "node", "state"}
# What the reference calls an object in order to show its operator().
PLACEHOLDERS = {"a", "f", "k"}
OPENS_SCOPE = re.compile(r"\b(namespace|class|struct) (?:\w+::)*(\w+)[^()=]*$")


def declarations(header: str) -> Iterator[tuple[str, str]]:
    """Yields the name of the enclosing scope and the text of each public declaration."""
    code = re.sub(r"//.*|^#.*", "", header, flags=re.MULTILINE)
    scopes = [("", True)]
    hidden_depth = 0
    for text, end in re.findall(r"(.*?)([{};]|\b(?:public|protected|private):)", code, re.DOTALL):
        name, is_public = scopes[-1]
        if hidden_depth > 0:
            hidden_depth += {"{": 1, "}": -1}.get(end, 0)
        elif end.endswith(":"):
            scopes[-1] = (name, end == "public:")
        elif end == "}":
            scopes.pop()
        else:
            if is_public:
                yield name, text + end
            opened = OPENS_SCOPE.search(re.sub(r"template <.*>|enum class", "", text))
            if end == "{" and is_public and opened and opened[2] != "detail":
                scopes.append((opened[2], opened[1] != "class"))
            elif end == "{":
                hidden_depth = 1


def public_names(header: str) -> Iterator[str]:
    """Yields functions and classes. Plain structs are options and results, which topics explain."""
    for scope, text in declarations(header):
        found = re.search(r"(?<!enum )\bclass (\w+)(?: : [^;]*)? \{$", text) or re.match(
            r"(?:\s*template <.*>)?[^=(]*[\w>&*]\s+(\w+)\(", text
        )
        if found and found[1] != scope and not re.search(r"\boperator\b|requires\(", found[0]):
            yield found[1]


def problems() -> list[str]:
    headers = [path.read_text(encoding="utf-8") for path in ROOT.glob("include/claret/*.hpp")]
    public = {name for header in headers for name in public_names(header)} - INTERNAL
    reference = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\|.*?\|(.*)", reference, re.MULTILINE)
    listed = set(re.findall(r"`(?:\w+::)?(\w+)", " ".join(rows))) - PLACEHOLDERS
    known = set(re.findall(r"\w+", " ".join(headers)))
    return [f"docs/api.md lacks {name}" for name in sorted(public - listed)] + [
        f"docs/api.md names {name}, which no header has" for name in sorted(listed - known)
    ]


if __name__ == "__main__":
    report = problems()
    print("\n".join(report) or "The API reference is complete.")
    sys.exit(1 if report else 0)
