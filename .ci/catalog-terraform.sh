#!/bin/sh
# Checks that the archives of the small Terraform providers are what the generator writes from conda-forge's builds.
# The large ones take too long.
set -eu

tools=${CI_TOOLS:-${TMPDIR:-/tmp}/stack-lint-ci}/catalog-terraform
.ci/apt-install python3-grpcio python3-msgpack iproute2
for name in random null tls local time openstack; do
	version=$(awk -v name="$name" '$2 ~ "/" name "$" { print $3 }' internal/platform/terraform/catalog/data/providers.txt)
	prefix=$tools/$name-$version
	if [ ! -d "$prefix/plugins" ]; then
		micromamba create -q -y -p "$prefix" -c conda-forge --no-deps "terraform-provider-$name=$version"
	fi
	/usr/bin/python3 -B tools/catalog/terraform.py --check "$prefix/plugins" "$name"
done
