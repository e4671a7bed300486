#!/usr/bin/env python3
"""Print the names that a Terraform provider has gained since the release in our catalogue.

    tools/catalog/later_terraform_names.py google CLONE v7.33.0 v7.45.0 \\
        > internal/platform/terraform/provider/later/google.txt

The catalogue needs a provider's program, which conda-forge builds some time after its release. This needs only a
clone of its repository, whose manual lists each type's arguments and attributes. A name found here is not an error.

The first line is the later version. Each other has a type, and the names that it has gained at any depth.
A type with no names is new.
"""

from __future__ import annotations

import argparse
import re
import subprocess

# The folders of the manual, with the prefix of their types.
PREFIXES = {"r": "", "resources": "", "d": "data.", "data-sources": "data."}
LIST_ITEM = r"^ *[*-] +`[a-z0-9_]+`"
PAGE = re.compile(r"docs/([a-z-]+)/([a-z0-9_]+)\.[a-z.]+:.*`(\w+)`$")


def names_by_type(provider: str, clone: str, tag: str) -> dict[str, set[str]]:
    command = ["git", "-C", clone, "grep", "-oE", LIST_ITEM, tag, "--", "website/docs", "docs"]
    names: dict[str, set[str]] = {}
    for line in subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines():
        match = PAGE.search(line)
        if not match or match[1] not in PREFIXES:
            continue
        name = f"{PREFIXES[match[1]]}{provider}_{match[2].removeprefix(provider + '_')}"
        # One page describes the three types by which a resource's roles are granted.
        endings = ["_binding", "_member", "_policy"] if name.endswith("_iam") else [""]
        for ending in endings:
            names.setdefault(name + ending, set()).add(match[3])
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for argument in ("provider", "clone", "ours", "later"):
        parser.add_argument(argument)
    args = parser.parse_args()
    ours = names_by_type(args.provider, args.clone, args.ours)
    print(args.later.removeprefix("v"))
    for name, names in sorted(names_by_type(args.provider, args.clone, args.later).items()):
        if name not in ours:
            print(name)
        elif gained := names - ours[name]:
            print(name, *sorted(gained))


if __name__ == "__main__":
    main()
