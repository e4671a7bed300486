"""What all parts share: the programs, and the public repositories that they run on."""

from __future__ import annotations

import os
import re
import subprocess
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import corpus
from measuring import ROOT, git

HEAT = ("heat-templates", "magnum", "tripleo")
AWS = ("aws-samples",)

DATA_SUFFIXES = (".yaml", ".yml", ".json", ".template", ".env")
TOP_KEY = re.compile(rb'^(heat_template_version|resource_registry|parameter_defaults|Resources):|^\s{0,4}"Resources"\s*:', re.MULTILINE)


def is_template_or_environment(path: Path, text: bytes) -> bool:
    """Jinja's sources and Rain's modules are no templates until a tool has rendered them."""
    return path.suffix in DATA_SUFFIXES and ".j2." not in path.name and b"Rain::" not in text and bool(TOP_KEY.search(text))


@dataclass
class Bench:
    clones: Path
    scratch: Path
    # The rivals are None if they were not given.
    cfn_lint: Path | None
    tofu: Path | None
    aws_provider: Path | None
    tflint: Path | None

    @property
    def lint(self) -> Path:
        return self.scratch / "stack-lint"

    @property
    def server(self) -> Path:
        return self.scratch / "stack-lsp"

    @property
    def bare_parse(self) -> Path:
        return self.scratch / "bareparse"

    def build(self) -> None:
        """Build the programs as a release does."""
        command = ["go", "build", "-ldflags", "-s -w", "-o", f"{self.scratch}/", "./cmd/...", "./tools/testdata/bareparse"]
        subprocess.run(command, cwd=ROOT, env={**os.environ, "CGO_ENABLED": "0"}, check=True)

    def files(self, name: str) -> dict[str, bytes]:
        """Return the plain files of a repository at its pinned commit."""
        (repository,) = corpus.repositories([name])
        clone = repository.find(self.clones)
        paths = (clone / path for path in git(clone, "ls-files", "-z").split("\0"))
        return {path.relative_to(clone).as_posix(): path.read_bytes() for path in paths if path.is_file() and not path.is_symlink()}

    def stacks(self, *names: str) -> dict[str, bytes]:
        """Return the templates and environments of some repositories, and the files that those name, each under its repository's name."""
        chosen: dict[str, bytes] = {}
        for name in names:
            files = self.files(name)
            stacks = {path for path, text in files.items() if is_template_or_environment(Path(path), text)}
            named = {
                os.path.normpath(Path(path).parent / target.decode())
                for path in stacks
                for target in re.findall(rb"get_file: *([\w./-]+)", files[path])
            }
            chosen |= {f"{name}/{path}": files[path] for path in stacks | (named & files.keys())}
        return chosen

    def folder(self, name: str, files: Mapping[str, bytes | str]) -> Path:
        """Write files to a new folder. They are dated a minute ago, as git and the linter read again what has only just changed."""
        folder = self.scratch / name
        written = time.time() - 60
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(text.encode() if isinstance(text, str) else text)
            os.utime(folder / path, (written, written))
        return folder

    def checkout(self, name: str, files: Mapping[str, bytes | str]) -> Path:
        """Write files to a new folder, and commit them."""
        folder = self.folder(name, files)
        settings = ["-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
        for words in ["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Copy the files"], ["repack", "-adq"]:
            git(folder, *settings, *words)
        return folder
