"""Apply the old version of a case, and read OpenTofu's plan for the new one."""

from __future__ import annotations

import json
import re

from terraform_protocol import Json
from tofu_program import NoVerdict, Tofu, diagnostics, sentence
from tofu_relay import CountingCloud

ACTIONS = {"no-op": "none", "delete,create": "replace", "create,delete": "replace"}
GUARDED = re.compile(r"Resource (?:instance )?(.+?) has (?:lifecycle\.)?prevent_destroy")


class Planner:
    """Judges edits. Those that start from the same version share one apply."""

    def __init__(self, tofu: Tofu) -> None:
        self.tofu = tofu
        self.states: dict[str, bytes] = {}

    def judge(self, case: Json) -> Json:
        verdicts = [self.plan(case, world) for world in case.get("worlds", [{}])]
        if len(verdicts) == 1:
            return verdicts[0]
        if any("rejected" in verdict for verdict in verdicts):
            raise NoVerdict("rejected in one of its worlds")
        expect = {}
        for address in verdicts[0]["expect"]:
            actions = {verdict["expect"].get(address) for verdict in verdicts}
            if len(actions) == 1:
                expect[address] = actions.pop()
            elif "replace" in actions:
                expect[address] = "may-replace"
        return {"expect": expect}

    def plan(self, case: Json, world: Json) -> Json:
        tofu = self.tofu
        folder = case["template"]
        saved = str(tofu.scratch / "plan")
        options = tofu.options(case, world.get("variables", {}))
        tofu.attach([*case["before"].values(), *case["after"].values()], world.get("computed", {}))
        key = json.dumps([case["before"], folder, options, world])
        if key not in self.states:
            self.states[key] = self.apply(case["before"], folder, options)
        tofu.state.write_bytes(self.states[key])

        CountingCloud.refusals = 0
        errors = tofu.lay_out(case["after"], folder) or diagnostics(tofu.run(folder, "plan", f"-out={saved}", *options))
        forbidden = {}
        for error in errors:
            guarded = GUARDED.match(error["detail"])
            if not guarded:
                return {"rejected": sentence(error)}
            forbidden[guarded[1]] = "forbidden"
        verdict = read_plan(tofu.run(folder, "show", saved)[0])
        verdict["expect"] |= forbidden
        return verdict | ({"asked_cloud": True} if CountingCloud.refusals else {})

    def apply(self, files: dict[str, str], folder: str, options: list[str]) -> bytes:
        """Return the state of a version, which must then plan as no change."""
        tofu = self.tofu
        tofu.state.unlink(missing_ok=True)
        errors = tofu.lay_out(files, folder) or diagnostics(tofu.run(folder, "apply", "-auto-approve", *options))
        if errors:
            raise NoVerdict(f"before: {sentence(errors[0])}")
        again = tofu.run(folder, "plan", *options)
        changes = [message["change"] for message in again if message["type"] == "planned_change"]
        unsettled = [change["resource"]["addr"] for change in changes if change["action"] != "read"]
        unsettled += [sentence(error) for error in diagnostics(again)]
        if unsettled:
            raise NoVerdict(f"before does not settle: {unsettled}")
        return tofu.state.read_bytes()


def read_plan(plan: Json) -> Json:
    changes = [change for change in plan.get("resource_changes", []) if change["mode"] == "managed"]
    expect = {change["previous_address"]: "none" for change in changes if "previous_address" in change}
    because = {}
    for change in changes:
        steps = ",".join(change["change"]["actions"])
        action = ACTIONS.get(steps, steps)
        expect[change["address"]] = action
        if action == "replace":
            paths = sorted({".".join(str(step) for step in path) for path in change["change"].get("replace_paths", [])})
            because[change["address"]] = paths or [change.get("action_reason", "")]
    return {"expect": expect} | ({"because": because} if because else {})
