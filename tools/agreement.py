#!/usr/bin/env python3
"""Grade stack-lint on the recorded cases of testdata/agreement, and print the tables of docs/measurements.md.

    tools/agreement.py [--check] [--program stack-lint] [--keep FOLDER]

The second table names each case that is not exact, so one that gets worse shows even if another gets better.
What went wrong in each goes to standard error.
"""

from __future__ import annotations

import argparse
import difflib
import os
import sys
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import agreement_cases
import measuring
from agreement_cases import Case
from agreement_grades import Shortfall, grade
from measuring import heading, row

MANUAL = measuring.ROOT / "docs" / "measurements.md"
# Each file of cases, and what the table calls it.
SAMPLES = {
    "heat-validation": "Heat, validation",
    "heat-updates": "Heat, updates",
    "heat-services": "Heat, what no schema marks",
    "aws-validation": "CloudFormation, validation",
    "aws-services": "CloudFormation and SAM, the services' rules",
    "aws-updates": "CloudFormation, updates",
    "sam-updates": "SAM, updates",
    "terraform-validation": "Terraform, validation",
    "terraform-updates": "Terraform, updates",
    "pulumi-validation": "Pulumi YAML, validation",
    "pulumi-updates": "Pulumi YAML, updates",
    "other-values": "Heat and CloudFormation, losses under other parameter values",
}


@dataclass
class Result:
    sample: str
    case: Case
    shortfall: Shortfall | None


def grade_all(program: str, folder: Path) -> list[Result]:
    def grade_one(sample: str, case: Case) -> Result:
        return Result(sample, case, grade(program, case, folder / sample / case.name))

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        futures = [pool.submit(grade_one, sample, case) for sample in SAMPLES for case in agreement_cases.read(sample)]
    return [future.result() for future in futures]


def summary_row(title: str, results: Sequence[Result]) -> str:
    exact = sum(result.shortfall is None for result in results)
    labelled = sum("model-labelled" in result.case.source or result.case.overlooked for result in results)
    return row(title, len(results), exact, labelled)


def tables(results: Sequence[Result]) -> str:
    lines = [heading("Sample", "Cases", "Exact", "Verdict partly model-labelled")]
    lines += [summary_row(title, [result for result in results if result.sample == sample]) for sample, title in SAMPLES.items()]
    lines += [summary_row("All", results), "", heading("Not exact", "Sample", "Grade")]
    lines += [row(f"`{r.case.name}`", SAMPLES[r.sample], r.shortfall.grade.words) for r in results if r.shortfall]
    return "\n".join(lines) + "\n"


def check_manual(measured: str) -> None:
    """Exit with the difference unless the manual has just these tables."""
    paragraphs = MANUAL.read_text(encoding="utf-8").split("\n\n")
    stated = "\n\n".join(paragraph for paragraph in paragraphs if paragraph.startswith(("| Sample |", "| Not exact |")))
    difference = list(difflib.unified_diff(stated.splitlines(), measured.splitlines(), MANUAL.name, "measured", lineterm=""))
    if difference:
        sys.exit("\n".join([*difference, f"Mend what got worse. For what got better, copy the tables into {MANUAL}."]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--check", action="store_true", help="fail unless docs/measurements.md has the same tables")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="write the cases' files into this new folder, and leave them")
    measuring.add_program_option(parser)
    options = parser.parse_args()
    if options.keep and options.keep.exists():
        parser.error(f"{options.keep} exists already")

    with tempfile.TemporaryDirectory() as scratch:
        results = grade_all(measuring.program(options.program), options.keep or Path(scratch))
    for result in results:
        if result.shortfall:
            print(f"{result.sample}/{result.case.name}: {result.shortfall.detail}", file=sys.stderr)
    measured = tables(results)
    print(measured, end="", flush=True)
    if options.check:
        check_manual(measured)


if __name__ == "__main__":
    main()
