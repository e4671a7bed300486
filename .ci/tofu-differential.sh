#!/bin/sh
# Has OpenTofu and real providers plan a seeded sample of generated edits, and compares each action with ours.
# Arguments go to the test: -seed=7 -configurations=100
set -eu

prefix=${CI_TOOLS:-${TMPDIR:-/tmp}/stack-lint-ci}/tofu-differential
.ci/apt-install python3-grpcio python3-msgpack iproute2
# The providers are the releases that the catalogue was made from.
providers=$(awk '$2 ~ "/(random|null|time|openstack)$" { sub(".*/", "", $2); print "terraform-provider-" $2 "=" $3 }' \
	internal/platform/terraform/catalog/data/providers.txt)
prefix=$prefix-$(echo "$providers" | cksum | cut -d ' ' -f 1)
if [ ! -x "$prefix/bin/tofu" ]; then
	# shellcheck disable=SC2086 # one package to a word
	micromamba create -q -y -p "$prefix" -c conda-forge --no-deps opentofu=1.11.5 $providers
fi
TOFU=$prefix/bin/tofu TOFU_PLUGINS=$prefix/plugins go test -count=1 -v -run '^TestOpenTofuAgrees' ./internal/platform/terraform "$@"
