"""The start of the programs, and Heat and CloudFormation on the command line."""

from __future__ import annotations

from pathlib import Path

from measuring import ROOT

from .bench import AWS, HEAT, Bench, is_template_or_environment
from .timing import Run, measure

HEAT_TEMPLATE = "heat-templates/hot/servers_in_new_neutron_net.yaml"
AWS_TEMPLATE = "aws-samples/EC2/EC2InstanceWithSecurityGroupSample.yaml"


def start(bench: Bench) -> None:
    """Both programs print their version, beside a Go program that does nothing."""
    commands: dict[str, list[Path | str]] = {
        "stack-lint": [bench.lint, "--version"],
        "stack-lsp": [bench.server, "--version"],
        "the bare parse of no file": [bench.bare_parse],
    }
    costs = measure([Run(command, bench.scratch) for command in commands.values()], 101)
    for (name, command), cost in zip(commands.items(), costs, strict=True):
        print(f"start-up of {name}: {cost}; {Path(command[0]).stat().st_size / 2**20:.1f} MB on disk")


def folders(bench: Bench) -> None:
    """Public Heat and CloudFormation repositories, against the bare parse of their templates and environments."""
    for name, repositories in ("Heat", HEAT), ("AWS", AWS):
        files = bench.stacks(*repositories)
        folder = bench.folder(name, files)
        parsed = [path for path, text in files.items() if is_template_or_environment(Path(path), text)]
        ours, bare = measure([Run([bench.lint, "--no-base"], folder), Run([bench.bare_parse, *parsed], folder)], 15)
        print(f"{name} folder, {len(parsed)} files: {ours}; bare parse {bare}; {ours.against(bare)}")


def single(bench: Bench) -> None:
    """One template, beside Heat and cfn-lint."""
    files = bench.stacks(*HEAT, *AWS)
    repository = bench.checkout("all", files)
    rivals = [("Heat", HEAT_TEMPLATE, Run(["/usr/bin/python3", ROOT / "tools/oracle/heat_validate.py", HEAT_TEMPLATE], repository, [0]))]
    if bench.cfn_lint:
        script = "from cfnlint.runner import main; main()"
        # Its exit status has a bit for each kind of finding.
        run = Run([bench.cfn_lint, "-c", script, "-r", "us-east-1", "-t", AWS_TEMPLATE], repository, range(0, 16, 2))
        rivals.append(("cfn-lint", AWS_TEMPLATE, run))
    for name, template, rival in rivals:
        alone = bench.checkout(f"only-{name}", {template: files[template]})
        ways = {
            "--isolated --no-base": Run([bench.lint, "--isolated", "--no-base", template], repository, repeats=9),
            "no flags, in a checkout of its own": Run([bench.lint, template], alone, repeats=9),
            f"no flags, in a checkout of {len(files)} files": Run([bench.lint, template], repository, repeats=9),
        }
        # This is less than any search for the template's parents has to do.
        search = Run(["git", "grep", "--untracked", "-lF", Path(template).name], repository, repeats=9)
        theirs, searched, *costs = measure([rival, search, *ways.values()], 5)
        print(f"one template, {name}: {theirs}")
        print(f"  git grep for its name: {searched}; {searched.faster_than(theirs)}")
        for way, ours in zip(ways, costs, strict=True):
            print(f"  stack-lint, {way}: {ours}; {ours.faster_than(theirs)}")
