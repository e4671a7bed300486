"""Run stack-lint on a recorded case, and grade its answer against the verdict."""

from __future__ import annotations

import json
import re
import subprocess
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path
from typing import Any

from agreement_cases import Case

Report = dict[str, Any]

LOSING_ACTIONS = {"replace", "delete", "forbidden"}
LOSS_RULES = {"replacement", "possible-replacement", "deletion", "forbidden-update", "rebuild"}


class Grade(IntEnum):
    """The ways to fall short of a verdict, worst first."""

    CRASH = 1
    MISSED_LOSS = 2
    FALSE_ALARM = 3
    MISSED_FAULT = 4
    WRONG_ACTION = 5
    OTHER_LINE = 6
    HEDGED = 7

    @property
    def words(self) -> str:
        return self.name.lower().replace("_", " ")


@dataclass(frozen=True, order=True)
class Shortfall:
    grade: Grade
    detail: str


class CrashError(Exception):
    """The program gave no usable answer."""


def grade(program: str, case: Case, folder: Path) -> Shortfall | None:
    """Write the case into folder and return its worst shortfall, or None if stack-lint is exact."""
    case.write(folder)
    try:
        return min(shortfalls(program, case, folder), default=None)
    except CrashError as error:
        return Shortfall(Grade.CRASH, str(error))


def shortfalls(program: str, case: Case, folder: Path) -> Iterator[Shortfall]:
    if case.is_update:
        report = ask([program, "plan", "--base-dir", "../before"], case, folder)
        yield from of_plan(case, report)
        if case.warns_of is not None:
            report = ask([program, "check", "--base-dir", "../before"], case, folder)
    else:
        report = ask([program, "check", "--no-base"], case, folder)
        yield from of_validation(case, report)
    yield from of_messages(case, report)


def ask(command: Iterable[str], case: Case, folder: Path) -> Report:
    words = [*command, "--isolated", "--platform", case.platform, "--format", "json"]
    for environment in case.environments:
        words += ["-e", environment]
    for name, value in case.parameters.items():
        words += ["--parameter", f"{name}={value}"]
    try:
        done = subprocess.run([*words, case.template], cwd=folder / "after", capture_output=True, timeout=60)
        if done.returncode not in (0, 1):
            raise CrashError(f"exit status {done.returncode}: {done.stderr.decode(errors='replace')[:200]}")
        report: Report = json.loads(done.stdout)
    except (subprocess.TimeoutExpired, ValueError) as error:
        raise CrashError(str(error)) from error
    return report


def findings(report: Report, *severities: str) -> list[dict[str, Any]]:
    return [finding for finding in report["diagnostics"] if finding["severity"] in severities]


def of_validation(case: Case, report: Report) -> Iterator[Shortfall]:
    errors = findings(report, "error")
    if case.overlooked:
        if not findings(report, "error", "warning"):
            yield Shortfall(Grade.MISSED_FAULT, "no warning or error")
    elif case.valid:
        if errors:
            yield Shortfall(Grade.FALSE_ALARM, errors[0]["message"])
    elif not errors:
        yield Shortfall(Grade.MISSED_FAULT, "no error")
    elif case.at and not any(e["file"] == case.at["file"] and case.at["first"] <= e["line"] <= case.at["last"] for e in errors):
        yield Shortfall(Grade.OTHER_LINE, f"want {case.at}, got {errors[0]['file']}:{errors[0]['line']}")


def of_plan(case: Case, report: Report) -> Iterator[Shortfall]:
    if case.rejected:
        if not report["rejected"]:
            yield Shortfall(Grade.MISSED_FAULT, "accepts an update that the judge rejects")
        return
    if report["rejected"] and not case.may_reject:
        yield Shortfall(Grade.FALSE_ALARM, "rejects an update that the judge accepts")
        return
    actions = {change["address"]: change["action"] for change in report["changes"]}
    for address, want in (case.expect or {}).items():
        got = actions.get(address, "none")
        if got != want and not (got == "none" and address in case.idle):
            yield Shortfall(grade_of_action(want, got), f"{address}: want {want}, got {got}")


def grade_of_action(want: str, got: str) -> Grade:
    """Grade an action that is not the judge's."""
    if got == "may-replace":
        return Grade.HEDGED
    is_at_risk = want in LOSING_ACTIONS or want == "may-replace"
    if is_at_risk == (got in LOSING_ACTIONS):
        return Grade.WRONG_ACTION
    return Grade.MISSED_LOSS if is_at_risk else Grade.FALSE_ALARM


def of_messages(case: Case, report: Report) -> Iterator[Shortfall]:
    alarms = findings(report, "error", "warning")
    losses = [finding["message"] for finding in alarms if finding["rule"] in LOSS_RULES]
    if case.quiet and alarms:
        yield Shortfall(Grade.FALSE_ALARM, alarms[0]["message"])
    if case.warns_of == [] and losses:
        yield Shortfall(Grade.FALSE_ALARM, losses[0])
    for name in case.warns_of or []:
        if not any(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", message) for message in losses):
            yield Shortfall(Grade.MISSED_LOSS, f"no loss names {name}")
    if case.says and not any(re.search(case.says, finding["message"], re.IGNORECASE) for finding in alarms):
        yield Shortfall(Grade.MISSED_FAULT, f"nothing says /{case.says}/")
