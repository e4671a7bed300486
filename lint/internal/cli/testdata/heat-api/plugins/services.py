"""Makes Heat describe the types of every service but Trove, with no catalogue to ask."""

from heat.engine import resource


def is_service_available(cls, context):
    return cls.default_client_name != "trove", "not in this cloud"


resource.Resource.is_service_available = classmethod(is_service_available)
