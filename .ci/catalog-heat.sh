#!/bin/sh
# Checks that schema/heat.zip is what the generator writes from Debian's Heat.
set -eu

.ci/apt-install python3-heat
/usr/bin/python3 -B tools/catalog/heat_catalog.py --check
