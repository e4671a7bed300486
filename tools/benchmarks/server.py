"""Typing in the language server."""

from __future__ import annotations

import json
import statistics
import time

from .bench import AWS, HEAT, Bench
from .editor import Editor
from .timing import Run, measure

CLUSTER = "magnum/magnum/drivers/k8s_fedora_coreos_v1/templates/kubecluster.yaml"
CHOICES = (
    "with_etcd_volume",
    "with_volume",
    "with_private_network",
    "enable_floating_ip",
    "enable_lb_floating_ip",
    "with_master_lb_octavia",
)
# By its defaults the cluster has no resources at all.
DEPLOYMENT = {
    "template": CLUSTER,
    "environments": [f"magnum/magnum/drivers/common/templates/environments/{choice}.yaml" for choice in CHOICES],
    "parameters": {"is_cluster_stack": "true", "master_role": "master", "worker_role": "worker", "nodes_affinity_policy": "anti-affinity"},
}


def open_cluster(bench: Bench) -> tuple[Editor, int, str]:
    """Open the cluster's template in a checkout of all the public templates. Return the line to type in, and its indentation."""
    root = bench.scratch / "editor"
    if not root.exists():
        bench.checkout(root.name, {**bench.stacks(*HEAT, *AWS), ".stack-lint.yaml": json.dumps({"stacks": [DEPLOYMENT]}).encode()})
    lines = (root / CLUSTER).read_text().splitlines()
    line = next(i for i, text in enumerate(lines) if text.strip().startswith("policies: [{get_param"))
    return Editor(bench.server, root, root / CLUSTER), line, lines[line].partition("policies")[0]


def keystrokes(bench: Bench) -> None:
    """From an edit of Magnum's cluster to its warning, and to completion, against the bare parse of the file."""
    editor, line, indent = open_cluster(bench)
    checks, completions = [], []
    for i in range(101):
        start = time.perf_counter()
        editor.replace(line, f"{indent}policies: [affinity]  # {i}")
        if not any(found["code"] == "replacement" for found in editor.diagnostics()):
            raise RuntimeError("the edit drew no replacement warning")
        checks.append((time.perf_counter() - start) * 1000)
    for i in range(101):
        start, typed = time.perf_counter(), f"{indent}policies: [{{get_param: nodes"
        editor.replace(line, f"{typed}}}]  # {i}")
        place = {"textDocument": {"uri": editor.uri}, "position": {"line": line, "character": len(typed)}}
        if not editor.request("textDocument/completion", place)["items"]:
            raise RuntimeError("there was no completion")
        completions.append((time.perf_counter() - start) * 1000)
        time.sleep(0.05)
    editor.close()
    (bare,) = measure([Run([bench.bare_parse, CLUSTER], bench.scratch / "editor")], 101)
    for name, times in ("diagnostics", checks), ("completion", completions):
        median = statistics.median(times)
        print(f"edit to {name}: {median:.1f} ms; a process that parses the file {bare}; {median / bare.milliseconds:.1f} times that")


def endurance(bench: Bench) -> None:
    """The server's memory over 10,000 edits, and its CPU when idle. It takes about five minutes."""
    editor, line, indent = open_cluster(bench)
    for i in range(10000):
        editor.replace(line, f"{indent}policies: [affinity]  # {i}")
        editor.diagnostics()
    time.sleep(30)
    before = editor.cpu_milliseconds()
    time.sleep(30)
    idle = editor.cpu_milliseconds() - before
    print(f"10,000 edits: {editor.peak_megabytes():.0f} MB at the peak; then {idle:.0f} ms of CPU in 30 idle seconds")
    editor.close()
