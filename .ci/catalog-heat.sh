#!/bin/sh
# Checks that schema/heat.zip is what the generator writes from Debian's Heat.
set -eu

if ! dpkg -s python3-heat >/dev/null 2>&1; then
	sudo=
	[ "$(id -u)" = 0 ] || sudo=sudo
	$sudo apt-get update -qq
	$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends python3-heat
fi
/usr/bin/python3 -B tools/catalog/heat_catalog.py --check
