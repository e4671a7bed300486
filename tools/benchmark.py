#!/usr/bin/env python3
"""Measure stack-lint and stack-lsp beside a bare parse and the tools of each platform, in one run. Linux only.

CLONES is the folder of public repositories that "tools/corpus.py CLONES --clone" makes. Of those, this reads
heat-templates, magnum, tripleo, aws-samples and aws-vpc.

Heat is Debian's python3-heat. The other rivals are left out unless they are given. OpenTofu, its AWS provider and
tflint are on conda-forge; they run with no network, for which they need unshare and ip.

The parts; those marked * run only if --only names them:
{parts}
"""

from __future__ import annotations

import argparse
import tempfile
from pathlib import Path

from benchmarks.bench import Bench
from benchmarks.pulumi import pulumi
from benchmarks.scaling import scaling
from benchmarks.server import endurance, keystrokes
from benchmarks.templates import folders, single, start
from benchmarks.terraform import terraform
from benchmarks.workers import workers

USUAL = (start, folders, single, keystrokes, workers, terraform, pulumi)
SLOW = (scaling, endurance)
PARTS = {part.__name__: part for part in (*USUAL, *SLOW)}


def absolute(path: str) -> Path:
    """Links are kept, since the one to Python is what makes a virtual environment."""
    return Path(path).absolute()


def main() -> None:
    parts = "\n".join(f"  {name + '*' * (part in SLOW):12}{part.__doc__}" for name, part in PARTS.items())
    parser = argparse.ArgumentParser(description=__doc__.format(parts=parts), formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("clones", metavar="CLONES", type=absolute)
    parser.add_argument("--only", action="append", choices=PARTS, metavar="PART", help="run this part; may be repeated")
    parser.add_argument("--cfn-lint", metavar="PYTHON", type=absolute, help="an interpreter that has cfn-lint")
    parser.add_argument("--tofu", metavar="PROGRAM", type=absolute, help="OpenTofu; needs --aws-provider")
    parser.add_argument("--aws-provider", metavar="FOLDER", type=absolute, help="the folder of terraform-provider-aws, 6.28 or later")
    parser.add_argument("--tflint", metavar="PROGRAM", type=absolute)
    args = parser.parse_args()
    if bool(args.tofu) != bool(args.aws_provider):
        parser.error("--tofu and --aws-provider go together")
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(args.clones, Path(scratch), args.cfn_lint, args.tofu, args.aws_provider, args.tflint)
        bench.build()
        for part in [PARTS[name] for name in dict.fromkeys(args.only)] if args.only else USUAL:
            part(bench)


if __name__ == "__main__":
    main()
