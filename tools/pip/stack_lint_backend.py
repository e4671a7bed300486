"""The build backend (PEP 517) that lets pip, pipx, uv and pre-commit install stack-lint from its repository.

At a release commit it needs no Go: it downloads that release's wheel for this system, and checks it against the sum
that the commit records in .release. At any other commit it has tools/release build the wheel.

It runs on users' Pythons, from 3.8 on, and uses only the standard library so that nothing has to be installed first.
"""

from __future__ import annotations

import hashlib
import os
import platform
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RELEASE = ROOT / ".release"

# How the name of each system's wheel ends; see knownTargets in tools/release/target.go.
WHEEL_ENDINGS = {
    "linux/amd64": "linux_1_1_x86_64.whl",
    "linux/arm64": "linux_1_1_aarch64.whl",
    "darwin/amd64": "_0_x86_64.whl",
    "darwin/arm64": "_0_arm64.whl",
    "windows/amd64": "win_amd64.whl",
    "windows/arm64": "win_arm64.whl",
}


class UnsupportedOperation(Exception):
    """Tells an installer, by PEP 517's name for it, to build the wheel directly."""


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    raise UnsupportedOperation("stack-lint has no source distribution; use its repository")


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: str | None = None) -> str:
    """Put the wheel into a folder, and return its name."""
    target = this_target()
    if target not in WHEEL_ENDINGS:
        sys.exit(f"stack-lint has no wheel for {target}; install it with Go")
    obtain = download if RELEASE.is_dir() else compile_with_go
    name, content = obtain(target)
    Path(wheel_directory, name).write_bytes(content)
    return name


def this_target() -> str:
    machine = platform.machine().lower()
    return platform.system().lower() + "/" + {"x86_64": "amd64", "aarch64": "arm64"}.get(machine, machine)


def download(target: str) -> tuple[str, bytes]:
    listed = [line.split() for line in (RELEASE / "SHA256SUMS").read_text().splitlines()]
    sums = {name: digest for digest, name in listed if name.endswith(WHEEL_ENDINGS[target])}
    if not sums:
        sys.exit(f"this release of stack-lint has no wheel for {target}; install it with Go")
    name, digest = sums.popitem()
    folder = os.environ.get("STACK_LINT_DOWNLOADS") or (RELEASE / "url").read_text().strip()
    try:
        with urllib.request.urlopen(f"{folder.rstrip('/')}/{name}", timeout=60) as response:
            content: bytes = response.read()
    except (OSError, ValueError) as error:
        sys.exit(f"cannot download {name}: {error}; STACK_LINT_DOWNLOADS may name the URL of a mirror")
    if hashlib.sha256(content).hexdigest() != digest:
        sys.exit(f"{name} does not have the sum that the release recorded")
    return name, content


def compile_with_go(target: str) -> tuple[str, bytes]:
    if not shutil.which("go"):
        sys.exit("this commit of stack-lint is no release, so it must be compiled: install Go, or use a release's tag")
    commit = subprocess.check_output(["git", "rev-parse", "--short=12", "HEAD"], cwd=ROOT, text=True).strip()
    # This is tools/release.sh, for systems that have no shell.
    environment = {**os.environ, "CGO_ENABLED": "0", "GOWORK": "off", "GOOS": "", "GOARCH": ""}
    with tempfile.TemporaryDirectory() as dist:
        arguments = ["--root", str(ROOT), "--dist", dist, "--only", "wheel", f"0.0.0-g{commit}", target]
        subprocess.run(["go", "run", "-trimpath", ".", *arguments], cwd=ROOT / "tools" / "release", env=environment, check=True)
        wheel = next(Path(dist).glob("*.whl"))
        return wheel.name, wheel.read_bytes()
