- id: stack-lint
  name: stack-lint
  description: Check Heat, CloudFormation, Terraform and Pulumi YAML, and warn of the resources that a commit would replace.
  language: golang
  entry: stack-lint --changed --quiet
  # pre-commit passes no deleted files, and scripts count as much as templates, so git is asked instead.
  # For the same reason there is no pattern of files.
  pass_filenames: false
  always_run: true
  # Otherwise a warning, which does not fail the hook, would not be shown.
  verbose: true
  # With no stages it would also run for commit messages and checkouts. These are the names that every version accepts:
  # pre-commit, pre-merge-commit and pre-push came with 3.2.
  stages: [commit, merge-commit, push, manual]
  minimum_pre_commit_version: 3.0.0

# The same hook, installed by pip. At a release's tag it is downloaded, and needs no Go: see tools/pip.
- id: stack-lint-prebuilt
  name: stack-lint
  description: The hook stack-lint, from a release's programs.
  language: python
  entry: stack-lint --changed --quiet
  pass_filenames: false
  always_run: true
  verbose: true
  stages: [commit, merge-commit, push, manual]
  minimum_pre_commit_version: 3.0.0
