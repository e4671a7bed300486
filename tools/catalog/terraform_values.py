"""Make up configurations and states for a type: the values that a provider is asked about."""

from __future__ import annotations

import base64
import re
from collections.abc import Callable, Mapping
from typing import Any

from terraform_protocol import NIL_UUID, Json, is_unknown
from terraform_schema import Body, Member, Route

# What a configuration sets, by route. A block's value is the number of its items.
Settings = Mapping[Route, Any]

# Templates for a string, chosen by the provider's complaint about a wrong one, or else by the argument's name.
BY_COMPLAINT = {
    r"\bARN\b": "arn:aws:iam::123456789012:role/sample{}",
    r"(?i)ipv6": "2001:db8:{}::/56",
    r"(?i)cidr": "10.{}.0.0/16",
    r"(?i)\bjson\b": '{{"Version":"2012-10-17","Id":"sample{}"}}',
    r"(?i)rfc ?3339|timestamp": "203{}-01-01T00:00:00Z",
    r"(?i)iso ?8601": "PT{}H",
    r"(?i)duration": "{}00s",
    r"(?i)uuid|guid": "0000000{}-0000-0000-0000-000000000000",
    r"(?i)base ?64": base64.b64encode(b"sample").decode() + "AAA{}",
    r"(?i)account id": "12345678901{}",
    r"(?i)s3 uri": "s3://sample{}/key",
    r"(?i)\bur[li]\b": "https://sample{}.example.com/",
    r"(?i)ipv4|ip address|valid ip": "10.0.0.{}",
    r"ddd:hh24:mi": "mon:0{0}:00-mon:0{0}:30",
    r"hh24:mi": "0{0}:00-0{0}:30",
    r"mode permission": "075{}",
    r"(?i)quantit|integer|parseint|atoi": "{}0",
}
BY_NAME = {
    r"arns?$": BY_COMPLAINT[r"\bARN\b"],
    r"ipv6.*(cidr|prefix|range)": "2001:db8:{}::/56",
    r"ipv6(_address(es)?)?$": "2001:db8::{}",
    r"cidr|prefixes$|ip_range": "10.{}.0.0/16",
    r"policy$|json$|document$": BY_COMPLAINT[r"(?i)\bjson\b"],
    r"_time$|_date$|rfc3339": "203{}-01-01T00:00:00Z",
    r"_pem$": "-----BEGIN SAMPLE-----\nAAA{}\n-----END SAMPLE-----\n",
    r"^region$": "eu-west-{}",
    r"version$": "{}.0",
    r"": "sample{}",
}


def strings(name: str, complaint: str = "") -> list[str]:
    """Two strings that an argument is likely to accept."""
    if example := azure_id(complaint):
        return [f"{example}1", f"{example}2"]
    if re.search(r"(?i)as bool|parsebool", complaint):
        return ["true", "false"]
    templates = [template for pattern, template in BY_COMPLAINT.items() if re.search(pattern, complaint)]
    templates += [template for pattern, template in BY_NAME.items() if re.search(pattern, name)]
    return [templates[0].format(n) for n in (2, 3)]


def azure_id(complaint: str) -> str:
    """An id of the shape that azurerm asks for. It mostly shows one when it refuses another."""
    if shown := re.search(r"^> (/\S+)", complaint, re.MULTILINE):
        return shown[1]
    if re.search(r"(?i)parse Azure ID|parsing .* ID|resource id", complaint):
        return f"/subscriptions/{NIL_UUID}/resourceGroups/sample/providers/Microsoft.Sample/samples/sample"
    return ""


def shaped(kind: Any, value: Any) -> Any:
    """Wrap a primitive value in the collections of a type. Any other type gets null."""
    if isinstance(kind, str):
        return None if kind == "dynamic" else value
    if kind[0] == "map":
        return {"key": shaped(kind[1], value)}
    return [shaped(kind[1], value)] if kind[0] in ("list", "set") else None


class Samples:
    """The values to try for each argument of one type."""

    def __init__(self) -> None:
        self.learnt: dict[Route, list[Any]] = {}

    def of(self, route: Route, member: Member) -> list[Any]:
        """At least one value, each of the argument's whole type."""
        usual: dict[str, list[Any]] = {"number": [10, 20], "bool": [True, False]}
        values = self.learnt.get(route) or usual.get(member.primitive) or strings(route[-1])
        return [shaped(member.type, value) for value in values]

    def nth(self, n: int) -> Callable[[Route, Member], Any]:
        def choose(route: Route, member: Member) -> Any:
            values = self.of(route, member)
            return values[n % len(values)]

        return choose


def configuration(body: Body, settings: Settings, fill: Callable[[Route, Member], Any] | None) -> Json:
    """A configuration with these settings, in which `fill` gives what is required. With no `fill`, that is left out."""
    opened = {route[:length] for route in settings for length in range(1, len(route))}

    def build(body: Body, above: Route) -> Json:
        values: Json = {}
        for name, member in body.members.items():
            route = (*above, name)
            is_filled = fill is not None and member.required
            if member.body:
                count = settings.get(route, int(route in opened or is_filled or member.nesting == "group"))
                values[name] = nest(member, [build(member.body, route) for _ in range(count)])
            elif route in settings:
                values[name] = settings[route]
            else:
                values[name] = fill(route, member) if fill and is_filled else None
        return values

    return build(body, ())


def nest(member: Member, bodies: list[Json]) -> Any:
    if not bodies and not member.is_block:
        return None
    if member.nesting == "map":
        return {f"key{n}": item for n, item in enumerate(bodies)}
    if member.nesting in ("list", "set"):
        return bodies
    return bodies[0] if bodies else None


def items(member: Member, value: Any) -> list[Any]:
    """The bodies in the value of a nested block."""
    if value is None or is_unknown(value):
        return []
    if member.nesting == "map":
        return list(value.values())
    return list(value) if member.nesting in ("list", "set") else [value]


def value_at(body: Body, value: Any, route: Route) -> Any:
    """Follow a route through the first item of each block."""
    if value is None or is_unknown(value):
        return value
    member = body.members.get(route[0])
    inner = value.get(route[0])
    if not member or not member.body or len(route) == 1 or is_unknown(inner):
        return inner
    return value_at(member.body, next(iter(items(member, inner)), None), route[1:])


def propose(body: Body, prior: Json, config: Json) -> Json:
    """What Terraform sends as the proposed state: computed values that are not configured carry over."""
    proposed = dict(config)
    for name, member in body.members.items():
        if member.computed and config[name] is None:
            proposed[name] = prior[name]
        elif member.body and config[name] and prior[name] and not is_unknown(config[name]):
            old = items(member, prior[name])
            new = items(member, config[name])
            merged = [propose(member.body, before, after) for before, after in zip(old, new, strict=False)]
            # An item of a set is the same item only if nothing in it has changed.
            if member.nesting != "set" or merged == old[: len(merged)]:
                proposed[name] = nest(member, merged + new[len(merged) :])
    return proposed


def applied(body: Body, planned: Json, chosen: Mapping[str, str], is_sparse: bool = False) -> Json:
    """A state that a cloud might have answered with: a planned one with its unknowns filled in.

    `chosen` has the strings for some names. A sparse state has empty strings and zeros for the other unknowns.
    """

    def known(value: Any, kind: Any, name: str) -> Any:
        if is_unknown(value):
            if kind == "string":
                return chosen.get(name, "" if is_sparse else strings(name)[0].replace("sample", "chosen"))
            blanks = {"number": int(not is_sparse), "bool": False, "list": [], "set": [], "map": {}}
            return blanks.get(kind if isinstance(kind, str) else kind[0])
        if value is None or isinstance(kind, str) or kind[0] == "tuple":
            return value
        if kind[0] == "object":
            return {key: known(item, kind[1][key], key) for key, item in value.items()}
        if kind[0] == "map":
            return {key: known(item, kind[1], name) for key, item in value.items()}
        return [known(item, kind[1], name) for item in value]

    state = {}
    for name, member in body.members.items():
        value = planned[name]
        if not member.body:
            state[name] = known(value, member.type, name)
        elif is_unknown(value):
            state[name] = {"list": [], "set": [], "map": {}}.get(member.nesting)
        elif value:
            bodies = [applied(member.body, item, chosen, is_sparse) for item in items(member, value) if not is_unknown(item)]
            state[name] = nest(member, bodies)
        else:
            state[name] = value
    return state


def holds_unknown(value: Any) -> bool:
    if isinstance(value, dict):
        return any(holds_unknown(item) for item in value.values())
    return is_unknown(value) or isinstance(value, list) and any(holds_unknown(item) for item in value)
