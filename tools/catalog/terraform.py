#!/usr/bin/python3
"""Write the catalogue of a Terraform provider, by asking the provider's own program.

    micromamba create -y -p "$TF" -c conda-forge terraform-provider-random=3.9.0
    tools/catalog/terraform.py "$TF/plugins" random

A provider's schema gives types, but no defaults, allowed values or replacements. Those are learnt by
having it validate (terraform_validation.py) and plan (terraform_survey.py, terraform_changes.py)
made-up resources. That needs no credentials: the program runs in an empty network namespace. A large provider takes about a
quarter of an hour, so --cache keeps the answers. It prints how many arguments were decided.

Needs Linux, unshare, ip, and Debian's python3-grpcio and python3-msgpack.
"""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections import Counter
from contextlib import suppress
from pathlib import Path

import terraform_archive
from terraform_changes import Changes
from terraform_corrections import CHANGES, HINTS, SAMPLES, UNASKED
from terraform_plans import Planner
from terraform_protocol import Json, Provider, leave_network, offline_settings, open_provider
from terraform_schema import Body, read_schemas, walk
from terraform_subject import LARGE, Exhausted, Subject
from terraform_survey import Survey
from terraform_validation import METHODS, Validation
from terraform_values import configuration

DATA = Path(__file__).resolve().parents[2] / "internal/platform/terraform/catalog/data"
# conda-forge files every provider under hashicorp.
NAMESPACES = {"openstack": "terraform-provider-openstack"}


def examine(provider: Provider, key: str, body: Body) -> Json:
    """Ask all there is to ask about one type."""
    subject = Subject(provider, key, body)
    with suppress(Exhausted):
        Validation(subject).examine()
    if subject.section == "resource":
        subject.renew_budget()
        subject.samples.learnt |= {tuple(route.split(".")): values for route, values in SAMPLES.get(subject.name, {}).items()}
        planner = Planner(subject, {tuple(route.split(".")): value for route, value in HINTS.get(subject.name, {}).items()})
        with suppress(Exhausted):
            planner.choose_id()
            if not subject.is_large:
                Survey(planner).examine()
            Changes(planner).examine()
        if planner.moving():
            subject.type_facts["moving"] = planner.moving()
    members = {".".join(route): subject.member_facts[route] | {"asked": True} for route in subject.members}
    return {"key": key, "type": subject.type_facts, "members": members, "crashes": subject.crashes}


def from_source(key: str, body: Body) -> Json:
    """The answers about a type that is not asked about."""
    changes = {name: change for change, names in UNASKED[key.split("/")[1]].items() for name in names.split()}
    members = {".".join(route): {"change": changes[route[0]]} if route[0] in changes else {} for route in routes(body)}
    return {"key": key, "type": {}, "members": members}


def routes(body: Body) -> list[tuple[str, ...]]:
    return [route for route, _ in walk(body, seen=set() if body.size > LARGE else None)]


def effects(body: Body, answers: Json) -> list[str]:
    """The verdict on each argument, at any depth. It is empty for one that is undecided."""
    members = answers.get("members", {})
    return [members.get(".".join(route), {}).get("change", "") for route in routes(body) if not body.at(route).body]


def gather(provider: Provider, bodies: dict[str, Body], args: argparse.Namespace, cache: Path | None) -> dict[str, Json]:
    """Return the answers about each type. In the cache, a later line wins."""
    lines = cache.read_text().splitlines() if cache and cache.exists() else []
    answers = {each["key"]: each for each in map(json.loads, lines)}
    for key, body in bodies.items():
        if key.removeprefix("resource/") in UNASKED:
            answers[key] = from_source(key, body)
            continue
        if key.split("/")[0] not in METHODS or not re.search(args.only, key):
            continue
        is_undecided = key in answers and key.startswith("resource/") and "" in effects(body, answers[key])
        if key not in answers or args.again == "all" or args.again == "undecided" and is_undecided:
            line = json.dumps(examine(provider, key, body))
            answers[key] = json.loads(line)
            if cache:
                with cache.open("a") as out:
                    print(line, file=out)
    return answers


def correct(answers: dict[str, Json]) -> None:
    for name, changes in CHANGES.items():
        if f"resource/{name}" in answers:
            for route, change in changes.items():
                answers[f"resource/{name}"]["members"][route]["change"] = change


def summary(bodies: dict[str, Body], answers: dict[str, Json]) -> str:
    resources = [key for key in bodies if key.startswith("resource/")]
    counts = Counter(effect for key in resources for effect in effects(bodies[key], answers.get(key, {})))
    members = [facts for key in resources if key in answers for facts in answers[key]["members"].values()]
    return (
        f"{len(resources)} resource types, {counts.total()} arguments, {1 - counts[''] / max(counts.total(), 1):.1%} decided "
        f"({counts['replace']} replace, {counts['depends']} depend on the values), "
        f"{sum('default' in facts for facts in members)} defaults, {sum('enum' in facts for facts in members)} enums"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("plugins", type=Path, help="a folder of unpacked providers, with one release of this one")
    parser.add_argument("name", help="the provider, such as aws")
    parser.add_argument("--check", action="store_true", help="compare with the archive instead of writing it")
    parser.add_argument("--cache", type=Path, help="a folder that keeps answers between runs")
    parser.add_argument("--again", choices=("undecided", "all"), help="ask again about these types, though they are in the cache")
    parser.add_argument("--only", default="", metavar="REGEX", help="ask only about these types, such as resource/aws_vpc$")
    args = parser.parse_args()
    leave_network()

    binaries = list(args.plugins.resolve().glob(f"*/*/{args.name}/*/*/terraform-provider-*"))
    if len(binaries) != 1:
        sys.exit(f"{args.plugins} holds {len(binaries)} releases of {args.name}, not one")
    version = binaries[0].parents[1].name
    with open_provider(binaries[0]) as provider:
        bodies = read_schemas(provider, args.name)
        # azurerm does not start without a features block.
        blank = configuration(bodies[f"provider/{args.name}"], {("features",): 1}, None)
        provider.configure(blank | offline_settings(args.name, provider.cloud))
        answers = gather(provider, bodies, args, args.cache and args.cache / f"{args.name}-{version}.jsonl")
    print(f"{args.name} {version}: {summary(bodies, answers)}")
    correct(answers)

    entries = {key: terraform_archive.Entry(body, answers.get(key, {})).json() for key, body in bodies.items()}
    path = DATA / f"{args.name}-{version.split('.')[0]}.zip"
    source = f"{NAMESPACES.get(args.name, 'hashicorp')}/{args.name}"
    if not args.check:
        terraform_archive.write(path, source, version, entries)
    elif not terraform_archive.check(path, source, version, entries):
        sys.exit(1)


if __name__ == "__main__":
    main()
