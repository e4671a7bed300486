"""Learn what changing a type's arguments and blocks does, many at a time.

A plan names each path that calls for a replacement, so a handful of plans that change everything
decide most of a type. Whatever they cannot pin on one argument is left for terraform_changes.py.
"""

from __future__ import annotations

from collections.abc import Sequence

from terraform_plans import Planner, Start, Step, is_constant, overlaps, verdict
from terraform_schema import Route, starts_with
from terraform_values import Settings, configuration, items, value_at

# A refused batch is halved until it is this small.
SMALLEST_BATCH = 3
# Attributes that follow one argument, and so are no reason to try the others.
FOLLOWERS = {"tags_all": "tags", "effective_labels": "labels", "terraform_labels": "labels", "effective_annotations": "annotations"}


def is_blamed_above(route: Route, step: Step) -> bool:
    """Whether a block around a route calls for a replacement. Nothing in a set is ever named itself."""
    return any(route[:length] in step.replacing for length in range(1, len(route)))


class Survey:
    def __init__(self, planner: Planner) -> None:
        self.planner = planner
        self.subject = planner.subject
        self.body = planner.body
        self.facts = planner.facts

    def examine(self) -> None:
        start = next(self.planner.starts(()), None)
        if start and not start.restless:
            self.examine_blocks(start)
            self.examine_arguments(start, [route for route in self.subject.leaves() if "write_only" not in self.body.at(route).flags])
            self.confirm_replacements(start)
            self.examine_moves(start)

    def examine_blocks(self, start: Start) -> None:
        """Add and remove all the blocks of each depth in turn."""
        blocks = [route for route, member in self.subject.members.items() if member.body]
        above: dict[Route, int] = {}
        state = start.state
        for depth in range(1, max(map(len, blocks), default=0) + 1):
            level = [route for route in blocks if len(route) == depth]
            fewer = configuration(self.body, {**start.settings, **above}, start.fill)
            above |= dict.fromkeys(level, 1)
            more = configuration(self.body, {**start.settings, **above}, start.fill)
            if created := self.planner.plan(None, more):
                self.planner.read_defaults(more, created.planned)
            added = self.planner.plan(state, more)
            if not added:
                return
            state = self.planner.after(start, added)
            removed = self.planner.plan(state, fewer)
            is_explained = all(path == ("id",) or overlaps(path, frozenset(level)) for path in added.replacing)
            if removed and is_explained and added.replacing != {("id",)}:
                for block in level:
                    self.read_resize(block, [added, removed])

    def read_resize(self, block: Route, steps: list[Step]) -> None:
        member = self.body.at(block)
        outcomes = set()
        for step in steps:
            if is_blamed_above(block, step):
                return
            if len({len(items(member, value_at(self.body, each, block))) for each in (step.prior, step.planned)}) > 1:
                outcomes.add("replace" if any(starts_with(path, block) for path in step.replacing) else "update")
        if outcomes:
            # The cloud may already have made the block that is being added.
            is_doubtful = self.facts[block].get("computed") and "replace" in outcomes
            self.facts[block]["resize"] = "depends" if is_doubtful else verdict(outcomes)

    def series(self, start: Start, routes: list[Route]) -> list[Step] | None:
        """Set the arguments, change them, change them back, go through their other values and unset them."""
        most = max(len(self.subject.samples.of(route, self.body.at(route))) for route in routes)
        unset: Settings = {route[:-1]: 1 for route in routes if len(route) > 1}
        edits: list[Settings] = [self.planner.samples(routes, n) for n in (0, 1, 0, *range(2, most))]
        edits.append(unset)
        # A default shows only when another value is unset.
        if any(is_constant(self.planner.initial.get(route)) for route in routes):
            edits += [edits[0], unset, edits[1], unset]
        state = start.state
        steps = []
        for n, edit in enumerate(edits):
            step = self.planner.plan(state, configuration(self.body, {**start.settings, **edit}, start.fill))
            if not step and n < 3:
                return None
            if step:
                steps.append(step)
                state = self.planner.after(start, step)
            if step and edit is unset:
                for route in routes:
                    self.planner.read_reset(step, route)
        return steps

    def examine_arguments(self, start: Start, routes: list[Route], may_halve: bool = True) -> None:
        if not routes:
            return
        steps = self.series(start, routes)
        if steps is None:
            # With no refusal, the provider crashed, and would only do so again.
            if self.planner.refusals and may_halve:
                self.halve(start, routes)
            return
        verdicts = {route: self.read_argument(route, steps) for route in routes}
        updating = [route for route in routes if verdicts[route] == "update"]
        for route in routes:
            if verdicts[route] in ("replace", "depends"):
                self.facts[route]["change"] = verdicts[route]
        # One argument may cause a replacement that is blamed on another, so only plans that replace nothing show an update.
        if not any(step.replacing for step in steps[1:]):
            for route in updating:
                self.facts[route]["change"] = "update"
        elif len(updating) < len(routes):
            self.examine_arguments(start, updating, may_halve)
        elif may_halve:
            self.halve(start, routes)

    def halve(self, start: Start, routes: list[Route]) -> None:
        if len(routes) > SMALLEST_BATCH:
            self.examine_arguments(start, routes[: len(routes) // 2])
            self.examine_arguments(start, routes[len(routes) // 2 :])

    def read_argument(self, route: Route, steps: Sequence[Step]) -> str:
        """Return "" unless the argument was seen to change from one value to another."""
        outcomes = set()
        is_enough = False
        for n, step in enumerate(steps):
            before = value_at(self.body, step.prior, route)
            after = value_at(self.body, step.planned, route)
            # The first step also adds the blocks. Null and a zero value may be one and the same.
            if before == after or n == 0 and len(route) > 1 or not before and not after and route not in step.replacing:
                continue
            if is_blamed_above(route, step):
                return ""
            outcomes.add("replace" if route in step.replacing else "update")
            is_enough |= n in (1, 2)
        return verdict(outcomes) if is_enough else ""

    def confirm_replacements(self, start: Start) -> None:
        """Change the replacing arguments with no others set, since one may replace only because of another."""
        routes = [route for route in self.subject.leaves() if self.facts[route].get("change") == "replace"]
        if not routes or len(routes) == len(self.subject.leaves()):
            return
        for step in self.planner.run(start, [self.planner.samples(routes, n) for n in (0, 1, 0)])[1:]:
            for route in routes:
                if step and self.planner.differs(step.prior, step.planned, route) and not overlaps(route, step.replacing):
                    self.facts[route]["change"] = "depends"

    def examine_moves(self, start: Start) -> None:
        """Find the attributes that an update moves, and only if there are some, which arguments do it."""
        updating = [route for route in self.subject.leaves() if self.facts[route].get("change") == "update"]
        names = sorted({route[0] for route in updating})
        moved = set()
        for routes in (updating, [route for route in updating if not self.body.at(route[:1]).computed]):
            step = self.planner.run(start, [self.planner.samples(routes, 1)])[0] if routes else None
            if step and not step.replacing:
                moved |= self.planner.moved(start, step) - {route[0] for route in routes}
            elif routes:
                moved.add("id")  # Nothing is known, so each argument is tried.
        for name in names:
            if moved - FOLLOWERS.keys() or name in {FOLLOWERS[follower] for follower in moved}:
                for n in (1, 0):
                    step = self.planner.run(start, [self.planner.samples([route for route in updating if route[0] == name], n)])[0]
                    if self.planner.outcome(start, step, (name,)):
                        break
            else:
                self.planner.updated.add(name)
