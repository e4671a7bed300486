"""Learn a type's allowed values, bounds and combinations from how its provider refuses wrong ones.

Many arguments are given wrong values at once, each a different one, so that a complaint can be traced.
A rule is kept only if it is the sole complaint about its value: a validator that accepts any of
several forms complains once for each.
"""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

from terraform_protocol import Error, errors, pack
from terraform_schema import Route, starts_with
from terraform_subject import Subject
from terraform_values import Settings, configuration, shaped, strings

METHODS = {"resource": "ValidateResourceTypeConfig", "data": "ValidateDataSourceConfig"}
MOST_SAMPLES = 6
# Most types have no rule of combination, and are asked no further if this many subsets show none.
FIRST_SUBSETS = 4
NUMBER = r"\(?(-?[\d.]*\d)\)?"
LISTED = re.compile(r"(?:to be one of|must be one of:|Valid Values:) \[(.*)\](?:, got|$)", re.MULTILINE)
# The older plugin library does not look at a value that is in a wrong combination.
COMBINATION = re.compile(r'"([\w.]+)": (conflicts with|only one of|all of|one of) `?([\w.,]+)')
NEWER_CONFLICT = re.compile(r'Attribute "(\w+)" cannot be specified when "(\w+)" is specified')
NEWER_NEED = re.compile(r'Attribute "(\w+)" must be specified when "(\w+)" is specified')
NEWER_GROUP = re.compile(r"(one \(and only one\) of|Exactly one of these|At least one (?:attribute out )?of)[^[]*\[([\w,]+)\]")


def route_of(key: str) -> Route:
    return tuple(step for step in key.split(".") if not step.isdigit())


def listed_values(complaint: str) -> list[str]:
    listed = LISTED.search(complaint)
    if not listed or "\\" in listed[1]:
        return []
    return list(dict.fromkeys(re.findall(r'"([^"]*)"', listed[1]) or listed[1].split()))


def bounds(complaint: str) -> dict[str, float]:
    if both := re.search(rf"(?:to be in the range|must be between) {NUMBER} (?:-|and) {NUMBER}, got", complaint):
        found = {"min": both[1], "max": both[2]}
    elif one := re.search(rf"(?:to|must) be at (least|most) {NUMBER}, got", complaint):
        found = {"min" if one[1] == "least" else "max": one[2]}
    else:
        return {}
    return {end: float(text) if float(text) % 1 else int(float(text)) for end, text in found.items() if abs(float(text)) < 2**53}


class Validation:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.facts = subject.member_facts

    def examine(self) -> None:
        self.examine_strings()
        self.examine_numbers()
        self.examine_combinations()

    def ask(self, settings: Settings) -> list[Error]:
        config = configuration(self.subject.body, settings, self.subject.samples.nth(0))
        return errors(self.subject.call(METHODS[self.subject.section], pack(config)) or [], 1)

    def sample_settings(self, routes: Iterable[Route]) -> dict[Route, Any]:
        members = {route: self.subject.members[route] for route in routes if route in self.subject.members}
        return {route: 1 if member.body else self.subject.samples.of(route, member)[0] for route, member in members.items()}

    def complaints(self, values: Mapping[Route, Any], partners: frozenset[Route] = frozenset()) -> dict[Route, set[str]]:
        """The complaints about each primitive value. One that a wrong combination hides is asked about again, apart."""
        if not values:
            return {}
        members = self.subject.members
        settings = self.sample_settings(partners) | {route: shaped(members[route].type, value) for route, value in values.items()}
        found: dict[Route, set[str]] = defaultdict(set)
        hidden: dict[Route, frozenset[Route]] = {}
        for error in self.ask(settings):
            if combination := COMBINATION.search(error.text):
                needed = combination[3].split(",") if combination[2] == "all of" else []
                hidden[route_of(combination[1])] = partners | {route_of(key) for key in needed}
            elif error.route in values and "Invalid Attribute Combination" not in error.text:
                found[error.route].add(error.text)
            else:
                for route, value in values.items():
                    if starts_with(route, error.route) and str(value) in error.text:
                        found[route].add(error.text)
        for key, needs in sorted(hidden.items()):
            below = {route: value for route, value in values.items() if starts_with(route, key)}
            if len(below) < len(values) or needs != partners:
                found.update(self.complaints(below, needs))
        return found

    def of_type(self, primitive: str) -> list[Route]:
        return [route for route in self.subject.leaves() if self.subject.members[route].primitive == primitive]

    def examine_strings(self) -> None:
        routes = self.of_type("string")
        enums: dict[Route, list[str]] = {}
        unquoted = []
        networks = []
        for route, texts in self.complaints({route: f"wrong{n}value" for n, route in enumerate(routes)}).items():
            text = "\n".join(sorted(texts))
            listed = listed_values(text)
            self.subject.samples.learnt[route] = [value for value in listed if value][:MOST_SAMPLES] or strings(route[-1], text)
            if listed and len(texts) == 1:
                enums[route] = listed
                if '["' not in text:
                    unquoted.append(route)
            elif len(texts) == 1 and "CIDR" in text and " or " not in text:
                if "to be a valid CIDR Value" in text:
                    self.facts[route]["format"] = "net_cidr"
                networks.append(route)
        # A list without quotes is misread if its values hold spaces, and then some of the pieces are refused.
        for n in range(max((len(enums[route]) for route in unquoted), default=0)):
            for route in self.complaints({route: enums[route][n] for route in unquoted if n < len(enums.get(route, []))}):
                del enums[route]
        self.keep_enums(enums)
        self.examine_networks(networks)
        self.examine_lengths([route for route in routes if route not in enums])

    def keep_enums(self, enums: dict[Route, list[str]]) -> None:
        recased = {}
        for route, listed in enums.items():
            self.facts[route]["enum"] = listed
            if others := [value.swapcase() for value in listed if value.swapcase() not in listed]:
                recased[route] = others[0]
        refused = self.complaints(recased)
        for route in recased.keys() - refused.keys():
            self.facts[route]["ignore_case"] = True

    def examine_networks(self, routes: list[Route]) -> None:
        """Find the arguments that take a CIDR block, but none with bits set after its prefix."""
        refused = self.complaints({route: f"10.{n % 256}.0.0/16" for n, route in enumerate(routes)})
        for route in self.complaints({route: f"10.{n % 256}.0.1/16" for n, route in enumerate(routes) if route not in refused}):
            self.facts[route]["format"] = "network-address"

    def examine_lengths(self, routes: list[Route]) -> None:
        for route, texts in self.complaints({route: f"wrong{n}value".ljust(1100, "a") for n, route in enumerate(routes)}).items():
            text = min(texts)
            if len(texts) == 1 and re.search(r"expected length of|string length must", text):
                self.facts[route] |= {f"{end}_length": limit for end, limit in bounds(text).items()}

    def examine_numbers(self) -> None:
        routes = self.of_type("number")
        for extreme in (-1_900_000_000, 1_900_000_000):
            for route, texts in self.complaints({route: extreme + n for n, route in enumerate(routes)}).items():
                text = min(texts)
                listed = [int(value) for value in listed_values(text) if re.fullmatch(r"-?\d+", value)]
                if listed:
                    self.subject.samples.learnt[route] = listed[:MOST_SAMPLES]
                if len(texts) == 1:
                    self.facts[route] |= {"enum": listed} if listed and listed_values(text) == [str(n) for n in listed] else bounds(text)
        for route in routes:
            least = self.facts[route].get("min", 0)
            most = self.facts[route].get("max", least + 20)
            if least > 10 or most < 20:
                self.subject.samples.learnt[route] = [max(least, min(1, most - 1)), most]

    def examine_combinations(self) -> None:
        """Set subsets of the optional top-level arguments, so chosen that each is set once without each other one."""
        optional = [route for route, member in self.subject.body.arguments() if not member.required]
        subsets = [optional, []]
        for bit in range(max(len(optional) - 1, 0).bit_length()):
            subsets += [[route for n, route in enumerate(optional) if n >> bit & 1 == side] for side in (0, 1)]
        found = Combinations({route[0] for route in optional})
        for n, subset in enumerate(subsets):
            if n == FIRST_SUBSETS and not found.facts():
                break
            found.read(self.ask(self.sample_settings(subset)), {route[0] for route in subset})
        # The older library names only the first conflict of an argument, so known ones are taken away until none is left.
        rivals = sorted({name for pair in found.conflicts for name in pair})
        for name in rivals:
            asked: list[str] = []
            while (rest := [other for other in rivals if tuple(sorted((name, other))) not in found.conflicts]) != asked and len(rest) > 1:
                asked = rest
                found.read(self.ask(self.sample_settings((other,) for other in rest)), set(rest))
        self.subject.type_facts |= found.facts()


class Combinations:
    """The rules about which optional top-level arguments go together, as complaints reveal them."""

    def __init__(self, names: set[str]) -> None:
        self.names = names
        self.conflicts: set[tuple[str, ...]] = set()
        self.exactly_one: set[tuple[str, ...]] = set()
        self.at_least_one: set[tuple[str, ...]] = set()
        self.needs: set[tuple[str, str]] = set()

    def read(self, complaints: list[Error], given: set[str]) -> None:
        for error in complaints:
            if older := COMBINATION.search(error.text):
                others = older[3].split(",")
                if older[2] == "all of":
                    self.needs |= {(older[1], other) for other in others if older[1] in given and other != older[1]}
                else:
                    rules = {"conflicts with": self.conflicts, "only one of": self.exactly_one, "one of": self.at_least_one}
                    self.add(rules[older[2]], older[1], *others)
            elif conflict := NEWER_CONFLICT.search(error.text):
                self.add(self.conflicts, conflict[1], conflict[2])
            elif need := NEWER_NEED.search(error.text):
                self.needs.add((need[2], need[1]))
            elif (group := NEWER_GROUP.search(error.text)) and len(error.route) <= 1:
                self.add(self.at_least_one if group[1].startswith("At") else self.exactly_one, *error.route, *group[2].split(","))

    def add(self, rules: set[tuple[str, ...]], *names: str) -> None:
        if len(set(names)) > 1 and self.names.issuperset(names):
            rules.add(tuple(sorted(set(names))))

    def facts(self) -> dict[str, Any]:
        needs = defaultdict(list)
        for name, other in sorted(self.needs):
            if self.names.issuperset((name, other)):
                needs[name].append(other)
        found = {
            "conflicts": sorted(self.conflicts),
            "exactly_one": sorted(self.exactly_one),
            "at_least_one": sorted(self.at_least_one - self.exactly_one),
            "needs": dict(needs),
        }
        return {key: value for key, value in found.items() if value}
