"""Make up what a cloud answers when a resource is created: its planned state, with the unknowns filled in."""

from __future__ import annotations

import uuid
from collections.abc import Callable
from typing import Any

from terraform_protocol import AWS_REGION, GOOGLE_PROJECT, NIL_UUID, Json, is_unknown
from terraform_schema import Body

# Gives a value for an attribute's name and the kind of its type.
Inventor = Callable[[str, str], Any]

# azurerm takes apart the ids that its resources are given.
AZURE_PATHS = {
    "azurerm_resource_group": "",
    "azurerm_managed_disk": "/providers/Microsoft.Compute/disks/{name}",
    "azurerm_mssql_server": "/providers/Microsoft.Sql/servers/{name}",
    "azurerm_postgresql_flexible_server": "/providers/Microsoft.DBforPostgreSQL/flexibleServers/{name}",
    "azurerm_storage_account": "/providers/Microsoft.Storage/storageAccounts/{name}",
}
ZEROS: Json = {"number": 0, "bool": False, "list": [], "set": [], "map": {}}


def type_of(body: Body) -> Any:
    """Write a body's type in go-cty's notation."""
    types = {}
    for name, member in body.members.items():
        if member.body is None:
            types[name] = member.type
        elif member.nesting in ("single", "group"):
            types[name] = type_of(member.body)
        else:
            types[name] = [member.nesting, type_of(member.body)]
    return ["object", types]


def fill(value: Any, notation: Any, name: str, invent: Inventor) -> Any:
    """Replace every unknown in a planned value."""
    kind = notation[0] if isinstance(notation, list) else notation
    if is_unknown(value):
        return invent(name, kind)
    if value is None or not isinstance(notation, list):
        return value
    if kind == "object":
        return {key: fill(item, notation[1][key], key, invent) for key, item in value.items()}
    if kind == "map":
        return {key: fill(item, notation[1], name, invent) for key, item in value.items()}
    return [fill(item, notation[1], name, invent) for item in value]


def invent_state(resource_type: str, body: Body, planned: Json, computed: Json) -> Any:
    """Fill a planned state from `computed`, and else in shapes that other resources' validators accept."""
    unique = uuid.uuid4()
    word = f"x{unique.hex[:12]}"
    label = planned["name"] if isinstance(planned.get("name"), str) else word

    def invent(name: str, kind: str) -> Any:
        if name in computed:
            return computed[name]
        if kind != "string":
            return ZEROS.get(kind)
        if name == "id" and resource_type in AZURE_PATHS:
            group = planned.get("resource_group_name", label)
            return f"/subscriptions/{NIL_UUID}/resourceGroups/{group}" + AZURE_PATHS[resource_type].format(name=label)
        if name in ("id", "self_link") and resource_type.startswith("google_"):
            return f"projects/{GOOGLE_PROJECT}/global/{resource_type.rsplit('_', 1)[1]}s/{label}"
        if name == "arn":
            return f"arn:aws:{resource_type.split('_')[1]}:{AWS_REGION}:123456789012:item/{label}"
        return str(unique) if name == "id" else word

    return fill(planned, type_of(body), "", invent)
