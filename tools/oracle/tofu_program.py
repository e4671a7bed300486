"""Run OpenTofu in a scratch folder, attached to relays of the providers, with no init and no network."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from http.server import ThreadingHTTPServer
from pathlib import Path

from terraform_protocol import Json, Provider, leave_network
from tofu_relay import CountingCloud, Relay

NAMESPACES = {"openstack": "terraform-provider-openstack"}
SECONDS_FOR_A_COMMAND = 600


class NoVerdict(Exception):
    """The case cannot be trusted."""


def diagnostics(messages: list[Json], severity: str = "error") -> list[Json]:
    """Pick the diagnostics of a severity from a command's output, by line."""
    found = [message["diagnostic"] for message in messages if message.get("diagnostic", {}).get("severity") == severity]
    return sorted(found, key=lambda each: (each.get("range", {}).get("start", {}).get("line", 0), each["summary"]))


def sentence(diagnostic: Json) -> str:
    return " ".join(f"{diagnostic['summary']}: {diagnostic['detail']}".split()).rstrip(":")[:200]


class Tofu:
    """The program, and a working folder that holds one version of a case at a time."""

    def __init__(self, program: Path, plugins: Path, scratch: Path, cloud: str) -> None:
        self.program = program
        self.scratch = scratch
        self.cloud = cloud
        self.work = scratch / "work"
        self.state = scratch / "state"
        self.binaries = {path.parents[2].name: path for path in sorted(plugins.glob("*/*/*/*/*/terraform-provider-*"))}
        self.relays: dict[str, Relay] = {}
        self.attached: Json = {}
        # An empty mirror keeps OpenTofu from looking for a registry.
        (scratch / "mirror").mkdir()
        (scratch / "tofurc").write_text(f'provider_installation {{\n  filesystem_mirror {{ path = "{scratch}/mirror" }}\n}}\n')

    def attach(self, texts: Iterable[str], computed: Json) -> None:
        """Serve the providers that these texts mention, with only the types that they mention."""
        words = {word for text in texts for word in re.findall(r"\w+", text)}
        self.attached = {}
        for name in self.binaries.keys() & {word.split("_")[0] for word in words}:
            if name not in self.relays:
                provider = Provider(self.binaries[name], self.cloud, str(self.scratch))
                self.relays[name] = Relay(name, provider, self.scratch / f"{name}.sock")
            relay = self.relays[name]
            relay.words = words
            relay.computed = computed
            for namespace in ("hashicorp", NAMESPACES.get(name, "hashicorp")):
                self.attached[f"registry.opentofu.org/{namespace}/{name}"] = relay.attachment

    def run(self, folder: str, command: str, *words: str) -> list[Json]:
        """Run a command in a folder of the case, and return its messages."""
        environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(self.scratch),
            "CHECKPOINT_DISABLE": "1",
            "TF_CLI_CONFIG_FILE": str(self.scratch / "tofurc"),
            "TF_REATTACH_PROVIDERS": json.dumps(self.attached),
            # A run is short, and collecting garbage would be much of it.
            "GOGC": "800",
        }
        argv = [str(self.program), command, "-json", *words]
        done = subprocess.run(argv, cwd=self.work / folder, env=environment, capture_output=True, text=True, timeout=SECONDS_FOR_A_COMMAND)
        if not done.stdout.startswith("{"):
            raise NoVerdict(f"tofu {command}: {(done.stderr or done.stdout)[:400]}")
        if command == "validate":
            return [{"diagnostic": diagnostic} for diagnostic in json.loads(done.stdout)["diagnostics"]]
        return [json.loads(line) for line in done.stdout.splitlines()]

    def lay_out(self, files: dict[str, str], folder: str) -> list[Json]:
        """Make the working folder hold just these files. Return the errors from loading their modules."""
        shutil.rmtree(self.work, ignore_errors=True)
        for name, text in files.items():
            (self.work / name).parent.mkdir(parents=True, exist_ok=True)
            (self.work / name).write_text(text)
        calls_modules = any(re.search(r'^\s*"?module\b', text, re.M) for text in files.values())
        return diagnostics(self.run(folder, "get")) if calls_modules else []

    def options(self, case: Json, variables: Json) -> list[str]:
        """The flags of a plan or an apply, with further variables than the case's own."""
        files = [f"-var-file={self.work / name}" for name in case.get("environments", [])]
        values = [f"-var={name}={value}" for name, value in (case.get("parameters", {}) | variables).items()]
        return ["-input=false", "-lock=false", "-refresh=false", f"-state={self.state}", *files, *values]


@contextmanager
def open_tofu(program: Path, plugins: Path) -> Iterator[Tofu]:
    """Move this program into an empty network namespace, where it starts again, and offer OpenTofu there."""
    leave_network()
    with tempfile.TemporaryDirectory() as scratch, ThreadingHTTPServer(("127.0.0.1", 0), CountingCloud) as cloud:
        threading.Thread(target=cloud.serve_forever, daemon=True).start()
        tofu = Tofu(program.resolve(), plugins.resolve(), Path(scratch), f"http://127.0.0.1:{cloud.server_port}")
        try:
            yield tofu
        finally:
            for relay in tofu.relays.values():
                relay.stop()
            cloud.shutdown()
