"""How the cost of a plan grows with a stack."""

from __future__ import annotations

from collections.abc import Callable

from .bench import Bench
from .timing import Run, measure


def resources(count: int, define: Callable[[int], str]) -> str:
    return "heat_template_version: wallaby\nresources:\n" + "".join(f"  r{i}: {define(i)}\n" for i in range(count))


def secret(salt: str) -> str:
    return f"{{type: OS::Heat::RandomString, properties: {{salt: {salt}}}}}"


def group(count: int, salt: str) -> str:
    return f"{{type: OS::Heat::ResourceGroup, properties: {{count: {count}, resource_def: {secret(salt + '-%index%')}}}}}"


# Each gives the files of a project of some size, in which the salt is what is edited.
SHAPES: dict[str, Callable[[int, str], dict[str, str]]] = {
    "resources": lambda n, salt: {"stack.yaml": resources(n, lambda _: secret(salt))},
    "group members": lambda n, salt: {"stack.yaml": resources(1, lambda _: group(n, salt))},
    "cascade length": lambda n, salt: {"stack.yaml": resources(n, lambda i: secret(f"{{get_resource: r{i - 1}}}" if i else salt))},
    "files": lambda n, salt: {f"stack{i}.yaml": resources(3, lambda _: secret(salt)) for i in range(n)},
}


def scaling(bench: Bench) -> None:
    """Generated Heat projects of 1,000 and 10,000 parts, in which everything is replaced."""
    for name, shape in SHAPES.items():
        runs = []
        for size in 1000, 10000:
            old = bench.folder(f"{name}-{size}/old", shape(size, "a"))
            new = bench.folder(f"{name}-{size}/new", shape(size, "b"))
            runs.append(Run([bench.lint, "--base-dir", old], new))
        small, large = measure(runs, 5)
        print(f"{name}: 1,000 take {small}; 10,000 take {large}; {large.against(small)}")
