"""Learn what changing an argument or block does, one at a time. This takes on what the survey leaves undecided.

An argument is set, changed, changed back and unset. Its verdict is "replace" or "update" if every step
that the provider accepts and notices agrees, and "depends" if they differ. In a large type, which has no
survey, a nested block is first changed as a whole, and its arguments one by one only if that replaces.
"""

from __future__ import annotations

from dataclasses import replace

from terraform_plans import Planner, Start, verdict
from terraform_protocol import UNKNOWN, Json
from terraform_schema import Route, starts_with
from terraform_survey import SMALLEST_BATCH, Survey
from terraform_validation import MOST_SAMPLES, listed_values
from terraform_values import applied, configuration, items, propose, strings, value_at

# A block in which so many arguments show nothing, and none shows anything, is given up.
MOST_FAILURES = 3


class Changes:
    def __init__(self, planner: Planner) -> None:
        self.planner = planner
        self.subject = planner.subject
        self.body = planner.body
        self.facts = planner.facts

    def examine(self) -> None:
        self.examine_members(())
        self.examine_unsetting()

    def examine_unsetting(self) -> None:
        """Find the defaults of the arguments that had to be set to make a valid resource."""
        start = next(self.planner.starts(()), None)
        for route in self.planner.attributes_of(()):
            if start and route in start.settings and not self.body.at(route).required and "default" not in self.facts[route]:
                for step in self.planner.run(start, [{route: self.planner.first_sample(route)}, {route: None}])[1:]:
                    if step:
                        self.planner.read_reset(step, route)

    def examine_members(self, block: Route) -> None:
        children = [route for route in self.subject.members if route[:-1] == block]
        arguments = [route for route in children if not self.subject.members[route].body]
        for n, route in enumerate(arguments):
            if n >= MOST_FAILURES and not any("change" in self.facts[each] for each in arguments):
                break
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
        if "change" in facts:
            return
        self.planner.refusals = []
        outcomes: set[str] = set()
        for attempt in (self.try_values, self.try_other_values, self.try_unknown):
            for start in self.planner.starts(route[:-1]):
                found, is_enough = attempt(start, route)
                outcomes |= found
                if is_enough or outcomes - {"update"}:
                    facts["change"] = verdict(outcomes)
                    return
        # This stays in the cache, for whoever works on the undecided arguments.
        facts["refusal"] = self.planner.refusals[0].text if self.planner.refusals else ""

    def try_values(self, start: Start, route: Route) -> tuple[set[str], bool]:
        """Return the outcomes, and whether one is of a change from value to value: just setting one says too little."""
        member = self.subject.members[route]
        values = self.subject.samples.of(route, member)
        if self.planner.initial.get(route) == values[0]:
            values = values[::-1]
        sequence = [*values, *values[-2::-1]]
        if value_at(self.body, start.state, route) == values[0]:
            sequence = sequence[1:]
        if not member.required:
            sequence.append(None)
        steps = self.planner.run(start, [{route: value} for value in sequence])
        if steps and steps[-1] and not member.required:
            self.planner.read_reset(steps[-1], route)
        outcomes: set[str] = set()
        is_enough = False
        for value, step in zip(sequence, steps, strict=True):
            found = self.planner.outcome(start, step, route)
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
        complaint = "\n".join(error.text for error in self.planner.refusals)
        values = listed_values(complaint)[:MOST_SAMPLES] or strings(route[-1], complaint)
        if member.primitive != "string" or route in self.subject.samples.learnt or values == strings(route[-1]):
            return set(), False
        self.subject.samples.learnt[route] = values
        return self.try_values(start, route)

    def try_unknown(self, start: Start, route: Route) -> tuple[set[str], bool]:
        """Change a value to an unknown one, which gets past most checks and most rules that hide a difference."""
        config = configuration(self.body, {**start.settings, route: self.planner.first_sample(route)}, start.fill)
        state = applied(self.body, propose(self.body, start.state, config), self.planner.chosen, start.is_sparse)
        outcomes = self.planner.outcome(start, self.planner.run(replace(start, state=state), [{route: UNKNOWN}])[0], route)
        return outcomes, bool(outcomes)

    def examine_block(self, block: Route) -> None:
        if self.try_as_one(block):
            return
        if self.subject.is_large and "resize" not in self.facts[block]:
            self.try_whole(block)
        if "resize" not in self.facts[block]:
            self.examine_resize(block)
        # The survey may have been refused for want of what this block needs beside it.
        undecided = [route for route in self.subject.leaves(block) if "change" not in self.facts[route]]
        if len(undecided) > SMALLEST_BATCH and not self.subject.is_large and block not in self.planner.blamed:
            start = next(self.planner.starts(block), None)
            if start and not start.restless and start.settings.keys() - {block}:
                Survey(self.planner).examine_arguments(start, undecided, may_halve=False)
        has_options = any(route[:-1] == block and not member.required for route, member in self.subject.members.items())
        if has_options and block not in self.planner.created:
            next(self.planner.starts(block), None)  # for the sake of its defaults
        self.examine_members(block)
        if self.planner.set_around((*block, "")) == block:
            self.examine_set(block)

    def try_as_one(self, block: Route) -> bool:
        """The newer library lets a block replace on any change in it, and then names only the block. Two arguments show that."""
        leaves = self.subject.leaves(block)
        if self.subject.type_facts.get("zero_is_unset") or block not in self.planner.blamed or len(leaves) < 3:
            return False
        for route in (leaves[0], leaves[-1]):
            self.examine_argument(route)
        if any(self.facts[route].get("change", "replace") != "replace" for route in leaves) or "change" not in self.facts[leaves[0]]:
            return False
        for route, member in self.subject.members.items():
            if starts_with(route, block):
                self.facts[route]["resize" if member.body else "change"] = "replace"
        return True

    def try_whole(self, block: Route) -> None:
        """Add a block, fill it, change all in it twice, empty it and remove it. If nothing replaces, all that changed updates."""
        start = next(self.planner.starts(block[:-1]), None)
        if not start:
            return
        members = {route: member for route, member in self.subject.members.items() if starts_with(route, block)}
        blocks = {route: 1 for route, member in members.items() if member.body}
        leaves = [route for route in self.subject.leaves(block) if "write_only" not in members[route].flags]
        first = blocks | self.planner.samples(leaves, 0)
        second = blocks | self.planner.samples(leaves, 1)
        state = start.state
        steps = []
        for edit in (first, second, first, blocks, second, blocks, {block: 1}, {}):
            step = self.planner.run(replace(start, state=state), [edit])[0]
            if not step or step.replacing:
                return
            steps.append(step)
            state = self.planner.after(start, step)
        self.planner.outcome(start, steps[1], block)
        config = configuration(self.body, {**start.settings, **blocks}, start.fill)
        if created := self.planner.plan(None, config):
            self.planner.read_defaults(config, created.planned)
        for route in leaves:
            self.planner.read_reset(steps[3], route)
            self.planner.read_reset(steps[5], route)
            is_single = len(self.subject.samples.of(route, members[route])) == 1
            if any(self.planner.differs(step.prior, step.planned, route) for step in (steps[:1] if is_single else steps[1:3])):
                self.facts[route]["change"] = "update"
        for route in blocks:
            self.facts[route] |= {"resize": "update", "whole": True}
        # A block that is always there has not been added or removed.
        if members[block].required and members[block].max_items != 1:
            self.examine_resize(block)

    def examine_resize(self, block: Route) -> None:
        member = self.subject.members[block]
        is_single = member.max_items == 1 or member.nesting in ("single", "group")
        if member.required and is_single:
            self.facts[block]["resize"] = "fixed"
            return
        # An empty block may count for nothing, so a full one is tried too.
        for start, contents in ((start, each) for start in self.planner.starts(block[:-1]) for each in ({}, self.planner.all_in(block))):
            outcomes: set[str] = set()
            least = int(member.required)
            state = start.state
            for count in (least + 1, least):
                extra = contents | self.planner.selectors(block) if count else {}
                config = configuration(self.body, {**start.settings, **extra, block: count}, start.fill)
                if count == 2:
                    self.vary_second_item(config, block)
                step = self.planner.plan(state, config)
                if step:
                    sizes = {len(items(member, value_at(self.body, each, block))) for each in (step.prior, step.planned)}
                    outcomes |= self.planner.outcome(start, step, block) if len(sizes) > 1 else set()
                    state = self.planner.after(start, step)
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

    def examine_set(self, block: Route) -> None:
        """A changed item of a set is a new item, so an argument that updates may replace once its neighbours are set."""
        leaves = self.subject.leaves(block)
        neighbours = {route: self.planner.first_sample(route) for route in leaves if self.facts[route].get("change") == "replace"}
        updating = [route for route in leaves if self.facts[route].get("change") == "update"]
        if not neighbours or not updating:
            return
        plain = next(self.planner.starts(block), None)
        start = plain and self.planner.create({**plain.settings, **neighbours}, plain.fill)
        for route in updating:
            if not start or self.try_values(start, route)[0] != {"update"}:
                self.facts[route]["change"] = "depends"
