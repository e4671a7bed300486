"""One type under examination: the calls about it, and what they have shown so far."""

from __future__ import annotations

from collections import defaultdict
from typing import Any

from terraform_protocol import Crashed, Json, Provider, message
from terraform_schema import Body, Member, Route, starts_with, walk
from terraform_values import Samples

# In a type with more attributes than this, a block that recurs is examined only where it first occurs.
LARGE = 1500
# A call takes time in proportion to the size of its type, so each type gets a budget of calls times attributes.
BUDGET = 500_000
FEWEST_CALLS = 40
MOST_CRASHES = 16


class Exhausted(Exception):
    """The type has used up its calls. What is not decided by now stays undecided."""


class Subject:
    def __init__(self, provider: Provider, key: str, body: Body) -> None:
        self.provider = provider
        self.section, self.name = key.split("/")
        self.body = body
        self.is_large = body.size > LARGE
        self.members: dict[Route, Member] = dict(walk(body, seen=set() if self.is_large else None))
        self.samples = Samples()
        # The keys of these two are those of the archive's entries.
        self.member_facts: dict[Route, Json] = defaultdict(dict)
        self.type_facts: Json = {}
        self.calls_left = 0
        self.crashes = 0
        self.renew_budget()

    def renew_budget(self) -> None:
        self.calls_left = max(FEWEST_CALLS, BUDGET // max(self.body.size, 1))

    def leaves(self, below: Route = ()) -> list[Route]:
        return [route for route, member in self.members.items() if not member.body and starts_with(route, below)]

    def call(self, method: str, *parts: bytes) -> list[tuple[int, Any]] | None:
        """Return None if the provider crashes, as it may on a value that validation would have stopped."""
        if self.calls_left == 0 or self.crashes == MOST_CRASHES:
            raise Exhausted
        self.calls_left -= 1
        try:
            return self.provider.call(method, message(self.name.encode(), *parts))
        except Crashed:
            self.crashes += 1
            return None
