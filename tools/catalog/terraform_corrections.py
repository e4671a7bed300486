"""What asking a provider cannot show, written by hand."""

from __future__ import annotations

import re
from typing import Any

# constraint.Growing in the Go code: a value that the list lacks may only be newer than the catalogue.
GROWING = "listed-or-newer-value"
GROWING_NAMES = re.compile(
    r"(instance|node|machine|ami|compute|worker|accelerator|gpu)_(type|class|name)s?$"
    r"|(^|_)(runtime|engine|version|region|sku|sku_name|vm_size|security_policy|operating_system)s?$"
)
LONGEST_SETTLED_LIST = 25


def is_growing(name: str, values: list[Any]) -> bool:
    return len(values) > LONGEST_SETTLED_LIST or bool(values and GROWING_NAMES.search(name))


# Values without which a provider will not plan a type, or not as it would a real one, by dotted route.
HINTS: dict[str, dict[str, Any]] = {
    "aws_dynamodb_table": {"hash_key": "sample2", "attribute": 1, "attribute.name": "sample2", "billing_mode": "PAY_PER_REQUEST"},
}

# Values to try for an argument, where those made up from its name and the provider's complaint will not do.
SAMPLES: dict[str, dict[str, list[Any]]] = {}

# Effects that replace the provider's answers.
CHANGES: dict[str, dict[str, str]] = {}
