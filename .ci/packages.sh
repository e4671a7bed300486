#!/usr/bin/env bash
# Builds a release for this machine, installs it outside the checkout in each way that users can, and runs the example
# with each. A server on loopback stands for the release's downloads, and a local repository for its git host.
set -euo pipefail

root=$(pwd)
ci_tools=${CI_TOOLS:-${TMPDIR:-/tmp}/stack-lint-ci}
.ci/apt-install curl mandoc pre-commit python3-venv rpm unzip
[[ -x $ci_tools/packages/bin/uv ]] || micromamba create -q -y -p "$ci_tools/packages" -c conda-forge uv
[[ editors/vscode/node_modules/.package-lock.json -nt editors/vscode/package-lock.json ]] ||
	(cd editors/vscode && npm ci --ignore-scripts)

scratch=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; wait; chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT
export GOFLAGS="-trimpath -buildvcs=false" CGO_ENABLED=0 GOTOOLCHAIN=local
export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid
export no_proxy=127.0.0.1 PIP_NO_INDEX=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1 VIRTUALENV_NO_PERIODIC_UPDATE=1
unset CI GITHUB_ACTIONS GITLAB_CI ZUUL_BRANCH

fail() {
	echo "$1" >&2
	exit 1
}

# expect NAME PATTERN COMMAND... runs a command that must succeed and print a pattern.
expect() {
	local printed
	printed=$("${@:3}" 2>&1) || fail "$1: it failed: $printed"
	grep -q -e "$2" <<<"$printed" || fail "$1: the output lacks $2: $printed"
	echo "ok $1"
}

# refused NAME PATTERN COMMAND... is the same for one that must fail.
refused() {
	local printed
	! printed=$("${@:3}" 2>&1) || fail "$1: it succeeded: $printed"
	grep -q -e "$2" <<<"$printed" || fail "$1: the output lacks $2: $printed"
	echo "ok $1"
}

# works NAME FOLDER [VERSION] runs the example with the programs in a folder.
works() {
	[[ $("$2/stack-lsp" --version) == "stack-lsp "${3:-$version} ]] || fail "$1: stack-lsp has another version"
	expect "$1" "$loss" env -C "$scratch/shop/edited" "$2/stack-lint" --base-dir ../deployed
}

# The release tool is a module of its own, which the checks of the main one do not reach.
go -C tools/release mod tidy -diff
go -C tools/release test ./...
[[ ! -x $ci_tools/linters/bin/golangci-lint ]] || (cd tools/release && "$ci_tools/linters/bin/golangci-lint" run)

version=1.2.3-rc.1
loss='"orders" will be replaced'
target=$(go env GOOS)/$(go env GOARCH)
dist=$scratch/dist
mkdir "$dist"
cp -R examples/shop "$scratch/shop"
/usr/bin/python3 -u -m http.server --bind 127.0.0.1 --directory "$dist" 0 >"$scratch/server.log" 2>&1 &
server=$!
until downloads=$(grep -m 1 -o 'http://127.0.0.1:[0-9]*' "$scratch/server.log"); do
	kill -0 "$server"
	sleep 0.1
done

# A copy of the working tree is released, so that the tag is not made in this repository.
repository=$scratch/host/stack-lint.git
git init -q "$repository"
git ls-files -z --cached --others --exclude-standard | tar --null --ignore-failed-read -T - -cf - | tar -C "$repository" -xf -
git -C "$repository" add .
git -C "$repository" commit -q -m 'Copy the working tree'
(umask 077 && git clone -q "$repository" "$scratch/elsewhere")

release() {
	echo node_modules >>"$1/.git/info/exclude"
	touch -r "$root/editors/vscode/package-lock.json" "$1/editors/vscode/package-lock.json"
	ln -s "$root/editors/vscode/node_modules" "$1/editors/vscode/"
	DIST=$2 "$1/tools/release.sh" --url https://example.invalid/stack-lint.git --downloads "$downloads" "$version" "$target" >/dev/null
}
release "$repository" "$dist"
cd "$scratch"
(cd "$dist" && sha256sum --check --quiet SHA256SUMS)

# Go takes the module from the local repository, and the others from this machine's cache, which stays as it is.
# Compiling it all under its new name is slow, so that goes on beside the rest, with no optimiser.
go_install() {
	local proxy
	proxy=file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
	GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0="url.file://$repository.insteadOf" GIT_CONFIG_VALUE_0=https://example.invalid/stack-lint \
		GIT_ALLOW_PROTOCOL=file:https GOPROXY=$proxy GONOPROXY=example.invalid GOSUMDB=off GOMODCACHE=$scratch/modules GOBIN=$scratch/go \
		go install -gcflags='example.invalid/...=-N -l' -ldflags='-s -w' "example.invalid/stack-lint.git/cmd/...@v$version"
}
go_install >go.log 2>&1 &
installing=$!

(umask 077 && TZ=Asia/Tokyo release "$scratch/elsewhere" "$scratch/again")
diff "$dist/SHA256SUMS" again/SHA256SUMS
[[ $(git -C "$repository" rev-parse "v$version") == $(git -C elsewhere rev-parse "v$version") ]] || fail "the release commits differ"
echo "ok the same bytes from another folder, time, zone and umask"

mkdir archive
tar -C archive --strip-components=1 -xzf "$dist"/*.tar.gz
expect "archive, by its README" "$loss" env -C archive sh -ec "$(grep -A 1 '^    cd ' archive/README.md)"
for module in $(go version -m archive/stack-lint archive/stack-lsp | awk '$1 == "dep" { print $2 }'); do
	grep -A 1 "^$module v" archive/NOTICES.txt | grep -q 'Licence: .' || fail "the notices lack $module"
done
mandoc -T lint -W warning archive/man/*.1
for flag in $(archive/stack-lsp -h 2>&1 | awk '/^  -/ { print $1 }'); do
	grep -q -F -e "${flag//-/\\-}" archive/man/stack-lsp.1 || fail "stack-lsp.1 lacks $flag"
done
echo "ok notices and manual pages"

mkdir -p deb/var/lib/dpkg
PATH=$PATH:/usr/sbin:/sbin dpkg --root="$scratch/deb" --log=/dev/null --force-not-root --path-include='*' --install "$dist"/*.deb >/dev/null
rpm --install --dbpath "$scratch/rpmdb" --badreloc --relocate "/usr=$scratch/rpm/usr" --nodeps "$dist"/*.rpm 2>rpm.log || fail "$(<rpm.log)"
# Debian has no apk, so that package is only unpacked.
mkdir apk
tar -C apk --warning=no-unknown-keyword -xzf "$dist"/*.apk
for kind in deb rpm apk; do
	works "$kind" "$scratch/$kind/usr/bin"
	expect "$kind, manual page" 'base-dir' mandoc -T html "$kind/usr/share/man/man1/stack-lint-plan.1.gz"
	expect "$kind, completion" 'stack-lint' bash -c ". $kind/usr/share/bash-completion/completions/stack-lint && complete -p"
done

for extension in "$dist"/*.vsix; do
	unzip -q -o -d vsix "$extension"
	expect "${extension##*/}" "$version" vsix/extension/server/stack-lsp --version
done
"$root/editors/vscode/node_modules/.bin/esbuild" --log-level=error --format=cjs --outfile=server.cjs "$root/editors/vscode/src/server.ts"
expect "the extension finds its own server first" '^vsix/extension/server/stack-lsp$' \
	env PATH="$scratch/archive:$PATH" node -p 'require("./server.cjs").findServer("", undefined, "vsix/extension")'

/usr/bin/python3 -m venv venv
venv/bin/pip install -q "git+file://$repository"
works "pip, from a git URL, compiled" "$scratch/venv/bin" '0.0.0-g*'

# Nothing from here on may need Go.
mkdir no-go
printf '#!/bin/sh\necho "Go was run" >&2\nexit 1\n' >no-go/go
chmod +x no-go/go
PATH=$scratch/no-go:$PATH

venv/bin/pip install -q "$dist"/*.whl
works "pip, the wheel" "$scratch/venv/bin"
UV_TOOL_DIR=$scratch/uv/tools UV_TOOL_BIN_DIR=$scratch/uv/bin "$ci_tools/packages/bin/uv" tool install --quiet \
	--no-cache --no-index --no-python-downloads --python /usr/bin/python3 "git+file://$repository@v$version"
works "uv, from a git URL, downloaded" "$scratch/uv/bin"

npm=(npm --silent --no-audit --no-fund --no-update-notifier --cache "$scratch/npm-cache" --registry "$downloads/no-registry")
"${npm[@]}" install --global --prefix "$scratch/npm" "$dist"/stack-lint-linux-*.tgz
works "npm, one system's package" "$scratch/npm/bin"
"${npm[@]}" install --prefix "$scratch/app" --save-dev "$downloads/stack-lint-$version.tgz"
works "npm, the package for every system" "$scratch/app/node_modules/.bin"
refused "npm, its exit status" "$loss" env -C shop/edited "$scratch/app/node_modules/stack-lint/bin/stack-lint.js" \
	--base-dir ../deployed --fail-on warning

git init -q project
cp -R shop/deployed/. project
cat >project/.pre-commit-config.yaml <<END
repos:
  - repo: file://$repository
    rev: v$version
    hooks: [{id: stack-lint-prebuilt}]
END
git -C project add .
git -C project commit -q -m 'Add the shop'
cp -R shop/edited/. project
git -C project add .
expect "pre-commit, prebuilt" "$loss" env -C project PRE_COMMIT_HOME="$scratch/pre-commit" pre-commit run

mkdir action
git -C "$repository" archive "v$version" | tar -C action -xf -
export GITHUB_ACTION_PATH=$scratch/action
download() { RUNNER_TEMP=$(mktemp -d -p "$scratch") bash action/tools/action-install.sh download; }
binary=$(download | sed -n 's/^binary=//p')
expect "action, downloaded" "^::warning .*$loss" env -C project STACK_LINT_BINARY="$binary" INPUT_ARGS= INPUT_BASE=HEAD \
	INPUT_FAIL_ON=error INPUT_SARIF_FILE= GITHUB_STEP_SUMMARY="$scratch/summary" bash "$scratch/action/tools/action.sh"
STACK_LINT_DOWNLOADS=$downloads/missing expect "action, nothing to download" '^found=false$' download

for file in "$dist"/*.tar.gz "$dist"/*.whl; do
	echo >>"$file"
done
refused "action, another sum" 'does not have the sum' download
refused "pip, another sum" 'does not have the sum' venv/bin/pip install "$scratch/action"

wait "$installing" || fail "go install failed: $(<go.log)"
works "go install, from a git URL" "$scratch/go" "v$version"
