"""Write the archives that package schema embeds.

An archive is a zip file with one schema file per type: OS::Nova::Server is
OS/Nova/Server.json. Nothing in it depends on when or where it was written.
"""

from __future__ import annotations

import io
import json
import sys
import zipfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

Schemas = Iterable[Mapping[str, Any]]

EARLIEST_ZIP_TIME = (1980, 1, 1, 0, 0, 0)
UNIX = 3


def write(path: Path, schemas: Schemas) -> None:
    """Replace the archive at `path` by one that holds these schema files."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, data in sorted(_files(schemas).items()):
            info = zipfile.ZipInfo(name, EARLIEST_ZIP_TIME)
            info.create_system = UNIX
            info.external_attr = 0o644 << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED, 9)
    path.write_bytes(buffer.getvalue())


def check(path: Path, schemas: Schemas) -> bool:
    """Tell whether the archive holds exactly these files, and name those that differ.

    Contents are compared, since builds of zlib may compress differently.
    """
    wanted = _files(schemas)
    with zipfile.ZipFile(path) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    stale = sorted(name for name in {*wanted, *found} if wanted.get(name) != found.get(name))
    for name in stale:
        print(f"{path}: {name} is not what the generator writes", file=sys.stderr)
    return not stale


def _files(schemas: Schemas) -> dict[str, bytes]:
    return {
        schema["typeName"].replace("::", "/") + ".json": json.dumps(
            schema, sort_keys=True, separators=(",", ":"), allow_nan=False
        ).encode()
        for schema in schemas
    }
