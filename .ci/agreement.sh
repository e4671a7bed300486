#!/bin/sh
# Grades stack-lint on the recorded cases, and fails unless docs/measurements.md states just that result.
set -eu

.ci/apt-install python3
tools/agreement.py --check
