#!/bin/sh
# Builds the release archives and their checksums. It needs Go, tar and zip.
#
#     tools/release.sh VERSION [OS/ARCH...]
#
# They go to dist/, or to $DIST.
set -eu

case ${1:-} in
'' | -* | *[!0-9A-Za-z.+-]*)
	echo "usage: tools/release.sh VERSION [OS/ARCH...]" >&2
	exit 2
	;;
esac
version=$1
shift
[ $# -gt 0 ] || set -- linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "${DIST:=$root/dist}"
dist=$(cd "$DIST" && pwd)
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
cd "$root"
export CGO_ENABLED=0
unset GOOS GOARCH

mkdir "$stage/completions"
go build -trimpath -o "$stage/native/" ./cmd/stack-lint
for shell in bash zsh fish powershell; do
	"$stage/native/stack-lint" completion $shell >"$stage/completions/stack-lint.$shell"
done
"$stage/native/stack-lint" schema config >"$stage/stack-lint.schema.json"

for target; do
	export GOOS="${target%/*}" GOARCH="${target#*/}"
	name=stack-lint_${version}_${GOOS}_$GOARCH
	go build -trimpath -ldflags "-s -w -X stack-lint/internal/version.release=$version" -o "$stage/$name/" ./cmd/...
	cp -R LICENSE README.md docs examples "$stage/completions" "$stage/stack-lint.schema.json" "$stage/$name/"
	mkdir "$stage/$name/editors"
	cp -R editors/emacs editors/helix editors/neovim "$stage/$name/editors/"
	# The licences of what is linked in travel with the programs.
	{
		echo "go $(go env GOROOT)"
		go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/...
	} | sort -u |
		while read -r module dir; do
			mkdir -p "$stage/$name/licenses/$module"
			find "$dir/" -maxdepth 1 -type f \( -iname 'licen[cs]e*' -o -iname 'notice*' -o -iname 'copying*' \) \
				-exec cp {} "$stage/$name/licenses/$module/" \;
		done
	chmod -R u+w "$stage/$name"
	if [ "$GOOS" = windows ]; then
		archive=$name.zip
		(cd "$stage" && zip -qr "$archive" "$name")
	else
		archive=$name.tar.gz
		tar -C "$stage" -czf "$stage/$archive" "$name"
	fi
	mv "$stage/$archive" "$dist/"
	echo "$dist/$archive"
done

cd "$dist"
if command -v sha256sum >/dev/null; then
	sha256sum "stack-lint_${version}_"* >SHA256SUMS
else
	shasum -a 256 "stack-lint_${version}_"* >SHA256SUMS
fi
