"""Ask OpenTofu whether a module is valid, and where its first fault is."""

from __future__ import annotations

import os

from terraform_protocol import Json
from tofu_program import Tofu, diagnostics, sentence


def judge_validity(tofu: Tofu, case: Json) -> Json:
    folder = case["template"]
    tofu.attach(case["files"].values(), {})
    tofu.state.unlink(missing_ok=True)
    stage = "validate"
    errors = tofu.lay_out(case["files"], folder) or diagnostics(tofu.run(folder, "validate"))
    if not errors:
        stage = "plan"
        messages = tofu.run(folder, "plan", *tofu.options(case, {}))
        errors = [error for error in diagnostics(messages) if error["summary"] != "No value for required variable"]
        if not errors:
            warnings = sorted({warning["summary"] for warning in diagnostics(messages, "warning")})
            return {"valid": True} | ({"warnings": warnings} if warnings else {})
    return {"valid": False, "stage": stage, "message": sentence(errors[0])} | locate(tofu, errors, case)


def locate(tofu: Tofu, errors: list[Json], case: Json) -> Json:
    """The lines that the errors span in the first one's file. A line that opens a block stands for the block."""
    ranges = [error["range"] for error in errors if "range" in error]
    name = os.path.relpath(tofu.work / case["template"] / ranges[0]["filename"], tofu.work) if ranges else ""
    if name not in case["files"]:
        return {}
    ranges = [span for span in ranges if span["filename"] == ranges[0]["filename"]]
    lines = case["files"][name].splitlines()
    first = min(span["start"]["line"] for span in ranges)
    last = min(max(span["end"]["line"] for span in ranges), len(lines))
    while last < len(lines) and leaves_open("\n".join(lines[first - 1 : last])):
        last += 1
    return {"at": {"file": name, "first": min(first, last), "last": last}}


def leaves_open(text: str) -> bool:
    return text.count("{") > text.count("}")
