"""Read a provider's schema from the plugin protocol, without its descriptions."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any

from terraform_protocol import Provider, fields

# The names that lead from a type to one of its members, without indexes: ("settings", "tier").
Route = tuple[str, ...]

NESTINGS = ("single", "list", "set", "map", "group")
SECTIONS = {2: "resource", 3: "data", 8: "ephemeral"}
PRIMITIVES = ("string", "number", "bool")


@dataclass(eq=False)
class Body:
    """The members of a type or of a nested block. Bodies with the same definition are one object."""

    members: dict[str, Member]
    deprecated: bool = False

    @cached_property
    def size(self) -> int:
        """The number of attributes at any depth."""
        return sum(member.body.size if member.body else 1 for member in self.members.values())

    def at(self, route: Route) -> Member:
        member = self.members[route[0]]
        return member.body.at(route[1:]) if member.body and route[1:] else member

    def arguments(self, above: Route = ()) -> Iterator[tuple[Route, Member]]:
        """Yield the members of this body that can be set, but for those that the plugin libraries add."""
        for name, member in self.members.items():
            is_added = not above and (name == "timeouts" or name in ("id", "tags_all") and member.computed)
            # Writing a block that holds only computed values makes some providers panic.
            is_output = member.body and member.body.members and not any(each.settable for each in member.body.members.values())
            if member.settable and not is_added and not is_output:
                yield (*above, name), member


@dataclass(eq=False)
class Member:
    """An attribute or a nested block. An attribute that holds objects and can be set has a body, as a block has."""

    type: Any = None
    flags: frozenset[str] = field(default_factory=frozenset)
    body: Body | None = None
    nesting: str = ""
    is_block: bool = False
    min_items: int = 0
    max_items: int = 0

    @property
    def required(self) -> bool:
        return "required" in self.flags or self.min_items > 0

    @property
    def computed(self) -> bool:
        return "computed" in self.flags

    @property
    def settable(self) -> bool:
        return self.is_block or "required" in self.flags or "optional" in self.flags

    @property
    def primitive(self) -> str:
        """The type of the value, or of each item of a collection, or "" if that is not a primitive one."""
        kind = self.type
        while isinstance(kind, list) and kind[0] in ("list", "set", "map"):
            kind = kind[1]
        return kind if kind in PRIMITIVES else ""


def read_schemas(provider: Provider, name: str) -> dict[str, Body]:
    """Return each type's body by its key in the archive, such as "resource/aws_vpc"."""
    bodies = {}
    for number, value in provider.call("GetSchema", b"", seconds=None):
        if number == 1:
            bodies[f"provider/{name}"] = read_block(dict(fields(value)).get(2, b""), provider.protocol)
        elif number in SECTIONS:
            entry = dict(fields(value))
            bodies[f"{SECTIONS[number]}/{entry[1].decode()}"] = read_block(dict(fields(entry[2])).get(2, b""), provider.protocol)
    return dict(sorted(bodies.items()))


@cache
def read_block(block: bytes, protocol: int) -> Body:
    members = {}
    deprecated = False
    for number, value in fields(block):
        if number == 2:
            attribute = dict(fields(value))
            members[attribute[1].decode()] = read_attribute(attribute, protocol)
        elif number == 3:
            nested = dict(fields(value))
            members[nested[1].decode()] = Member(
                body=read_block(nested.get(2, b""), protocol),
                nesting=NESTINGS[nested[3] - 1],
                is_block=True,
                min_items=nested.get(4, 0),
                max_items=nested.get(5, 0),
            )
        elif number == 6:
            deprecated = True
    return Body(dict(sorted(members.items())), deprecated)


def read_attribute(attribute: dict[int, Any], protocol: int) -> Member:
    numbers = {4: "required", 5: "optional", 6: "computed", 7: "sensitive", 9: "deprecated", 10 if protocol == 5 else 11: "write_only"}
    flags = frozenset(flag for number, flag in numbers.items() if number in attribute)
    if protocol == 6 and 10 in attribute:
        nested = list(fields(attribute[10]))
        inner = [dict(fields(value)) for number, value in nested if number == 1]
        body = Body({each[1].decode(): read_attribute(each, protocol) for each in inner})
        return Member(flags=flags, body=body, nesting=NESTINGS[dict(nested)[3] - 1])
    return of_type(json.loads(attribute[2]), flags)


def of_type(kind: Any, flags: frozenset[str]) -> Member:
    member = Member(kind, flags)
    if member.settable and isinstance(kind, list):
        item = kind if kind[0] == "object" else kind[1]
        if isinstance(item, list) and item[0] == "object":
            member.nesting = "single" if item is kind else kind[0]
            member.body = Body({name: of_type(inner, frozenset({"optional"})) for name, inner in sorted(item[1].items())})
    return member


def walk(body: Body, above: Route = (), seen: set[tuple[str, Body]] | None = None) -> Iterator[tuple[Route, Member]]:
    """Yield the arguments at any depth, each block before what it holds. With `seen`, leave out a block that recurs."""
    for route, member in body.arguments(above):
        if member.body and seen is not None:
            if (route[-1], member.body) in seen:
                continue
            seen.add((route[-1], member.body))
        yield route, member
        if member.body:
            yield from walk(member.body, route, seen)


def starts_with(route: Route, prefix: Route) -> bool:
    return route[: len(prefix)] == prefix
