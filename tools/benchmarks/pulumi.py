"""The plan of a Pulumi program."""

from __future__ import annotations

from .bench import Bench
from .timing import Run, measure


def program(first_name: str) -> str:
    """Return 200 resources: 50 queues, each with a topic, a subscription to it and a parameter."""
    text = "name: benchmark\nruntime: yaml\nresources:\n"
    for i in range(50):
        text += f"""\
  queue{i}:
    type: aws:sqs:Queue
    properties:
      name: {f"queue-{i}" if i else first_name}
      delaySeconds: {i}
      tags:
        team: benchmark
  topic{i}:
    type: aws:sns:Topic
    properties:
      displayName: Topic {i}
  subscription{i}:
    type: aws:sns:TopicSubscription
    properties:
      protocol: sqs
      topic: ${{topic{i}.arn}}
      endpoint: ${{queue{i}.arn}}
  parameter{i}:
    type: aws:ssm:Parameter
    properties:
      type: String
      value: ${{queue{i}.url}}
"""
    return text


def pulumi(bench: Bench) -> None:
    """An edit that replaces one of 200 generated resources, against the bare parse of both versions plus start-up."""
    folder = bench.folder("pulumi", {"old/Pulumi.yaml": program("before"), "new/Pulumi.yaml": program("after")}) / "new"
    runs = [
        Run([bench.lint, "plan", "--base-dir", "../old", "Pulumi.yaml"], folder, [0]),
        Run([bench.bare_parse, "../old/Pulumi.yaml", "Pulumi.yaml"], folder),
        Run([bench.lint, "--version"], folder),
    ]
    ours, bare, start = measure(runs, 51)
    ratio = ours.milliseconds / (bare.milliseconds + start.milliseconds)
    print(f"Pulumi, 200 resources: {ours}; bare parse {bare}; start-up {start}; {ratio:.1f} times their sum")
