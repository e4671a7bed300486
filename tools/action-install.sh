#!/bin/bash
# Gets stack-lint for action.yml.
#
#     action-install.sh download   At a release commit, fetches its program and checks the sum. Prints the step's outputs:
#                                  where the program belongs, whether it is there, and the key to cache a build under.
#     action-install.sh build      Compiles the program, unless it is there, and prints its path.
set -euo pipefail
cd "$GITHUB_ACTION_PATH"

case $(uname -s) in
MINGW* | MSYS* | CYGWIN*) os=windows ;;
*) os=$(uname -s | tr '[:upper:]' '[:lower:]') ;;
esac
# The runner knows best: on Windows for Arm, bash itself is emulated.
case ${RUNNER_ARCH:-$(uname -m)} in
X64 | x86_64) arch=amd64 ;;
ARM64 | arm64 | aarch64) arch=arm64 ;;
*) arch=$(uname -m) ;;
esac
program=stack-lint
[[ $os != windows ]] || program+=.exe
sha256=(sha256sum)
[[ $os != darwin ]] || sha256=(shasum -a 256)

# The key comes from the source, since the action's checkout has no commit, and a branch's name stays when it moves.
source_sum=$(find go.mod go.sum cmd engine internal lint lsp schema -type f -print0 | LC_ALL=C sort -z |
	xargs -0 "${sha256[@]}" | "${sha256[@]}")
key=stack-lint-$os-$arch-${source_sum%% *}
folder=$RUNNER_TEMP/$key
binary=$folder/$program
mkdir -p "$folder"

# A file that cannot be had is made up for by a build. A file with another sum stops the job.
download() {
	local sum name actual
	[[ -f .release/SHA256SUMS ]] || return 0
	read -r sum name < <(tr -d '\r' <.release/SHA256SUMS | grep -E "_${os}_$arch\.(tar\.gz|zip)$") || return 0
	local url=${STACK_LINT_DOWNLOADS:-$(tr -d '\r' <.release/url)}
	local archive=$folder/archive
	if ! curl --fail --silent --show-error --location --retry 2 --connect-timeout 20 --max-time 300 \
		--output "$archive" --url "${url%/}/$name"; then
		echo "::notice title=stack-lint::$name could not be downloaded, so a build is used" >&2
		return 0
	fi
	actual=$("${sha256[@]}" <"$archive")
	if [[ ${actual%% *} != "$sum" ]]; then
		echo "::error title=stack-lint::$name does not have the sum that the release recorded" >&2
		exit 1
	fi
	if [[ $os == windows ]]; then
		unzip -p "$archive" "${name%.zip}/$program"
	else
		tar -xzOf "$archive" "${name%.tar.gz}/$program"
	fi >"$folder/unpacked"
	chmod +x "$folder/unpacked"
	mv "$folder/unpacked" "$binary"
}

case ${1-} in
download)
	[[ -x $binary ]] || download
	found=false
	[[ ! -x $binary ]] || found=true
	printf '%s\n' "binary=$binary" "found=$found" "key=$key"
	;;
build)
	[[ -x $binary ]] || CGO_ENABLED=0 GOOS='' GOARCH='' go build -trimpath -buildvcs=false -o "$binary" ./cmd/stack-lint
	echo "$binary"
	;;
*)
	echo "usage: action-install.sh download|build" >&2
	exit 2
	;;
esac
