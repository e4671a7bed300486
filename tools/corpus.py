#!/usr/bin/env python3
"""Run stack-lint on the public repositories that corpus.txt pins, and count what it says of each.

    tools/corpus.py FOLDER [--clone] [--only NAME]... [--program stack-lint] [--list SEVERITY]

FOLDER holds a clone of each repository, under its name in the list. Each must be at its pinned commit with no edits,
since a figure from any other tree could not be repeated. --clone makes those that are missing, which needs the network.
The other tools that measure on these repositories import this one.
"""

from __future__ import annotations

import argparse
import json
import subprocess
import sys
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import measuring
from measuring import git, heading, row

LIST = Path(__file__).with_name("corpus.txt")
SEVERITIES = ("error", "warning", "info")


@dataclass(frozen=True)
class Repository:
    """A line of the list. The platform is spelt as for --platform."""

    name: str
    platform: str
    commit: str
    url: str

    @property
    def title(self) -> str:
        return self.url.removeprefix("https://github.com/")

    def clone(self, folder: Path) -> None:
        """Make the clone in folder, unless it is there. It has the whole history, which replay.py needs."""
        if (folder / self.name).exists():
            return
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "clone", "--quiet", "--no-checkout", "--config", "core.autocrlf=false", self.url, self.name)
        git(folder / self.name, "checkout", "--quiet", "--detach", self.commit)

    def find(self, folder: Path) -> Path:
        """Return the clone in folder. Exit, with what to do, unless it holds just the pinned commit's files."""
        clone = folder.resolve() / self.name
        if not (clone / ".git").exists():
            sys.exit(f"{clone} is not a clone of {self.url}; make it with: tools/corpus.py {folder} --clone")
        if git(clone, "rev-parse", "HEAD").strip() != self.commit:
            sys.exit(f"{clone} is not at its pinned commit; run: git -C {clone} checkout --detach {self.commit}")
        if git(clone, "status", "--porcelain"):
            sys.exit(f"{clone} differs from its pinned commit; see: git -C {clone} status")
        return clone


def repositories(only: Sequence[str] = ()) -> list[Repository]:
    """Return the pinned repositories: all of them, or those whose name or platform is in only."""
    lines = LIST.read_text(encoding="utf-8").splitlines()
    pinned = [Repository(*line.split()) for line in lines if line.strip() and not line.startswith("#")]
    for word in only:
        if not any(word in (repository.name, repository.platform) for repository in pinned):
            sys.exit(f"{word} is neither a name nor a platform in {LIST}")
    return [repository for repository in pinned if not only or repository.name in only or repository.platform in only]


def check(program: str, clone: Path) -> list[dict[str, Any]]:
    """Return the findings on a whole clone, as a user would get them who has configured nothing."""
    done = subprocess.run([program, "--no-base", "--format", "json"], cwd=clone, capture_output=True, encoding="utf-8")
    if done.returncode not in (0, 1):
        sys.exit(f"stack-lint could not check {clone}: {done.stderr.strip()}")
    findings: list[dict[str, Any]] = json.loads(done.stdout)["diagnostics"]
    return findings


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--clone", action="store_true", help="clone the repositories that FOLDER lacks")
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help="a repository or a platform; repeatable")
    parser.add_argument("--list", action="append", default=[], choices=SEVERITIES, help="also print each such finding")
    measuring.add_program_option(parser)
    options = parser.parse_args()

    chosen = repositories(options.only)
    if options.clone:
        for repository in chosen:
            repository.clone(options.folder)
    clones = {repository: repository.find(options.folder) for repository in chosen}
    program = measuring.program(options.program)

    print(heading("Repository", "Platform", "Errors", "Warnings", "Infos"))
    listed = []
    for repository, clone in clones.items():
        findings = check(program, clone)
        counts = Counter(finding["severity"] for finding in findings)
        print(row(repository.title, repository.platform, *(counts[severity] for severity in SEVERITIES)), flush=True)
        listed += [(repository.name, finding) for finding in findings if finding["severity"] in options.list]
    for name, finding in listed:
        print(name + "/{file}:{line}: {severity}: {message} [{rule}]".format_map(finding))


if __name__ == "__main__":
    main()
