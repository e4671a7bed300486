"""Run a Terraform provider's program with no network, and call it.

The plugin protocol is gRPC. Its few messages are read and written here by field number
(tfplugin5.proto), so no generated code is needed. Values are MessagePack.
"""

from __future__ import annotations

import base64
import json
import os
import socket
import subprocess
import sys
import tempfile
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import grpc
import msgpack

Json = dict[str, Any]

UNKNOWN = msgpack.ExtType(0, b"\0")
NIL_UUID = "00000000-0000-0000-0000-000000000000"
HANDSHAKE = "d602bf8f470bc67ca7faa0386276bbdd4330efaf76d1a219cb4d6991ca9872b2"  # the protocol's public constant
NO_SIZE_LIMIT = [("grpc.max_receive_message_length", -1), ("grpc.max_send_message_length", -1)]
RENAMED_IN_6 = {
    "GetSchema": "GetProviderSchema",
    "Configure": "ConfigureProvider",
    "ValidateResourceTypeConfig": "ValidateResourceConfig",
    "ValidateDataSourceConfig": "ValidateDataResourceConfig",
}
SECONDS_FOR_A_CALL = 60
LENGTH_DELIMITED = 2
SEVERITY_ERROR = 1

# Where the providers believe they are. A planned value that holds one of these is no default.
AWS_REGION = "eu-west-1"
GOOGLE_REGION = "europe-west1"
GOOGLE_PROJECT = "demo-project"
HOME_PREFIX = "provider-home-"
SURROUNDINGS = (AWS_REGION, GOOGLE_REGION, GOOGLE_PROJECT, NIL_UUID, HOME_PREFIX)


def fields(message: bytes) -> Iterator[tuple[int, Any]]:
    """Yield the number and value, an integer or bytes, of each field of a protocol buffer."""
    position = 0

    def varint() -> int:
        nonlocal position
        value = 0
        shift = 0
        while True:
            byte = message[position]
            position += 1
            value |= (byte & 0x7F) << shift
            shift += 7
            if byte < 0x80:
                return value

    while position < len(message):
        tag = varint()
        value = varint()
        if tag & 7 == LENGTH_DELIMITED:
            position += value
            yield tag >> 3, message[position - value : position]
        else:
            yield tag >> 3, value


def message(*parts: bytes) -> bytes:
    """Write a protocol buffer whose fields are numbered from 1."""

    def varint(n: int) -> bytes:
        return bytes([n]) if n < 0x80 else bytes([n & 0x7F | 0x80]) + varint(n >> 7)

    return b"".join(varint(number << 3 | LENGTH_DELIMITED) + varint(len(part)) + part for number, part in enumerate(parts, 1))


def pack(value: Any) -> bytes:
    return message(msgpack.packb(value))


def unpack(dynamic_value: bytes) -> Any:
    return msgpack.unpackb(dict(fields(dynamic_value)).get(1, b"\xc0"))


def is_unknown(value: Any) -> bool:
    return isinstance(value, msgpack.ExtType)


def attribute_names(path: bytes) -> tuple[str, ...]:
    """Read an AttributePath, leaving out its indexes and keys."""
    return tuple(name.decode() for _, step in fields(path) for number, name in fields(step) if number == 1)


@dataclass(frozen=True)
class Error:
    """A provider's complaint, and the attribute that it is about. Inside a set, it may name only the set."""

    text: str
    route: tuple[str, ...] = ()


def errors(reply: Iterable[tuple[int, Any]], number: int) -> list[Error]:
    """Read the errors among the diagnostics in a reply's field."""
    diagnostics = [dict(fields(value)) for field, value in reply if field == number]
    return [
        Error(b" ".join((each.get(2, b""), each.get(3, b""))).decode(errors="replace").strip(), attribute_names(each.get(4, b"")))
        for each in diagnostics
        if each.get(1) == SEVERITY_ERROR
    ]


class Crashed(Exception):
    """The provider panicked or hung. The next call starts it again."""


class RefusingCloud(BaseHTTPRequestHandler):
    """Gives azurerm the token that it starts with and aws the DynamoDB table that it plans with, and refuses all else."""

    def answer(self) -> None:
        body = b"{}"
        if self.path.startswith("/token"):
            claims = base64.urlsafe_b64encode(json.dumps({"oid": NIL_UUID, "tid": NIL_UUID, "appid": NIL_UUID}).encode())
            token = f"e30.{claims.decode().rstrip('=')}.x"
            body = json.dumps({"access_token": token, "token_type": "Bearer", "expires_in": "86400"}).encode()
            self.send_response(200)
        elif self.headers.get("X-Amz-Target", "").endswith(".DescribeTable"):
            self.rfile.read(int(self.headers["Content-Length"]))
            body = json.dumps({"Table": {"TableName": "chosen-id", "TableStatus": "ACTIVE"}}).encode()
            self.send_response(200)
        else:
            self.send_response(403)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST = do_PUT = do_HEAD = do_CONNECT = answer

    def log_message(self, format: str, *args: Any) -> None:
        pass


def offline_settings(name: str, cloud: str) -> Json:
    """The arguments of a provider block with which the provider starts without a cloud."""
    settings: dict[str, Json] = {
        "aws": {
            "access_key": "x",
            "secret_key": "x",
            "max_retries": 1,
            "skip_credentials_validation": True,
            "skip_requesting_account_id": True,
            "skip_metadata_api_check": "true",
        },
        "azurerm": {
            "resource_provider_registrations": "none",
            "use_msi": True,
            "use_cli": False,
            "msi_endpoint": f"{cloud}/token",
            "subscription_id": NIL_UUID,
            "tenant_id": NIL_UUID,
        },
        "google": {"access_token": "x", "region": GOOGLE_REGION, "zone": f"{GOOGLE_REGION}-b"},
        "kubernetes": {"host": cloud},
        "openstack": {"auth_url": f"{cloud}/v3", "delayed_auth": True, "tenant_id": NIL_UUID},
    }
    return settings.get(name, {})


class Provider:
    """A provider's program, which is started when it is first called and after a crash."""

    def __init__(self, binary: Path, cloud: str, home: str) -> None:
        self.binary = binary
        self.cloud = cloud
        self.home = home
        self.protocol = 5
        self.configuration: Json | None = None
        self.process: subprocess.Popen[bytes] | None = None
        self.channel: Any = None

    def start(self) -> None:
        environment = {
            "HOME": self.home,
            "TMPDIR": self.home,
            "TF_PLUGIN_MAGIC_COOKIE": HANDSHAKE,
            "PLUGIN_PROTOCOL_VERSIONS": "5,6",
            "CHECKPOINT_DISABLE": "1",
            "HTTP_PROXY": self.cloud,
            "HTTPS_PROXY": self.cloud,
            "AWS_ENDPOINT_URL": self.cloud,
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_REGION": AWS_REGION,
            "GCE_METADATA_HOST": self.cloud.removeprefix("http://"),
            "GOOGLE_PROJECT": GOOGLE_PROJECT,
            "ARM_PROVIDER_ENHANCED_VALIDATION": "false",
            # Logging and collecting garbage would otherwise take most of the time.
            "TF_LOG_PROVIDER_AWS": "off",
            "TF_LOG_SDK": "off",
            "TF_LOG_SDK_PROTO": "off",
            "TF_LOG_SDK_FRAMEWORK": "off",
            "TF_LOG_SDK_HELPER_SCHEMA": "off",
            "TF_LOG_SDK_MUX": "off",
            "GOGC": "400",
            "GOMAXPROCS": "1",
        }
        self.process = subprocess.Popen([self.binary], env=environment, cwd=self.home, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout
        _, protocol, _, address, *_ = self.process.stdout.readline().decode().split("|")
        self.protocol = int(protocol)
        self.channel = grpc.insecure_channel(f"unix:{address}", NO_SIZE_LIMIT)
        if self.configuration is not None:
            reply = self.call("Configure", message(b"1.11.0", pack(self.configuration)), seconds=None)
            if refusals := errors(reply, 1):
                sys.exit(f"{self.binary.name} refuses its settings: {refusals[0].text}")

    def configure(self, configuration: Json) -> None:
        self.stop()
        self.configuration = configuration

    def stop(self) -> None:
        if self.process:
            self.channel.close()
            self.process.kill()
            self.process.communicate()
            self.process = None

    def call(self, method: str, request: bytes, seconds: float | None = SECONDS_FOR_A_CALL) -> list[tuple[int, Any]]:
        """Call a method by its name in protocol 5, and return the fields of the reply."""
        if not self.process:
            self.start()
        name = RENAMED_IN_6.get(method, method) if self.protocol == 6 else method
        try:
            return list(fields(self.channel.unary_unary(f"/tfplugin{self.protocol}.Provider/{name}")(request, timeout=seconds)))
        except grpc.RpcError as error:
            # Any other status is a refusal by a program that is still running.
            if error.code() in (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.DEADLINE_EXCEEDED):
                self.stop()
            raise Crashed(error.code().name) from error


def leave_network() -> None:
    """Start this program again in a new network namespace, which has nothing but loopback."""
    if "TERRAFORM_CATALOG_ISOLATED" not in os.environ:
        argv = ["unshare", "--net", "--map-root-user", "sh", "-c", 'ip link set lo up && exec "$@"', "sh", *sys.orig_argv]
        os.execvpe(argv[0], argv, os.environ | {"TERRAFORM_CATALOG_ISOLATED": "1"})
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        sys.exit("this network namespace has more than loopback, so no provider is run in it")


@contextmanager
def open_provider(binary: Path) -> Iterator[Provider]:
    """Offer a provider whose endpoints and proxy are a server on loopback. Call leave_network first."""
    with tempfile.TemporaryDirectory(prefix=HOME_PREFIX) as home, ThreadingHTTPServer(("127.0.0.1", 0), RefusingCloud) as cloud:
        threading.Thread(target=cloud.serve_forever, daemon=True).start()
        provider = Provider(binary, f"http://127.0.0.1:{cloud.server_port}", home)
        try:
            yield provider
        finally:
            provider.stop()
            cloud.shutdown()
