#!/bin/sh
# Has Debian's Heat judge generated templates, and compares its verdicts and its functions' results with ours.
set -eu

if ! dpkg -s python3-heat python3-heatclient >/dev/null 2>&1; then
	sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	$sudo apt-get update -qq
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends python3-heat python3-heatclient
fi
HEAT_PYTHON=/usr/bin/python3 go test -count=1 -run '^TestHeatAgrees' ./engine/internal/analysis "$@"
