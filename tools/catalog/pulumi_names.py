#!/usr/bin/env python3
"""Write the table that leads from a bridged Pulumi package's tokens to Terraform's names.

    pulumi_names.py provider/cmd/pulumi-resource-gcp/bridge-metadata.json > names/gcp.txt

The input is in the package's repository, pulumi/pulumi-NAME. The output belongs in
internal/platform/pulumi/packages/names, and bridge.go there describes it. Each module gets the prefix that
most of its types have, and each type that this does not give gets a line of its own.
"""

from __future__ import annotations

import argparse
import json
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any


def fold(name: str) -> str:
    return name.replace("_", "").lower()


def terraform_names(metadata: dict[str, Any]) -> dict[str, str]:
    """Map each resource's token, former ones too, to Terraform's name."""
    names: dict[str, str] = dict(metadata.get("renames", {}).get("resources", {}))
    for name, history in metadata.get("auto-aliasing", {}).get("resources", {}).items():
        for past in history.get("past", []):
            names.setdefault(past["name"], name)
        names[history["current"]] = name
    # The bridge makes up this ending for a second token of one type.
    return {token: name.removesuffix("_legacy") for token, name in names.items()}


def prefix_of(name: str, terraform_name: str) -> str | None:
    """Return the words of Terraform's name that come before Pulumi's, if there are any and it ends in that."""
    words = terraform_name.split("_")
    for length in range(1, len(words)):
        if "".join(words[length:]) == fold(name):
            return "_".join(words[:length])
    return None


def table(names: dict[str, str]) -> list[str]:
    modules: dict[str, dict[str, str]] = defaultdict(dict)
    for token, terraform_name in sorted(names.items()):
        _, module, name = token.split(":")
        modules[module.split("/")[0]][name] = terraform_name.partition("_")[2]
    lines = []
    for module, types in sorted(modules.items()):
        prefixes = {name: prefix_of(name, terraform_name) for name, terraform_name in types.items()}
        counts = Counter(prefix for prefix in prefixes.values() if prefix)
        usual = counts.most_common(1)[0][0] if counts else module
        lines.append(f"{module} {usual}")
        lines += [f"{module}:{name} {types[name]}" for name, prefix in prefixes.items() if prefix != usual]
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("metadata", type=Path, help="a package's bridge-metadata.json")
    metadata = json.loads(parser.parse_args().metadata.read_text(encoding="utf-8-sig"))
    print("# Written by tools/catalog/pulumi_names.py.")
    print("\n".join(table(terraform_names(metadata))))


if __name__ == "__main__":
    main()
