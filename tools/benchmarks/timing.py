"""Time whole processes."""

from __future__ import annotations

import os
import statistics
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

# A user's settings for Go's collector would override those of the programs.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name not in ("GOGC", "GOMEMLIMIT", "GOMAXPROCS")}
ENVIRONMENT["AWS_EC2_METADATA_DISABLED"] = "true"


@dataclass
class Run:
    """A command in a folder. Any exit status but the expected ones stops the benchmark, so that no failure is timed."""

    command: Sequence[str | Path]
    folder: Path
    statuses: Sequence[int] = (0, 1)
    environment: Mapping[str, str] | None = None
    # repeats is how often it runs in each round. A quick command needs more samples than a slow one can afford.
    repeats: int = 1


@dataclass
class Cost:
    milliseconds: float
    cpu_milliseconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.milliseconds:.1f} ms ({self.cpu_milliseconds:.1f} of CPU), {self.megabytes:.0f} MB"

    def against(self, other: Cost) -> str:
        return f"{self.milliseconds / other.milliseconds:.1f} times the time, {self.megabytes / other.megabytes:.1f} times the memory"

    def faster_than(self, other: Cost) -> str:
        return f"{other.milliseconds / self.milliseconds:.0f} times faster"


def measure(runs: Sequence[Run], rounds: int) -> list[Cost]:
    """Run the commands in turn, so that a busy moment hits all alike. Return the medians of their times, and their peak memory."""
    megabytes = [peak_megabytes(run) for run in runs]  # this also warms the disk's cache
    samples: list[list[tuple[float, float]]] = [[] for _ in runs]
    for _ in range(rounds):
        for run, times in zip(runs, samples, strict=True):
            times.extend(time_once(run) for _ in range(run.repeats))
    return [
        Cost(statistics.median(wall for wall, _ in times), statistics.median(cpu for _, cpu in times), peak)
        for times, peak in zip(samples, megabytes, strict=True)
    ]


def time_once(run: Run) -> tuple[float, float]:
    """Return the milliseconds on the clock, and those of CPU in the process and its children."""
    with open(os.devnull, "wb") as nowhere:
        start = time.perf_counter()
        with subprocess.Popen(run.command, cwd=run.folder, env=run.environment or ENVIRONMENT, stdout=nowhere, stderr=nowhere) as process:
            _, _, usage = os.wait4(process.pid, 0)
            return (time.perf_counter() - start) * 1000, (usage.ru_utime + usage.ru_stime) * 1000


def peak_megabytes(run: Run) -> float:
    """Return the memory of the largest process that the command starts."""
    # A child of this process would start with this process' memory to its name.
    command = ["/usr/bin/time", "-f", "%M", *run.command]
    done = subprocess.run(command, cwd=run.folder, env=run.environment or ENVIRONMENT, capture_output=True, text=True, check=False)
    if done.returncode not in run.statuses:
        raise RuntimeError(f"{run.command[0]} ended with status {done.returncode}: {done.stdout[-2000:]}{done.stderr[-2000:]}")
    return int(done.stderr.split()[-1]) / 1024
