"""A client of the language server."""

from __future__ import annotations

import json
import subprocess
from collections.abc import Callable
from pathlib import Path
from subprocess import DEVNULL, PIPE
from typing import Any

from .timing import ENVIRONMENT


class Editor:
    """As much of an LSP client as it takes to type in one file."""

    def __init__(self, server: Path, root: Path, file: Path) -> None:
        self.process = subprocess.Popen([server], cwd=root, env=ENVIRONMENT, stdin=PIPE, stdout=PIPE, stderr=DEVNULL)
        self.uri = file.as_uri()
        self.version = 1
        self.requests = 0
        capabilities = {"textDocument": {"publishDiagnostics": {"versionSupport": True, "relatedInformation": True}}}
        self.request("initialize", {"processId": None, "rootUri": root.as_uri(), "capabilities": capabilities})
        self.send("initialized", {})
        self.send("textDocument/didOpen", {"textDocument": {"uri": self.uri, "languageId": "yaml", "version": 1, "text": file.read_text()}})
        self.diagnostics()

    def send(self, method: str, params: Any, **more: int) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def wait_for(self, wanted: Callable[[Any], bool]) -> Any:
        assert self.process.stdout
        while True:
            length = 0
            while header := self.process.stdout.readline().strip():
                if header.lower().startswith(b"content-length:"):
                    length = int(header.split(b":")[1])
            if wanted(message := json.loads(self.process.stdout.read(length))):
                return message

    def request(self, method: str, params: Any) -> Any:
        self.requests += 1
        self.send(method, params, id=self.requests)
        return self.wait_for(lambda message: message.get("id") == self.requests and "method" not in message)["result"]

    def diagnostics(self) -> Any:
        def current(message: Any) -> bool:
            params = message.get("params") or {}
            return bool(params.get("uri") == self.uri and params.get("version") == self.version)

        return self.wait_for(current)["params"]["diagnostics"]

    def replace(self, line: int, text: str) -> None:
        self.version += 1
        whole_line = {"start": {"line": line, "character": 0}, "end": {"line": line + 1, "character": 0}}
        change = {
            "textDocument": {"uri": self.uri, "version": self.version},
            "contentChanges": [{"range": whole_line, "text": text + "\n"}],
        }
        self.send("textDocument/didChange", change)

    def peak_megabytes(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return int(status.split("VmHWM:")[1].split()[0]) / 1024

    def cpu_milliseconds(self) -> float:
        threads = Path(f"/proc/{self.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e6

    def close(self) -> None:
        self.request("shutdown", None)
        self.send("exit", None)
        self.process.wait()
