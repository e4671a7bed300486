"""A Terraform module of 4,000 lines, beside OpenTofu and tflint."""

from __future__ import annotations

import json
import os
from pathlib import Path

from .bench import Bench
from .timing import Run, measure

# The rivals run in a network namespace that has only loopback, so that a provider can reach no cloud.
# That adds a few milliseconds to them.
OFFLINE = ("unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh")


def terraform(bench: Bench) -> None:
    """The top folder of terraform-aws-vpc, beside tofu validate and tflint; and then its whole repository."""
    files = bench.files("aws-vpc")
    top = {path: text for path, text in files.items() if "/" not in path and path.endswith(".tf")}
    module = bench.checkout("module", top)
    environment = {"PATH": os.environ["PATH"], "HOME": str(bench.scratch), "CHECKPOINT_DISABLE": "1", "AWS_EC2_METADATA_DISABLED": "true"}
    rivals = {}
    if bench.tofu and bench.aws_provider:
        settings = {**environment, "TF_CLI_CONFIG_FILE": str(use_provider(bench, bench.aws_provider))}
        rivals["tofu validate"] = Run([*OFFLINE, bench.tofu, "validate"], module, [0], settings)
    if bench.tflint:
        # It ends with 2 if it has findings.
        rivals["tflint"] = Run([*OFFLINE, bench.tflint], module, [0, 2], {**environment, "TFLINT_DISABLE_VERSION_CHECK": "1"})
    ours, *costs = measure([Run([bench.lint], module, repeats=9), *rivals.values()], 5)
    lines = sum(text.count(b"\n") for text in top.values())
    print(f"Terraform module, {lines} lines, no flags: {ours}")
    for name, theirs in zip(rivals, costs, strict=True):
        print(f"  {name}: {theirs}; stack-lint is {ours.faster_than(theirs)}")
    (whole,) = measure([Run([bench.lint], bench.checkout("repository", files))], 5)
    print(f"  with its examples, submodules and wrappers, {sum(path.endswith('.tf') for path in files)} files: {whole}")


def use_provider(bench: Bench, provider: Path) -> Path:
    """Write settings by which OpenTofu needs no init. They also spare it the check of the provider's hash."""
    settings = bench.scratch / "tofurc"
    settings.write_text(f'provider_installation {{\n  dev_overrides {{\n    "hashicorp/aws" = {json.dumps(str(provider))}\n  }}\n}}\n')
    return settings
