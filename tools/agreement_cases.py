#!/usr/bin/env python3
"""Read the recorded cases. testdata/agreement/README.md describes their format.

    tools/agreement_cases.py SAMPLE

prints a sample's cases as the scripts in tools/oracle take them: one JSON line each. The recorded verdict is under
"recorded", a key that those scripts hand back beside their own verdict.
"""

from __future__ import annotations

import argparse
import json
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from measuring import ROOT

FOLDER = ROOT / "testdata" / "agreement"
CASE_START = re.compile(r"\n^== (.+)\n", re.MULTILINE)
FILE_START = re.compile(r"^-- (.+) --\n", re.MULTILINE)


@dataclass
class Case:
    """A project, or two versions of one, with its verdict. The fields from platform on are the keys of the format."""

    name: str
    files: dict[str, str]
    platform: str
    template: str
    environments: list[str] = field(default_factory=list)
    parameters: dict[str, str] = field(default_factory=dict)
    valid: bool = False
    at: dict[str, Any] | None = None
    overlooked: bool = False
    expect: dict[str, str] | None = None
    idle: list[str] = field(default_factory=list)
    rejected: bool = False
    may_reject: bool = False
    worlds: list[dict[str, Any]] = field(default_factory=list)
    warns_of: list[str] | None = None
    says: str | None = None
    quiet: bool = False
    source: str = ""

    @property
    def is_update(self) -> bool:
        return self.rejected or self.expect is not None

    def version(self, name: str) -> dict[str, str]:
        """Return the files of the version "before" or "after". Those of a validation are the same."""
        shared = {path: text for path, text in self.files.items() if not path.startswith(("before/", "after/"))}
        return shared | {path.removeprefix(f"{name}/"): text for path, text in self.files.items() if path.startswith(f"{name}/")}

    def write(self, folder: Path) -> None:
        """Write the two versions into folder, as before/ and after/."""
        for version in "before", "after":
            (folder / version).mkdir(parents=True)
            for name, text in self.version(version).items():
                path = folder / version / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode("utf-8", "surrogateescape"))

    def for_oracle(self) -> dict[str, Any]:
        line: dict[str, Any] = {"id": self.name, "template": self.template, "environments": self.environments}
        line |= {key: given for key, given in (("parameters", self.parameters), ("worlds", self.worlds)) if given}
        if not self.is_update:
            return line | {"files": self.files, "recorded": {"overlooked": True} if self.overlooked else {"valid": self.valid}}
        recorded = {"rejected": True} if self.rejected else {"expect": self.expect}
        return line | {"before": self.version("before"), "after": self.version("after"), "recorded": recorded}


def split(start: re.Pattern[str], text: str) -> tuple[str, list[tuple[str, str]]]:
    """Return what comes before the first match of start, and the name and text of each section."""
    preamble, *parts = start.split(text)
    return preamble, list(zip(parts[::2], parts[1::2], strict=True))


def parse(name: str, text: str) -> Case:
    header, sections = split(FILE_START, text)
    keys = {}
    for line in header.splitlines():
        key, _, value = line.partition(": ")
        keys[key] = json.loads(value)
    files = dict(sections) | keys.pop("escaped", {})
    for place, included in keys.pop("include", {}).items():
        files[place] = (FOLDER / included).read_text(encoding="utf-8")
    return Case(name, files, **keys)


def read(sample: str) -> list[Case]:
    """Return the cases of a file, which is named without its extension."""
    _, sections = split(CASE_START, (FOLDER / f"{sample}.cases").read_text(encoding="utf-8"))
    return [parse(name, text) for name, text in sections]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sample", choices=sorted(path.stem for path in FOLDER.glob("*.cases")))
    for case in read(parser.parse_args().sample):
        print(json.dumps(case.for_oracle()))


if __name__ == "__main__":
    main()
