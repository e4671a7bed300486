"""Have a provider plan a made-up resource through a series of configurations.

A resource is planned into being, and its unknowns are filled in as a cloud might. That state is the
start of each series. What the provider answers is real; only the cloud's part is made up.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from terraform_protocol import SURROUNDINGS, UNKNOWN, Error, Json, attribute_names, errors, is_unknown, pack, unpack
from terraform_schema import Member, Route, starts_with
from terraform_subject import Subject
from terraform_validation import listed_values
from terraform_values import Settings, applied, azure_id, configuration, holds_unknown, propose, strings, value_at


@dataclass(frozen=True)
class Step:
    """One accepted plan."""

    prior: Json
    config: Json
    planned: Json
    # The routes that call for a replacement, and whose values do change.
    replacing: frozenset[Route]


@dataclass(frozen=True)
class Start:
    """A resource that exists, and the configuration that it came from."""

    settings: Settings
    fill: Callable[[Route, Member], Any] | None
    state: Json
    is_sparse: bool
    # What replaces or moves even with no edit, because the state is made up.
    restless: frozenset[Route]
    moving: frozenset[str]


def overlaps(route: Route, others: frozenset[Route]) -> bool:
    return any(starts_with(route, other) or starts_with(other, route) for other in others)


def verdict(outcomes: set[str]) -> str:
    return "depends" if len(outcomes) > 1 else min(outcomes, default="")


class Planner:
    """Plans one resource type, and notes the defaults and moving attributes that its plans show on the way."""

    def __init__(self, subject: Subject, hints: Settings) -> None:
        self.subject = subject
        self.body = subject.body
        self.facts = subject.member_facts
        self.hints = hints
        # The strings that the cloud is taken to choose, by name, and the names for which that took a second try.
        self.chosen = {"id": "chosen-id"}
        self.mended: set[str] = set()
        # What a new resource gets for a computed argument. It is a default if it also comes back when the argument is unset.
        self.initial: dict[Route, Any] = {}
        # Every route that has called for a replacement.
        self.blamed: set[Route] = set()
        # The blocks whose defaults have been read.
        self.created: set[Route] = set()
        self.known_starts: dict[tuple[Route, int], Start | None] = {}
        self.moved_by: dict[str, set[str]] = defaultdict(set)
        self.updated: set[str] = set()
        # Why the provider last refused a plan. It is empty after a crash.
        self.refusals: list[Error] = []

    def choose_id(self) -> None:
        """azurerm reads its own ids, and shows their shape when it refuses to import another."""
        if self.subject.name.startswith("azurerm_"):
            refusals = errors(self.subject.call("ImportResourceState", b"wrong") or [], 2)
            self.chosen["id"] = azure_id("\n".join(error.text for error in refusals)) or self.chosen["id"]

    def moving(self) -> dict[str, list[str]]:
        """The arguments whose update moves each attribute. None are listed if all do."""
        return {name: [] if causes == self.updated else sorted(causes) for name, causes in sorted(self.moved_by.items())}

    def plan(self, prior: Json | None, config: Json) -> Step | None:
        proposed = propose(self.body, prior, config) if prior else config
        reply = self.subject.call("PlanResourceChange", pack(prior), pack(proposed), pack(config))
        refusals = errors(reply or [], 4)
        planned = unpack(dict(reply or []).get(1, b""))
        if reply is None or refusals or planned is None:
            self.refusals = refusals
            return None
        if dict(reply).get(5):
            self.subject.type_facts["zero_is_unset"] = True
        routes = {attribute_names(path) for number, path in reply if number == 2}
        # Like Terraform, disregard a path whose value does not change: aws lists "region" on many plain updates.
        replacing = frozenset(route for route in routes if route and self.differs(prior, planned, route))
        if prior:
            self.blamed |= replacing
        return Step(prior or {}, config, planned, replacing)

    def differs(self, before: Json | None, after: Json, route: Route) -> bool:
        return bool(value_at(self.body, before, route) != value_at(self.body, after, route))

    def starts(self, block: Route) -> Iterator[Start]:
        """Resources with one item of a block: the least that is valid, ones with more set, and one with less."""
        present = {block: 1, **self.selectors(block)} if block else {}
        groups = [*self.subject.type_facts.get("exactly_one", []), *self.subject.type_facts.get("at_least_one", [])]
        chosen = {(group[0],): self.first_sample((group[0],)) for group in groups if not set(group) & set(block[:1])}
        first = self.subject.samples.nth(0)
        ways = [
            ({**chosen, **self.hints, **present}, first),
            ({**chosen, **self.all_in(block), **self.hints, **present}, first),
            ({**chosen, **self.all_in(block[:-1]), **self.hints, **present}, first),
            (present, None),
        ]
        # A provider that has crashed is likely to again if required values are left out.
        for n, way in enumerate(ways[:-1] if self.subject.crashes else ways):
            if way in ways[:n]:
                continue
            if (block, n) not in self.known_starts:
                self.known_starts[block, n] = self.create(*way)
            if start := self.known_starts[block, n]:
                yield start

    def attributes_of(self, block: Route) -> list[Route]:
        body = (self.body.at(block).body if block else None) or self.body
        return [route for route, member in body.arguments(block) if not member.body]

    def all_in(self, block: Route) -> dict[Route, Any]:
        return self.samples(self.attributes_of(block), 0)

    def selectors(self, block: Route) -> dict[Route, Any]:
        """The allowed values that call for a block, or for one around it, as `type = "redirect"` does for `redirect`."""
        found = {}
        for length in range(len(block)):
            for route in self.attributes_of(block[:length]):
                values = self.facts[route].get("enum", []) if self.body.at(route).type == "string" else []
                naming = [value for value in values if value and f"{block[length]}_".startswith(value.lower().replace("-", "_") + "_")]
                if naming:
                    found[route] = max(naming, key=len)
        return found

    def first_sample(self, route: Route) -> Any:
        member = self.body.at(route)
        return 1 if member.body else self.subject.samples.of(route, member)[0]

    def create(self, settings: Settings, fill: Callable[[Route, Member], Any] | None) -> Start | None:
        config = configuration(self.body, settings, fill)
        created = self.plan(None, config)
        if created:
            self.read_defaults(config, created.planned)
        elif not self.refusals:
            return None
        # Some providers check a new resource more strictly than an old one, so a refusal is not the end.
        blank = {name: UNKNOWN for name, member in self.body.members.items() if member.computed and config[name] is None}
        found = None
        for is_sparse in (False, True):
            if again := self.settle(created.planned if created else config | blank, config, is_sparse):
                moving = frozenset(name for name, value in again.planned.items() if holds_unknown(value))
                state = again.prior if again.replacing else applied(self.body, again.planned, self.chosen, is_sparse)
                found = Start(settings, fill, state, is_sparse, again.replacing, moving)
                if not again.replacing:
                    break
        return found

    def settle(self, planned: Json, config: Json, is_sparse: bool) -> Step | None:
        """Plan a new resource again with no edit. A made-up value that the provider cannot read is mended first."""
        while not (step := self.plan(applied(self.body, planned, self.chosen, is_sparse), config)):
            faults = {error.route[-1]: error.text for error in self.refusals if error.route and error.route[-1] not in self.mended}
            if not faults:
                break
            self.mended |= faults.keys()
            self.chosen |= {name: (listed_values(text) or strings(name, text))[0] for name, text in faults.items()}
        return step

    def after(self, start: Start, step: Step) -> Json:
        return applied(self.body, step.planned, self.chosen, start.is_sparse)

    def read_defaults(self, config: Json, planned: Json) -> None:
        """Note what a new resource gets for what it leaves out."""
        for route, member in self.subject.members.items():
            is_reached = len(route) == 1 or value_at(self.body, config, route[:-1])
            if not is_reached or value_at(self.body, config, route) not in (None, []):
                continue
            self.created.add(route[:-1])
            value = value_at(self.body, planned, route)
            if member.is_block and is_unknown(value):
                self.facts[route]["computed"] = True
            elif member.computed:
                self.initial[route] = value
            elif isinstance(member.type, str) and is_constant(value) and value != "":
                self.facts[route].setdefault("default", value)

    def read_reset(self, step: Step, route: Route) -> None:
        """An argument that goes back to a fixed value when it is unset has a default, even if its schema says "computed"."""
        value = value_at(self.body, step.planned, route)
        is_unset = value_at(self.body, step.config, route) is None
        if not is_unset or not is_constant(value) or not self.differs(step.prior, step.planned, route):
            return
        if not self.body.at(route).computed:
            if value:
                self.facts[route].setdefault("default", value)
        elif not self.set_around(route):
            self.facts[route] |= {"computed": False, "default": value}

    def set_around(self, route: Route) -> Route:
        return next((route[:n] for n in range(1, len(route)) if self.body.at(route[:n]).nesting == "set"), ())

    def run(self, start: Start, edits: Sequence[Settings]) -> list[Step | None]:
        """Plan each edit of the starting configuration, from the state that the one before it left."""
        state = start.state
        steps = []
        for edit in edits:
            step = self.plan(state, configuration(self.body, {**start.settings, **edit}, start.fill))
            steps.append(step)
            if step:
                state = self.after(start, step)
        return steps

    def outcome(self, start: Start, step: Step | None, route: Route) -> set[str]:
        """What a step shows about a route: nothing if the provider refused it or saw no change."""
        if not step or not self.differs(step.prior, step.planned, route):
            return set()
        if overlaps(route, step.replacing):
            return set() if overlaps(route, start.restless) else {"replace"}
        if step.replacing and not start.restless:
            # If another argument gets the blame, that may be the made-up state's fault.
            is_derived = all(path == ("id",) or not self.body.at(path[:1]).settable for path in step.replacing)
            return {"replace"} if is_derived else {"depends"}
        if not step.replacing:
            self.updated.add(route[0])
            for name in self.moved(start, step) - {route[0]}:
                self.moved_by[name].add(route[0])
        return {"update"}

    def moved(self, start: Start, step: Step) -> set[str]:
        computed = {name for name, member in self.body.members.items() if member.computed}
        return {name for name in computed - start.moving if step.prior[name] != step.planned[name]}

    def samples(self, routes: list[Route], n: int) -> dict[Route, Any]:
        return {route: self.subject.samples.nth(n)(route, self.body.at(route)) for route in routes}


def is_constant(value: Any) -> bool:
    """Whether a planned value is known, and owes nothing to the samples or to where the provider believes it is."""
    traces = (*SURROUNDINGS, "sample", "chosen", "2032-01-", "2033-01-")
    return value is not None and not holds_unknown(value) and not any(trace in str(value) for trace in traces)
