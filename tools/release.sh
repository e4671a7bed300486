#!/bin/sh
# Builds a release's archives and packages, with their checksums. It needs Go and git, and npm for the .vsix files.
#
#     tools/release.sh [--only KINDS] [--url URL [--downloads URL]] VERSION [OS/ARCH...]
#
# They go to dist/, or to $DIST. docs/install.md has the rest.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset GOOS GOARCH
CGO_ENABLED=0 GOWORK=off go build -C "$root/tools/release" -trimpath -buildvcs=false -o "$scratch/" .
"$scratch/release" --root "$root" --dist "${DIST:-$root/dist}" "$@"
