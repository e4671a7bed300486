"""Write the archives that package internal/platform/terraform/catalog embeds.

An entry is one type as "terraform providers schema -json" prints it, with what was learnt added
under keys of our own; entry.go describes them. archive.go describes the zip file that holds them.
Nothing in an archive depends on when or where it was written.
"""

from __future__ import annotations

import io
import json
import sys
import zipfile
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from archive import EARLIEST_ZIP_TIME, UNIX
from terraform_corrections import GROWING, is_growing
from terraform_protocol import Json
from terraform_schema import Body, Member, Route

ENTRIES_PER_PAGE = 8
# A block is shared only if that saves more than it costs.
SHORTEST_SHARED = 200
VALUE_FACTS = ("default", "enum", "ignore_case", "min", "max", "min_length", "max_length", "format")


def compact(value: Any) -> str:
    return json.dumps(value, sort_keys=True, separators=(",", ":"), allow_nan=False)


class Entry:
    """Joins a type's schema and the answers about it. `members` has these by dotted route."""

    def __init__(self, body: Body, answers: Json) -> None:
        self.root = body
        self.answers = answers
        self.members: dict[str, Json] = answers.get("members", {})
        self.unexamined: dict[Body, Json] = {}

    def json(self) -> Json:
        entry: Json = self.answers.get("type", {}) | {"block": self.body(self.root, (), "members" in self.answers)}
        return share(entry)

    def facts(self, route: Route) -> Json:
        return self.members.get(".".join(route), {})

    def change(self, route: Route, member: Member) -> str:
        """The effect of any change to a member, or "inside" if that differs within it."""
        facts = self.facts(route)
        if route == ("timeouts",) or route == ("tags_all",):
            return "update"
        if "change" in facts:
            return str(facts["change"])
        if not member.body:
            return ""
        if not facts:
            # A block that recurs in a large type is taken to update if the one around it did as a whole.
            return "update" if self.facts(route[:-1]).get("whole") else ""
        effects = {self.change(inner, each) for inner, each in member.body.arguments(route)} | {facts.get("resize", "")}
        effects.discard("fixed")
        return "inside" if len(effects) > 1 else min(effects, default="update")

    def body(self, body: Body, above: Route, with_changes: bool) -> Json:
        is_examined = not above or bool(self.facts(above))
        if not is_examined and body in self.unexamined:
            return self.unexamined[body]
        out: Json = {"deprecated": True} if body.deprecated else {}
        for name, member in body.members.items():
            out.setdefault("block_types" if member.is_block else "attributes", {})[name] = self.member((*above, name), member, with_changes)
        if not is_examined:
            self.unexamined[body] = out
        return out

    def member(self, route: Route, member: Member, with_changes: bool) -> Json:
        facts = self.facts(route)
        flags = set(member.flags)
        if facts.get("computed") is True:
            flags |= {"optional", "computed"}
        elif facts.get("computed") is False:
            flags.discard("computed")
        out: Json = dict.fromkeys(flags, True) | {key: facts[key] for key in VALUE_FACTS if key in facts}
        if is_growing(route[-1], facts.get("enum", [])):
            out["format"] = GROWING
        change = self.change(route, member) if with_changes and member.settable else ""
        if change:
            out["change"] = change
        if change == "inside" and "resize" in facts:
            out["resize"] = "update" if facts["resize"] == "fixed" else facts["resize"]
        if not member.body:
            return out | {"type": member.type}
        body = self.body(member.body, route, change == "inside")
        if not member.is_block:
            return out | {"nested_type": body | {"nesting_mode": member.nesting}}
        limits = {"min_items": member.min_items, "max_items": member.max_items}
        return out | {"block": body, "nesting_mode": member.nesting} | {key: limit for key, limit in limits.items() if limit}


def share(entry: Json) -> Json:
    """Move the blocks that occur more than once to "shared"."""
    # Each distinct block gets a number, and is written with the numbers of those in it.
    numbers: dict[str, int] = {}
    numbered: dict[int, int] = {}
    uses: Counter[int] = Counter()

    def number(block: Json) -> int:
        if id(block) not in numbered:
            nested = {name: each | {"block": number(each["block"])} for name, each in block.get("block_types", {}).items()}
            text = compact(block | {"block_types": nested} if nested else block)
            if text not in numbers:
                numbers[text] = len(numbers)
                uses.update(each["block"] for each in nested.values())
            numbered[id(block)] = numbers[text]
        return numbered[id(block)]

    root = number(entry["block"])
    texts = list(numbers)
    shared: list[Json] = []
    places: dict[int, int] = {}

    def write(n: int) -> Json:
        if n not in places:
            block: Json = json.loads(texts[n])
            for each in block.get("block_types", {}).values():
                each["block"] = write(each["block"])
            if uses[n] < 2 or len(compact(block)) < SHORTEST_SHARED:
                return block
            shared.append(block)
            places[n] = len(shared)
        return {"same": places[n]}

    block = write(root)
    return entry | {"block": block} | ({"shared": shared} if shared else {})


def files(entries: Mapping[str, Json]) -> dict[str, bytes]:
    keys = sorted(entries)
    pages = [keys[start : start + ENTRIES_PER_PAGE] for start in range(0, len(keys), ENTRIES_PER_PAGE)]
    texts = {"index": keys} | {str(n): [compact(entries[key]) for key in page] for n, page in enumerate(pages)}
    return {name: "\n".join(lines).encode() for name, lines in texts.items()}


def write(path: Path, source: str, version: str, entries: Mapping[str, Json]) -> None:
    """Replace an archive, and its line in providers.txt."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in files(entries).items():
            info = zipfile.ZipInfo(name, EARLIEST_ZIP_TIME)
            info.create_system = UNIX
            info.external_attr = 0o644 << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED, 9)
    path.write_bytes(buffer.getvalue())
    listing = path.with_name("providers.txt")
    others = [line for line in listing.read_text().splitlines() if line.split()[0] != path.name]
    listing.write_text("".join(f"{line}\n" for line in sorted([*others, f"{path.name} {source} {version}"])))


def check(path: Path, source: str, version: str, entries: Mapping[str, Json]) -> bool:
    """Tell whether an archive holds exactly these entries, and name those that differ."""
    with zipfile.ZipFile(path) as archive:
        keys = archive.read("index").decode().split()
        lines = [line for name in archive.namelist() if name != "index" for line in archive.read(name).decode().split("\n")]
    found = dict(zip(keys, lines, strict=True))
    wanted = {key: compact(entry) for key, entry in entries.items()}
    stale = sorted(key for key in {*found, *wanted} if found.get(key) != wanted.get(key))
    if f"{path.name} {source} {version}" not in path.with_name("providers.txt").read_text().splitlines():
        stale.append("its line in providers.txt")
    for key in stale:
        print(f"{path}: {key} is not what the generator writes", file=sys.stderr)
    return not stale
