#!/usr/bin/env python3
"""Replay the history of git repositories with stack-lint as their merge gate, and count what it would have said.

    tools/replay.py FOLDER [--only NAME]... [--commits 25] [--program stack-lint] [--save FILE] [-- FLAG...]
    tools/replay.py --repository CLONE... [the same]

FOLDER holds the clones that corpus.py makes, and each history ends at its pinned commit. --repository takes any other.
It takes the latest commits, merges aside, that add or edit a template or an environment, and checks each against its
parent in a temporary clone. The flags after "--" go to stack-lint: run it once with --new-only and once without.
"""

from __future__ import annotations

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import Any

import corpus
import measuring
from measuring import git, heading, row

PULUMI_FILES = ("*Pulumi.yaml", "*Pulumi.*.yaml", "*Main.yaml", "*Main.json")
# The files that may be templates or environments, each with a pattern of a line that shows that one is.
# For Pulumi's, that line is in the project's file.
MARKED_FILES = {
    ("*.yaml", "*.yml", "*.json", "*.template", "*.hot", "*.env"): (
        r'^[ {]*"?(heat_template_version|HeatTemplateFormatVersion|AWSTemplateFormatVersion|resource_registry|parameter_defaults)"? *:'
    ),
    ("*.tf", "*.tofu", "*.tfvars", "*.tf.json", "*.tfvars.json"): ".",
    PULUMI_FILES: "^(runtime| +name): *yaml",
}


@dataclass
class Outcome:
    """What the gate said of one commit."""

    repository: str
    commit: str
    status: int
    diagnostics: list[dict[str, Any]]
    unexamined: list[dict[str, Any]]


def edits_template(clone: Path, commit: str) -> bool:
    """Say whether a commit adds or edits a template or an environment."""
    for patterns, mark in MARKED_FILES.items():
        listed = git(clone, "diff-tree", "-r", "-z", "--name-only", "--diff-filter=AM", f"{commit}^", commit, "--", *patterns)
        files = [PurePosixPath(path) for path in listed.split("\0") if path]
        if patterns == PULUMI_FILES:
            files = [folder / "Pulumi.yaml" for file in files for folder in file.parents]
        paths = [f":(literal){file}" for file in files]
        if paths and git(clone, "grep", "-l", "-E", mark, commit, "--", *paths, statuses=(0, 1)):
            return True
    return False


def commits_of_templates(clone: Path) -> Iterator[str]:
    """Yield the commits that add or edit a template or an environment, latest first."""
    patterns = [pattern for group in MARKED_FILES for pattern in group]
    commits = git(clone, "rev-list", "--min-parents=1", "--max-parents=1", "--full-history", "HEAD", "--", *patterns).split()
    return (commit for commit in commits if edits_template(clone, commit))


def replay(repository: Path, count: int, command: Sequence[str]) -> Iterator[Outcome]:
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, "clone")
        git(Path(scratch), "clone", "--quiet", "--shared", "--no-checkout", os.fspath(repository.resolve()), clone.name)
        for commit in islice(commits_of_templates(clone), count):
            git(clone, "checkout", "--quiet", "--force", "--detach", commit)
            done = subprocess.run([*command, "--base", "HEAD^", "--format", "json"], cwd=clone, capture_output=True, text=True)
            if done.returncode not in (0, 1):
                print(f"{repository} at {commit[:9]}: {done.stderr.strip()}", file=sys.stderr)
                yield Outcome(str(repository), commit, done.returncode, [], [])
                continue
            report = json.loads(done.stdout)
            yield Outcome(str(repository), commit, done.returncode, report["diagnostics"], report["unexamined"])


def summary_row(name: str, outcomes: Sequence[Outcome]) -> str:
    """One row of the table. A commit that could not be checked counts in no median."""
    checked = [outcome for outcome in outcomes if outcome.status in (0, 1)]
    findings = [len(outcome.diagnostics) for outcome in checked] or [0]
    unexamined = [len(outcome.unexamined) for outcome in checked] or [0]
    return row(
        name,
        len(outcomes),
        sum(outcome.status == 1 for outcome in outcomes),
        len(outcomes) - len(checked),
        f"{statistics.median(findings):g}",
        max(findings),
        f"{statistics.median(unexamined):g}",
        max(unexamined),
    )


def print_rules(outcomes: Sequence[Outcome]) -> None:
    findings: Counter[tuple[str, str]] = Counter()
    commits: Counter[tuple[str, str]] = Counter()
    for outcome in outcomes:
        kinds = [(d["rule"], d["severity"]) for d in outcome.diagnostics]
        findings.update(kinds)
        commits.update(set(kinds))
    print("\n" + heading("Rule", "Severity", "Findings", "Commits"))
    for (rule, severity), count in findings.most_common():
        print(row(rule, severity, count, commits[rule, severity]))


def main() -> int:
    words = sys.argv[1:]
    end = words.index("--") if "--" in words else len(words)
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    histories = parser.add_mutually_exclusive_group(required=True)
    histories.add_argument("folder", nargs="?", type=Path, metavar="FOLDER")
    histories.add_argument("--repository", nargs="+", type=Path, metavar="CLONE", help="replay these in place of the pinned ones")
    parser.add_argument("--only", action="append", default=[], metavar="NAME", help="a pinned repository or a platform; repeatable")
    parser.add_argument("--commits", type=int, default=25, help="how many commits of each repository")
    parser.add_argument("--save", type=Path, metavar="FILE", help="also write each commit's findings there, one JSON object a line")
    measuring.add_program_option(parser)
    options = parser.parse_args(words[:end])
    if options.repository:
        clones = {str(path): path for path in options.repository}
    else:
        clones = {pinned.title: pinned.find(options.folder) for pinned in corpus.repositories(options.only)}
    command = [measuring.program(options.program), *words[end + 1 :]]

    print(heading("Repository", "Commits", "Failed", "Not checked", "Findings: median", "most", "Not examined: median", "most"))
    everything: list[Outcome] = []
    for title, clone in clones.items():
        outcomes = list(replay(clone, options.commits, command))
        everything += outcomes
        print(summary_row(title, outcomes), flush=True)
        if options.save:
            options.save.write_text("".join(json.dumps(asdict(outcome)) + "\n" for outcome in everything))
    print(summary_row("All", everything))
    print_rules(everything)
    return 1 if any(outcome.status not in (0, 1) for outcome in everything) else 0


if __name__ == "__main__":
    sys.exit(main())
