"""Stand between OpenTofu and a provider, so that the provider starts once and needs no cloud.

OpenTofu attaches to a relay as to a provider under a debugger. The relay passes on validation and planning,
trims the schema to the types in use, which saves most of the time, and answers for a cloud on create.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
from terraform_protocol import (
    LENGTH_DELIMITED,
    NO_SIZE_LIMIT,
    Json,
    Provider,
    RefusingCloud,
    fields,
    offline_settings,
    pack,
    unpack,
)
from terraform_schema import Body, read_block
from tofu_state import invent_state

Fields = list[tuple[int, Any]]

# These create their resources with no network, so they do it for real.
LOCAL_PROVIDERS = {"random", "null", "tls", "local", "time"}

# Field numbers in the reply to GetSchema. The later ones are for features that no case uses.
RESOURCES = 2
DATA_SOURCES = 3
LAST_SCHEMA_FIELD = 8


class CountingCloud(RefusingCloud):
    """Counts its refusals: a provider that is refused while it plans may plan otherwise than it would."""

    refusals = 0

    def send_response(self, code: int, message: str | None = None) -> None:
        if code != 200:
            CountingCloud.refusals += 1
        super().send_response(code, message)


def varint(n: int) -> bytes:
    return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + varint(n >> 7)


def encode(pairs: Iterable[tuple[int, Any]]) -> bytes:
    """Write a protocol buffer from what `fields` yields."""
    return b"".join(
        varint(number << 3) + varint(value)
        if isinstance(value, int)
        else varint(number << 3 | LENGTH_DELIMITED) + varint(len(value)) + value
        for number, value in pairs
    )


class Relay(grpc.GenericRpcHandler):  # type: ignore[misc]
    """Serves one provider on a socket. Set `words` and `computed` for each case."""

    def __init__(self, name: str, provider: Provider, socket: Path) -> None:
        self.name = name
        self.provider = provider
        # The words of the case's files. A type that is not among them is left out of the schema.
        self.words: set[str] = set()
        # Values for the attributes that a cloud would choose.
        self.computed: Json = {}
        self.schema = [
            (number, value, dict(fields(value))[1].decode() if number in (RESOURCES, DATA_SOURCES) else "")
            for number, value in provider.call("GetSchema", b"", seconds=None)
            if number <= LAST_SCHEMA_FIELD
        ]
        self.last_configuration = b""
        self.configured: Fields = []
        self.server = grpc.server(ThreadPoolExecutor(16), handlers=[self], options=NO_SIZE_LIMIT)
        self.server.add_insecure_port(f"unix:{socket}")
        self.server.start()
        # An entry of TF_REATTACH_PROVIDERS.
        self.attachment = {
            "Protocol": "grpc",
            "ProtocolVersion": provider.protocol,
            "Pid": os.getpid(),
            "Test": True,
            "Addr": {"Network": "unix", "String": str(socket)},
        }

    def stop(self) -> None:
        self.server.stop(0)
        self.provider.stop()

    def service(self, details: Any) -> Any:
        service, method = details.method.rsplit("/", 1)
        if not service.startswith("/tfplugin"):
            return None
        return grpc.unary_unary_rpc_method_handler(lambda request, _: encode(self.answer(method, request)))

    def answer(self, method: str, request: bytes) -> Fields:
        if method in ("GetSchema", "GetProviderSchema"):
            return [(number, value) for number, value, name in self.schema if not name or name in self.words]
        if method in ("Configure", "ConfigureProvider"):
            return self.configure(dict(fields(request)))
        if method in ("Stop", "StopProvider", "GetResourceIdentitySchemas"):
            return []
        if method == "ApplyResourceChange" and self.name not in LOCAL_PROVIDERS:
            return self.create(dict(fields(request)))
        return self.provider.call(method, request)

    def configure(self, request: dict[int, Any]) -> Fields:
        settings = unpack(request[2])
        offline = offline_settings(self.name, self.provider.cloud)
        # Where the case says that its resources are is part of the question.
        settings |= {name: value for name, value in offline.items() if not (name in ("region", "zone") and settings.get(name))}
        configuration = encode((request | {2: pack(settings)}).items())
        if configuration != self.last_configuration:
            refusals = CountingCloud.refusals
            self.configured = self.provider.call("Configure", configuration, seconds=None)
            self.last_configuration = configuration
            CountingCloud.refusals = refusals
        return self.configured

    def create(self, request: dict[int, Any]) -> Fields:
        resource_type = request[1].decode()
        state = invent_state(resource_type, self.body_of(resource_type), unpack(request[3]), self.computed)
        # The new state, the private data as planned, and the flag that excuses the older plugin library's inexactness.
        return [(1, pack(state)), (2, request.get(5, b"")), (4, 1)]

    def body_of(self, resource_type: str) -> Body:
        entry = next(value for number, value, name in self.schema if number == RESOURCES and name == resource_type)
        schema = dict(fields(entry))[2]
        return read_block(dict(fields(schema))[2], self.provider.protocol)
