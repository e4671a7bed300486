#!/usr/bin/python3
"""Ask real OpenTofu and real providers what an edit does, or whether a module is valid.

    micromamba create -y -p "$TF" -c conda-forge opentofu terraform-provider-random terraform-provider-aws
    tofu_plan.py --tofu "$TF/bin/tofu" --plugins "$TF/plugins" < cases.jsonl > verdicts.jsonl

Needs Linux, `unshare`, `ip`, and Debian's python3-grpcio and python3-msgpack. A case is one JSON line:

    {"id": ..., "template": ".", "environments": ["prod.tfvars"], "parameters": {name: value},
     "before": {path: text}, "after": {path: text}}      or, to validate,      "files": {path: text}

`before` is applied, must then plan as no change, and `after` is planned with -refresh=false.
The line is written back with some of these keys added:

    expect       {address: none|create|update|replace|may-replace|delete|forget|forbidden}. A moved
                 resource is under its new address, and its old one is `none`. prevent_destroy stops
                 the plan, so whatever waits for a forbidden resource is left out.
    because      {address: the attributes, or OpenTofu's reason, behind a replacement}.
    rejected     why `after` cannot be planned.
    valid, message, at, stage
                 for `files`. `stage` is the command that refused, `validate` or `plan` (from no state).
                 A variable with no value is not a fault. `warnings` holds OpenTofu's own.
    asked_cloud  a provider called its API while planning and was refused, so doubt the verdict.
    error        no verdict: `before` cannot be applied, or does not settle.

What the files cannot decide goes in "worlds": [{"variables": {name: value}, "computed": {attribute: value}}],
values that a linter is not told. The case runs once in each, and a replacement in only some is `may-replace`.

Real: all of OpenTofu; every provider's schema, validation, defaults and planning; the whole of those that need no cloud.
Made up: what a cloud answers on create. The planned state is stored with its unknowns filled in. A real
provider would also read back zero values for unset arguments, so do not trust unset -> false, 0 or "".
Each provider is one process for the whole run, so two configurations of it in one case are not told apart,
and its version constraints are not checked. The program moves itself into an empty network namespace,
where the providers' endpoints and HTTP proxy are a loopback server that refuses everything but a token.
"""

from __future__ import annotations

import argparse
import json
import sys
from pathlib import Path

# The catalogue's generator has the code that starts a provider and speaks its protocol.
sys.path.append(str(Path(__file__).resolve().parents[1] / "catalog"))

from tofu_edit import Planner
from tofu_program import NoVerdict, open_tofu
from tofu_validity import judge_validity


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--tofu", type=Path, required=True, help="the tofu program")
    parser.add_argument("--plugins", type=Path, required=True, help="a filesystem mirror of unpacked providers")
    args = parser.parse_args()
    with open_tofu(args.tofu, args.plugins) as tofu:
        planner = Planner(tofu)
        for line in sys.stdin:
            case = json.loads(line)
            try:
                verdict = judge_validity(tofu, case) if "files" in case else planner.judge(case)
            except NoVerdict as error:
                verdict = {"error": str(error)}
            print(json.dumps(case | verdict), flush=True)


if __name__ == "__main__":
    main()
