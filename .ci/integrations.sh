#!/bin/sh
# Runs the main job as users get it: from the release archive, the GitHub Action and real pre-commit.
set -eu

root=$(pwd)
tools=${CI_TOOLS:-${TMPDIR:-/tmp}/stack-lint-ci}/integrations
.ci/apt-install pre-commit
PATH=$PATH:$tools/bin
command -v actionlint >/dev/null || micromamba create -q -y -p "$tools" -c conda-forge actionlint

scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
# With these, the three builds share what they compile.
GOFLAGS="$(go env GOFLAGS) -trimpath"
export GOFLAGS CGO_ENABLED=0
unset GITHUB_ACTIONS GITLAB_CI ZUUL_BRANCH
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

expect() {
	grep -q -e "$2" "$scratch/output" || {
		echo "$1: the output lacks $2:" >&2
		cat "$scratch/output" >&2
		exit 1
	}
	echo "ok $1"
}

git init -q "$scratch/project"
cd "$scratch/project"
cat >stack.yaml <<'END'
heat_template_version: 2018-08-31
resources:
  web:
    type: OS::Nova::Server
    properties:
      image: debian
      flavor: small
      networks: [{network: private}]
      user_data: {get_file: boot.sh}
END
echo 'echo one' >boot.sh
git add . && git commit -q -m 'Add a server'
echo 'echo two' >>boot.sh

DIST=$scratch/dist "$root/tools/release.sh" --only archive 0.0.0-test "$(go env GOOS)/$(go env GOARCH)" >/dev/null
mkdir "$scratch/unpacked"
tar -C "$scratch/unpacked" --strip-components=1 -xzf "$scratch"/dist/*.tar.gz
"$scratch/unpacked/stack-lint" >"$scratch/output"
expect "release archive" '^boot.sh:.*"web" will be replaced'
"$scratch/unpacked/stack-lint" --version >"$scratch/output"
expect "version" '^stack-lint 0.0.0-test$'

# This is no release commit, so the action builds the program. packages.sh tries the download.
GITHUB_ACTION_PATH=$root RUNNER_TEMP=$scratch GITHUB_STEP_SUMMARY=$scratch/summary INPUT_ARGS='--quiet stack.yaml' \
	INPUT_BASE=HEAD INPUT_FAIL_ON=error INPUT_SARIF_FILE='' bash "$root/tools/action.sh" >"$scratch/output"
expect "action" '^::warning file=boot.sh,'

# A copy of the working tree serves as the action and as the hook's repository.
git init -q "$scratch/hook"
(cd "$root" && tar -cf - action.yml .pre-commit-hooks.yaml go.mod go.sum cmd engine internal lint lsp schema) | tar -C "$scratch/hook" -xf -
mkdir -p "$scratch/hook/.github/workflows"
cat >"$scratch/hook/.github/workflows/check.yml" <<'END'
on: pull_request
jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: ./
        with: {args: ., base: HEAD, fail-on: warning, sarif-file: out.sarif, working-directory: .}
END
(cd "$scratch/hook" && actionlint && git add . && git commit -q -m 'Copy the hook')
echo "ok actionlint"

# The build that the action has just made stands for one from the cache.
find_build() { GITHUB_ACTION_PATH=$scratch/hook RUNNER_TEMP=$scratch bash "$root/tools/action-install.sh" download >"$scratch/output"; }
find_build
expect "action, the same source in another folder has the same build" '^found=true$'
echo >>"$scratch/hook/go.sum"
find_build
expect "action, other source has another" '^found=false$'

cat >.pre-commit-config.yaml <<END
repos:
  - repo: file://$scratch/hook
    rev: $(git -C "$scratch/hook" rev-parse HEAD)
    hooks: [{id: stack-lint}]
END
# pre-commit gives Go a new GOPATH, which would download every module again.
GOMODCACHE=$(go env GOMODCACHE)
export GOMODCACHE PRE_COMMIT_HOME="$scratch/pre-commit" GOTOOLCHAIN=local
pre-commit install >/dev/null
git add .
git commit -m 'Edit the script' >"$scratch/output" 2>&1
expect "pre-commit" '^boot.sh:.*"web" will be replaced'

git init -q --bare "$scratch/remote"
git remote add origin "$scratch/remote"
git push -q origin HEAD~:refs/heads/main HEAD~:refs/heads/topic
pre-commit install --hook-type pre-push --hook-type post-checkout >/dev/null
git branch topic
git checkout -q HEAD~ -- boot.sh
git commit -q --no-verify -m 'Undo the edit'
git push origin topic >"$scratch/output" 2>&1
expect "pre-push, from another branch" '^boot.sh:.*"web" will be replaced'
git checkout -q topic >"$scratch/output" 2>&1
if grep stack-lint "$scratch/output" >&2; then
	echo "the hook ran at a checkout" >&2
	exit 1
fi

git rm -q boot.sh
if git commit -m 'Delete the script' >"$scratch/output" 2>&1; then
	echo "pre-commit let a commit delete a script that is in use" >&2
	exit 1
fi
expect "pre-commit, deleted file" 'missing-file'
