"""Learn what changing each argument of a resource does, by having its provider plan the change.

A resource is planned into being, its unknowns are made up, and that state is then planned through a
series of configurations: an argument is set, changed, changed back and unset. Its verdict is "replace"
or "update" if every step that the provider accepts and notices agrees, and "depends" if they differ.
A nested block is first changed as a whole, and its arguments one by one only if that replaces.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from terraform_protocol import SURROUNDINGS, UNKNOWN, Error, Json, attribute_names, errors, is_unknown, pack, unpack
from terraform_schema import Member, Route, starts_with
from terraform_subject import Subject
from terraform_validation import MOST_SAMPLES, listed_values
from terraform_values import Settings, applied, azure_id, configuration, holds_unknown, items, propose, strings, value_at


@dataclass(frozen=True)
class Step:
    """One accepted plan."""

    prior: Json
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


class Changes:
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
        self.known_starts: dict[tuple[Route, int], Start | None] = {}
        self.moved_by: dict[str, set[str]] = defaultdict(set)
        self.updated: set[str] = set()
        # Why the provider last refused a plan. It is empty after a crash.
        self.refusals: list[Error] = []

    def examine(self) -> None:
        if self.subject.name.startswith("azurerm_"):
            refusals = errors(self.subject.call("ImportResourceState", b"wrong") or [], 2)
            self.chosen["id"] = azure_id("\n".join(error.text for error in refusals)) or self.chosen["id"]
        try:
            self.examine_members(())
            self.examine_together()
        finally:
            moving = {name: [] if causes == self.updated else sorted(causes) for name, causes in sorted(self.moved_by.items())}
            if moving:
                self.subject.type_facts["moving"] = moving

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
        return Step(prior or {}, planned, replacing)

    def differs(self, before: Json | None, after: Json, route: Route) -> bool:
        return bool(value_at(self.body, before, route) != value_at(self.body, after, route))

    def starts(self, block: Route) -> Iterator[Start]:
        """Resources with one item of a block: the least that is valid, one with more set, and ones with less."""
        present: dict[Route, Any] = {block: 1} if block else {}
        groups = [*self.subject.type_facts.get("exactly_one", []), *self.subject.type_facts.get("at_least_one", [])]
        chosen = {(group[0],): self.first_sample((group[0],)) for group in groups if not set(group) & set(block[:1])}
        neighbours = {route: self.first_sample(route) for route in self.subject.leaves(block) if route[:-1] == block}
        first = self.subject.samples.nth(0)
        ways = [
            ({**chosen, **self.hints, **present}, first),
            ({**chosen, **neighbours, **self.hints, **present}, first),
            (present, first),
            (present, None),
        ]
        for n, way in enumerate(ways):
            if way in ways[:n]:
                continue
            if (block, n) not in self.known_starts:
                self.known_starts[block, n] = self.create(*way)
            if start := self.known_starts[block, n]:
                yield start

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
            value = value_at(self.body, planned, route)
            if member.is_block and is_unknown(value):
                self.facts[route]["computed"] = True
            elif member.computed:
                self.initial[route] = value
            elif isinstance(member.type, str) and is_constant(value) and value != "":
                self.facts[route].setdefault("default", value)

    def read_reset(self, step: Step, route: Route) -> None:
        """A computed argument that goes back to a fixed value when it is unset has a default, and is not the cloud's choice."""
        value = value_at(self.body, step.planned, route)
        is_plain = self.subject.members[route].computed and not self.set_around(route)
        if is_plain and is_constant(value) and self.differs(step.prior, step.planned, route):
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
            # Another argument gets the blame, which may be the made-up state's fault.
            return {"replace"} if step.replacing <= {("id",)} else {"depends"}
        if not step.replacing:
            self.updated.add(route[0])
            for name, member in self.body.members.items():
                if member.computed and name not in (route[0], *start.moving) and step.prior[name] != step.planned[name]:
                    self.moved_by[name].add(route[0])
        return {"update"}

    def examine_members(self, block: Route) -> None:
        children = [route for route in self.subject.members if route[:-1] == block]
        for route in children:
            if not self.subject.members[route].body:
                self.examine_argument(route)
        for route in children:
            if self.subject.members[route].body:
                self.examine_block(route)

    def examine_argument(self, route: Route) -> None:
        member = self.subject.members[route]
        facts = self.facts[route]
        if "write_only" in member.flags:
            facts["change"] = "update"  # It is in no state, so no change is seen.
            return
        # Two values tried along with the rest of a block say little of the other allowed ones.
        if "change" in facts and (len(route) > 2 or len(facts.get("enum", [])) <= 2):
            return
        self.refusals = []
        outcomes: set[str] = set()
        for attempt in (self.try_values, self.try_other_values, self.try_unknown):
            for start in self.starts(route[:-1]):
                found, is_enough = attempt(start, route)
                outcomes |= found
                if is_enough or outcomes - {"update"}:
                    facts["change"] = verdict(outcomes)
                    return
        if "change" not in facts:
            # This stays in the cache, for whoever works on the undecided arguments.
            facts["refusal"] = self.refusals[0].text if self.refusals else ""

    def try_values(self, start: Start, route: Route) -> tuple[set[str], bool]:
        """Return the outcomes, and whether one is of a change from value to value: just setting one says too little."""
        member = self.subject.members[route]
        values = self.subject.samples.of(route, member)
        if self.initial.get(route) == values[0]:
            values = values[::-1]
        sequence = [*values, *values[-2::-1]]
        if value_at(self.body, start.state, route) == values[0]:
            sequence = sequence[1:]
        if not member.required:
            sequence.append(None)
        steps = self.run(start, [{route: value} for value in sequence])
        if steps and steps[-1] and not member.required:
            self.read_reset(steps[-1], route)
        outcomes: set[str] = set()
        is_enough = False
        for value, step in zip(sequence, steps, strict=True):
            found = self.outcome(start, step, route)
            if step and found:
                before = value_at(self.body, step.prior, route)
                # The older library holds null and a zero value to be the same, though it may plan one for the other.
                if found == {"update"} and not before and not value_at(self.body, step.planned, route):
                    continue
                outcomes |= found
                is_enough |= member.type == "bool" or len(values) == 1 or value is not None and before is not None
        return outcomes, is_enough

    def try_other_values(self, start: Start, route: Route) -> tuple[set[str], bool]:
        """Try again with strings of the form that the last refusal asks for, as some are checked only in a plan."""
        member = self.subject.members[route]
        complaint = "\n".join(error.text for error in self.refusals)
        values = listed_values(complaint)[:MOST_SAMPLES] or strings(route[-1], complaint)
        if member.primitive != "string" or route in self.subject.samples.learnt or values == strings(route[-1]):
            return set(), False
        self.subject.samples.learnt[route] = values
        return self.try_values(start, route)

    def try_unknown(self, start: Start, route: Route) -> tuple[set[str], bool]:
        """Change a value to an unknown one, which gets past most checks and most rules that hide a difference."""
        config = configuration(self.body, {**start.settings, route: self.first_sample(route)}, start.fill)
        state = applied(self.body, propose(self.body, start.state, config), self.chosen, start.is_sparse)
        outcomes = self.outcome(start, self.run(replace(start, state=state), [{route: UNKNOWN}])[0], route)
        return outcomes, bool(outcomes)

    def examine_block(self, block: Route) -> None:
        if "resize" not in self.facts[block] and not self.try_whole(block):
            self.examine_resize(block)
        self.examine_members(block)
        if self.set_around((*block, "")) == block:
            self.examine_set(block)

    def try_whole(self, block: Route) -> bool:
        """Add a block, fill it, change all in it twice, empty it and remove it. If nothing replaces, all that changed updates."""
        start = next(self.starts(block[:-1]), None)
        if not start:
            return False
        members = {route: member for route, member in self.subject.members.items() if starts_with(route, block)}
        blocks = {route: 1 for route, member in members.items() if member.body}
        leaves = [route for route in self.subject.leaves(block) if "write_only" not in members[route].flags]
        first, second = (blocks | samples for samples in self.both_samples(leaves))
        state = start.state
        steps = []
        for edit in (first, second, first, blocks, second, blocks, {block: 1}, {}):
            step = self.run(replace(start, state=state), [edit])[0]
            if not step or step.replacing:
                return False
            steps.append(step)
            state = self.after(start, step)
        self.outcome(start, steps[1], block)
        config = configuration(self.body, {**start.settings, **blocks}, start.fill)
        if created := self.plan(None, config):
            self.read_defaults(config, created.planned)
        for route in leaves:
            self.read_reset(steps[3], route)
            self.read_reset(steps[5], route)
            is_single = len(self.subject.samples.of(route, members[route])) == 1
            if any(self.differs(step.prior, step.planned, route) for step in (steps[:1] if is_single else steps[1:3])):
                self.facts[route]["change"] = "update"
        for route in blocks:
            self.facts[route] |= {"resize": "update", "whole": True}
        # A block that is always there has not been added or removed.
        if members[block].required and members[block].max_items != 1:
            self.examine_resize(block)
        return True

    def examine_resize(self, block: Route) -> None:
        member = self.subject.members[block]
        is_single = member.max_items == 1 or member.nesting in ("single", "group")
        if member.required and is_single:
            self.facts[block]["resize"] = "fixed"
            return
        for start in self.starts(block[:-1]):
            outcomes: set[str] = set()
            least = int(member.required)
            state = start.state
            for count in (least + 1, least):
                config = configuration(self.body, {**start.settings, block: count}, start.fill)
                if count == 2:
                    self.vary_second_item(config, block)
                step = self.plan(state, config)
                if step:
                    sizes = {len(items(member, value_at(self.body, each, block))) for each in (step.prior, step.planned)}
                    outcomes |= self.outcome(start, step, block) if len(sizes) > 1 else set()
                    state = self.after(start, step)
            if outcomes:
                # The cloud may already have made the block that is being added.
                is_doubtful = self.facts[block].get("computed") and "replace" in outcomes
                self.facts[block]["resize"] = "depends" if is_doubtful else verdict(outcomes)
                return

    def vary_second_item(self, config: Json, block: Route) -> None:
        """Make two items differ, or a set would hold only one."""
        member = self.subject.members[block]
        assert member.body
        arguments = [(route, each) for route, each in member.body.arguments(block) if not each.body]
        second = items(member, value_at(self.body, config, block))[1]
        for route, each in [(route, each) for route, each in arguments if each.required] or arguments[:1]:
            second[route[-1]] = self.subject.samples.nth(1)(route, each)

    def examine_together(self) -> None:
        """Look for top-level arguments whose effect depends on the others, by changing many at once and in another resource."""
        plain = next(self.starts(()), None)
        if not plain:
            return
        second_samples = self.subject.samples.nth(1)
        others = {route: second_samples(route, self.body.at(route)) for route in plain.settings if not self.body.at(route).body}
        other = self.create({**plain.settings, **others, **self.hints}, second_samples)
        updating = self.top_level("update")
        switches = {route: True for route in updating if self.body.at(route).type == "bool"}
        first, second = self.both_samples(updating)
        for start in (plain, other):
            if start and not start.restless:
                for step in self.run(start, [first, second | switches, first, second, first, switches]):
                    for route in step.replacing.intersection(updating) if step else ():
                        self.facts[route]["change"] = "depends"
        if other and not other.restless:
            for route in self.top_level("replace"):
                for step in self.run(other, self.both_samples([route])):
                    before = step and step.prior[route[0]]
                    if step and before and step.planned[route[0]] not in (before, None) and not step.replacing:
                        self.facts[route]["change"] = "depends"

    def top_level(self, change: str) -> list[Route]:
        return [route for route in self.subject.leaves() if len(route) == 1 and self.facts[route].get("change") == change]

    def both_samples(self, routes: list[Route]) -> list[dict[Route, Any]]:
        return [{route: self.subject.samples.nth(n)(route, self.body.at(route)) for route in routes} for n in (0, 1)]

    def examine_set(self, block: Route) -> None:
        """A changed item of a set is a new item, so an argument that updates may replace once its neighbours are set."""
        leaves = self.subject.leaves(block)
        neighbours = {route: self.first_sample(route) for route in leaves if self.facts[route].get("change") == "replace"}
        updating = [route for route in leaves if self.facts[route].get("change") == "update"]
        if not neighbours or not updating:
            return
        plain = next(self.starts(block), None)
        start = plain and self.create({**plain.settings, **neighbours}, plain.fill)
        for route in updating:
            if not start or self.try_values(start, route)[0] != {"update"}:
                self.facts[route]["change"] = "depends"


def is_constant(value: Any) -> bool:
    """Whether a planned value is known, and owes nothing to the samples or to where the provider believes it is."""
    return value is not None and not holds_unknown(value) and not any(word in str(value) for word in (*SURROUNDINGS, "sample", "chosen"))
