"""A vendor's plug-in, for the test against the real Heat API."""

import uuid
from typing import ClassVar

from heat.engine import attributes, constraints, properties, resource

Schema = properties.Schema


class Disk(resource.Resource):
    """A disk from Acme."""

    properties_schema: ClassVar = {
        "zone": Schema(Schema.STRING, "Where the disk is.", required=True),
        "size": Schema(
            Schema.INTEGER, default=1, update_allowed=True, constraints=[constraints.Range(1, 100)]
        ),
        "ports": Schema(Schema.LIST, update_allowed=True, schema=Schema(Schema.INTEGER)),
    }
    attributes_schema: ClassVar = {"path": attributes.Schema("The device.")}

    def handle_create(self):
        self.resource_id_set(str(uuid.uuid4()))

    def handle_update(self, json_snippet, tmpl_diff, prop_diff):
        pass


def resource_mapping():
    return {"Acme::Disk": Disk}
