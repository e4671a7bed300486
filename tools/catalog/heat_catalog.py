#!/usr/bin/python3
"""Write schema/heat.zip from the installed Heat (Debian: python3-heat 19).

Only facts are taken: names, types, defaults, constraints and flags.
"""

from __future__ import annotations

import argparse
import logging
import os
import re
import sys
import warnings
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any
from unittest import mock

# Keeps eventlet from loading its own DNS resolver.
os.environ["EVENTLET_NO_GREENDNS"] = "yes"
warnings.simplefilter("ignore")
logging.disable(logging.CRITICAL)

import archive
import heat_facts
import heat_releases
from heat.engine import attributes, constraints, properties, resource, resources
from heat.engine.resources.openstack.heat import none_resource
from heat.version import version_info
from oslo_config import cfg

Json = dict[str, Any]

ARCHIVE = Path(__file__).resolve().parents[2] / "schema" / "heat.zip"
GUIDE = "https://docs.openstack.org/heat/latest/template_guide"

KINDS = {
    "String": "string",
    "Integer": "integer",
    "Number": "number",
    "Boolean": "boolean",
    "List": "array",
    "Map": "object",
}
LENGTHS = {"array": "Items", "object": "Properties"}
# What JSON Schema applies to each kind in Heat's sense; the rest goes in x-constraints.
PLAIN_KEYWORDS = {
    "string": {"enum", "pattern", "x-whole-pattern", "format", "minLength", "maxLength"},
    "integer": {"enum", "minimum", "maximum"},
    "number": {"enum", "minimum", "maximum"},
    "boolean": {"enum"},
    "array": {"minItems", "maxItems"},
    "object": {"minProperties", "maxProperties"},
}
# Before Liberty (5), releases were numbered by date.
DATED_RELEASES = {"2013.1": 0, "2013.2": 1, "2014.1": 2, "2014.2": 3, "2015.1": 4}
ADVICE = re.compile(r"\b[Uu]se (?:the |property |attribute )*`*(\w+(?:::\w+)*)")


def installed_types() -> dict[str, Any]:
    """Return the plug-in class of each built-in type, ignoring this machine's settings."""
    cfg.CONF([], project="heat", default_config_files=[], default_config_dirs=[])
    cfg.CONF.set_override("environment_dir", os.devnull)
    cfg.CONF.set_override("plugin_dirs", [])
    resources.initialise()
    registry = resources.global_env().registry._registry
    return {name: info.value for name, info in sorted(registry.items()) if name != "resources"}


def without_blanks(**members: Any) -> Json:
    """Build an object from the members that say something; x_ names become x- keywords."""
    return {
        name.replace("_", "-") if name.startswith("x_") else name: value
        for name, value in members.items()
        if value
    }


def history(status: Any) -> Iterator[Any]:
    """Yield a support status and those before it."""
    while status is not None:
        yield status
        status = status.previous_status


def major(version: str | None) -> int:
    version = (version or "0").strip()
    return DATED_RELEASES[version] if version in DATED_RELEASES else int(version.split(".")[0])


def support(status: Any, siblings: Mapping[str, Any], own_name: str) -> Json:
    """Describe a name's support. Its successor is the first sibling that a notice advises."""
    first = list(history(status))[-1]
    words = [w for s in history(status) for w in ADVICE.findall(s.message or "")]
    named = [w for w in words if w in siblings and w != own_name]
    fading = status.status in ("DEPRECATED", "HIDDEN")
    return without_blanks(
        status=status.status != "SUPPORTED" and status.status.lower(),
        successor=fading and named and named[0],
        since=first.status in ("SUPPORTED", "UNSUPPORTED") and major(first.version),
    )


def converted(value: Any, kind: str | None) -> Any:
    """Convert a default or an allowed value as Heat does before it uses one."""
    if kind == "string":
        return str(value)
    if kind == "integer":
        return int(value)
    if kind == "number":
        return constraints.Schema.str_to_num(value)
    if kind == "boolean":
        return str(value).lower() == "true"
    return value


def keywords(constraint: Any, kind: str | None) -> Json:
    if isinstance(constraint, constraints.AllowedValues):
        return {"enum": [converted(value, kind) for value in constraint.allowed]}
    if isinstance(constraint, constraints.AllowedPattern):
        return {"pattern": constraint.pattern, "x-whole-pattern": True}
    if isinstance(constraint, constraints.CustomConstraint):
        return {"format": constraint.name}
    if isinstance(constraint, constraints.Length):  # a subclass of Range
        suffix = LENGTHS.get(kind or "", "Length")
    elif isinstance(constraint, constraints.Range):
        suffix = "imum"
    else:
        raise TypeError(f"no keyword for {constraint!r}")
    ends = {"min" + suffix: constraint.min, "max" + suffix: constraint.max}
    return {name: limit for name, limit in ends.items() if limit is not None}


def value_schema(heat_schema: Any, name: str, siblings: Mapping[str, Any]) -> Json:
    source = properties.Schema.from_legacy(heat_schema)
    kind = KINDS.get(source.type)
    status = support(source.support_status, siblings, name)
    if not source.implemented:
        status["status"] = "unimplemented"
    schema = without_blanks(type=kind, x_support=status)
    if source.default is not None:
        schema["default"] = converted(source.default, kind)
    for constraint in source.constraints:
        added = keywords(constraint, kind)
        if added.keys() <= PLAIN_KEYWORDS.get(kind or "", set()) - schema.keys():
            schema |= added
        else:
            schema.setdefault("x-constraints", []).append(added)
    if isinstance(source.schema, constraints.AnyIndexDict):
        schema["items"] = value_schema(source.schema[0], name, {})
    elif source.schema is not None:
        schema |= fields(source.schema)
    return schema


def fields(schemas: Mapping[str, Any]) -> Json:
    required = sorted(name for name, s in properties.schemata(schemas).items() if s.required)
    return {
        "properties": {name: value_schema(s, name, schemas) for name, s in schemas.items()},
        "additionalProperties": False,
        **without_blanks(required=required),
    }


def attribute_schemas(name: str, cls: Any) -> Json:
    schemas = attributes.schemata({**cls.attributes_schema, **cls.base_attributes_schema})
    return {
        attribute: without_blanks(
            type=KINDS.get(schema.type),
            x_support=support(schema.support_status, schemas, attribute),
            x_echo=heat_facts.ECHOES.get((name, attribute)),
        )
        for attribute, schema in schemas.items()
    }


def locate(schema: Json, path: list[str]) -> tuple[str, Json] | None:
    """Return the pointer and schema of a property. Heat's paths leave list items out."""
    pointer = "/properties"
    for step in path:
        if "items" in schema:
            pointer, schema = pointer + "/*", schema["items"]
        known = schema.get("properties", {step: {}})
        if step not in known:
            return None
        pointer, schema = f"{pointer}/{step}", known[step]
    return pointer, schema


def moves(cls: Any) -> Iterator[tuple[list[str], list[str] | None]]:
    """Yield (from, to) for each translation rule that moves or drops a value as it is.

    A type that adds a retired value to a list reshapes it, which is left to the provider.
    """
    plugin = object.__new__(cls)
    plugin.client_plugin = plugin.client = mock.MagicMock()
    every_property_set = mock.MagicMock()
    rules = plugin.translation_rules(every_property_set) or []
    reshapes = any(rule.rule == rule.ADD for rule in rules)
    for rule in rules:
        if rule.rule == rule.REPLACE:
            yield rule.get_value_absolute_path(full_value_name=True), rule.translation_path
        elif rule.rule == rule.DELETE and not reshapes:
            yield rule.translation_path, None


def add_renames(schema: Json, cls: Any) -> None:
    for origin, target in moves(cls):
        old, new = locate(schema, origin), locate(schema, target) if target else None
        if old is None:
            continue
        # Heat may keep the value under the retired name; the two are equivalent.
        if new and "status" in new[1].get("x-support", {}):
            old, new = new, old
        if new and "status" in old[1].get("x-support", {}):
            old[1]["x-support"]["successor"] = new[0].rpartition("/")[2]
        rename = {"from": old[0], **without_blanks(to=new and new[0])}
        schema.setdefault("x-renames", []).append(rename)


def update_rules(cls: Any) -> Json:
    """Heat looks at the flags of top-level properties only."""
    updates = cls.handle_update is not resource.Resource.handle_update
    replacing, immutable = [], []
    for name, schema in sorted(properties.schemata(cls.properties_schema).items()):
        if schema.immutable:
            immutable.append(f"/properties/{name}")
        elif not (updates and (schema.update_allowed or name in cls.update_allowed_properties)):
            replacing.append(f"/properties/{name}")
    return without_blanks(createOnlyProperties=replacing, x_immutable_properties=immutable)


def type_schema(name: str, types: Mapping[str, Any]) -> Json:
    cls = types[name]
    first_name = {c: n for n, c in reversed(list(types.items()))}
    schema = without_blanks(
        typeName=name,
        x_support=support(cls.support_status, types, name),
        x_open_attributes=cls.get_attribute is not resource.Resource.get_attribute,
        x_id_property=heat_facts.ID_PROPERTIES.get(name),
        x_implementation=first_name[cls] != name and first_name[cls],
        x_succeeds=[n for n, c in types.items() if c.check_is_substituted(cls)],
    )
    if issubclass(cls, none_resource.NoneResource):
        return schema | {"x-placeholder": True}
    schema |= fields(cls.properties_schema) | update_rules(cls)
    schema["x-attributes"] = attribute_schemas(name, cls)
    add_renames(schema, cls)
    return schema


def guide_url(schema: Json) -> str | None:
    """Hidden and retired types are not in the guide."""
    name, status = schema["typeName"], schema.get("x-support", {})
    if status.get("status") == "hidden" or "retired" in status:
        return None
    page = "cfn" if name.startswith("AWS::") else "openstack"
    if status.get("status") == "unsupported":
        page = "unsupported"
    return f"{GUIDE}/{page}.html#{name}"


def catalogue() -> list[Json]:
    types = installed_types()
    schemas = {name: type_schema(name, types) for name in types}
    heat_releases.bring_up_to_date(schemas)
    for weight, loses, names in heat_facts.STAKES:
        for name in names:
            schemas[name]["x-stake"] = without_blanks(weight=weight, loses=loses)
    return [s | without_blanks(documentationUrl=guide_url(s)) for s in schemas.values()]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="compare instead of writing")
    check = parser.parse_args().check
    installed = version_info.version_string()
    if major(installed) != heat_releases.BASE:
        parser.error(f"Heat {heat_releases.BASE} is needed, but {installed} is installed")
    if check:
        return 0 if archive.check(ARCHIVE, catalogue()) else 1
    archive.write(ARCHIVE, catalogue())
    return 0


if __name__ == "__main__":
    sys.exit(main())
