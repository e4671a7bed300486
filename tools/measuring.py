"""What the scripts behind docs/measurements.md share: the program that they measure, git, and the form of their tables."""

from __future__ import annotations

import argparse
import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def add_program_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--program", help="the stack-lint to run; by default this checkout's, which is built into bin/")


def program(name: str | None) -> str:
    """Turn the value of --program into a path that holds in any folder."""
    if name is None:
        if subprocess.run(["go", "build", "-o", "bin/", "./cmd/stack-lint"], cwd=ROOT).returncode != 0:
            sys.exit("stack-lint could not be built")
        name = os.fspath(ROOT / "bin" / "stack-lint")
    path = shutil.which(name)
    if path is None:
        sys.exit(f"{name} is not a program")
    return os.path.abspath(path)


def git(folder: Path, *args: str, statuses: Sequence[int] = (0,)) -> str:
    done = subprocess.run(["git", "-C", folder, *args], capture_output=True, encoding="utf-8", errors="surrogateescape")
    if done.returncode not in statuses:
        sys.exit(f"git {args[0]} failed in {folder}: {done.stderr.strip()}")
    return done.stdout


def row(*cells: object) -> str:
    """Write a row of a Markdown table."""
    return "| " + " | ".join(f"{cell:,}" if isinstance(cell, int) else str(cell) for cell in cells) + " |"


def heading(*titles: str) -> str:
    """Write the first two lines of a Markdown table."""
    return row(*titles) + "\n" + "|---" * len(titles) + "|"
