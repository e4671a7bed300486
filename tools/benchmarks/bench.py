"""What all parts share: the programs, and the public repositories that they run on."""

from __future__ import annotations

import io
import os
import re
import subprocess
import tarfile
import time
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# The repositories on GitHub, each with the commit that is measured. Magnum's is the last that has Heat templates.
COMMITS = {
    "openstack/heat-templates": "29b8ce6c5ea5d2f97ccb5752a04cf4c101185457",
    "openstack/magnum": "cdb19fce44b3e6d9e07b2e5b3e1b2c40c5de870c",
    "openstack/tripleo-heat-templates": "04f9e4f73a7ff72c96852a6d6250cd71509a03d2",
    "aws-cloudformation/aws-cloudformation-templates": "142ce6f283d285fa370adb7f9d332d7f46dac5fc",
    "terraform-aws-modules/terraform-aws-vpc": "82d1929e669efef4e2ad00611b8a68e7a56e049c",
}
HEAT = ("heat-templates", "magnum", "tripleo-heat-templates")
AWS = ("aws-cloudformation-templates",)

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
        ((repository, commit),) = (item for item in COMMITS.items() if item[0].endswith("/" + name))
        archive = subprocess.run(["git", "-C", self.clones / name, "archive", commit], capture_output=True, check=False)
        if archive.returncode:
            raise SystemExit(f"{self.clones / name} must be a clone of https://github.com/{repository} that has {commit}")
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as tar:
            return {member.name: file.read() for member in tar if member.isfile() and (file := tar.extractfile(member))}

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
        git = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid", "-c", "gc.auto=0"]
        for words in ["init", "-q"], ["add", "."], ["commit", "-q", "-m", "Copy the files"], ["repack", "-adq"]:
            subprocess.run([*git, *words], cwd=folder, capture_output=True, check=True)
        return folder
