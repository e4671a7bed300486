#!/bin/bash
# The last step of action.yml. Its inputs come as variables, so that no text of theirs is read as shell.
set -euo pipefail

# The earlier steps have put the program there. Run alone, this script builds it.
binary=${STACK_LINT_BINARY:-$(bash "$GITHUB_ACTION_PATH/tools/action-install.sh" build)}

separators=$' \t'
[[ ${INPUT_ARGS%$'\n'} != *$'\n'* ]] || separators=
IFS=$separators$'\n'
set -f
# shellcheck disable=SC2086 # the splitting is wanted
set -- $INPUT_ARGS
[[ -z $INPUT_BASE ]] || set -- "--base=$INPUT_BASE" "$@"
[[ -z ${INPUT_NEW_ONLY-} ]] || set -- "--new-only=$INPUT_NEW_ONLY" "$@"

# Code scanning closes the alert of a finding that a later upload lacks, so SARIF keeps the old ones.
[[ -z $INPUT_SARIF_FILE ]] || "$binary" check "$@" --format sarif --fail-on never --new-only=false >"$INPUT_SARIF_FILE"
"$binary" check --format github "--fail-on=$INPUT_FAIL_ON" "$@"
