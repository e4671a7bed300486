#!/bin/sh
# Starts the real Heat API and engine on loopback, with no Keystone and no broker,
# and checks `schema pull` and `--base-stack` against them.
set -eu

.ci/apt-install python3-heat python3-heatclient curl

dir=$(mktemp -d)
server=
stop() {
	# setsid has made a process group of Heat and its workers.
	[ -z "$server" ] || kill -s KILL -- "-$server" 2>/dev/null || true
	rm -rf "$dir"
}
trap stop EXIT
trap 'exit 1' INT TERM

port=$(/usr/bin/python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
mkdir "$dir/empty"
cat >"$dir/heat.conf" <<END
[DEFAULT]
host = localhost
transport_url = fake://
num_engine_workers = 1
deferred_auth_method = password
keystone_backend = heat.engine.clients.os.keystone.fake_keystoneclient.FakeKeystoneClient
auth_encryption_key = 00000000000000000000000000000000
environment_dir = $dir/empty
plugin_dirs = $dir/plugins
[heat_all]
enabled_services = api,engine
[heat_api]
bind_host = 127.0.0.1
bind_port = $port
workers = 1
[database]
connection = sqlite:///$dir/heat.db
[paste_deploy]
api_paste_config = $dir/paste.ini
END
cat >"$dir/paste.ini" <<END
[pipeline:heat-api]
pipeline = faults noauth context api
[filter:faults]
paste.filter_factory = heat.common.wsgi:filter_factory
heat.filter_factory = heat.api.openstack:faultwrap_filter
[filter:noauth]
paste.filter_factory = heat.common.noauth:filter_factory
[filter:context]
paste.filter_factory = heat.common.context:ContextMiddleware_filter_factory
[app:api]
paste.app_factory = heat.common.wsgi:app_factory
heat.app_factory = heat.api.openstack.v1:API
END
cp -R lint/internal/cli/testdata/heat-api/plugins "$dir/plugins"

export EVENTLET_NO_GREENDNS=yes no_proxy=127.0.0.1
/usr/bin/python3 -c 'from heat.cmd.manage import main; main()' --config-file "$dir/heat.conf" db_sync >"$dir/log" 2>&1 ||
	{ cat "$dir/log" >&2 && exit 1; }
setsid /usr/bin/python3 -c 'from heat.cmd.all import main; main()' --config-file "$dir/heat.conf" >"$dir/log" 2>&1 &
server=$!

endpoint=http://127.0.0.1:$port/admin
if ! curl -fs -o /dev/null --retry 60 --retry-delay 1 --retry-all-errors --max-time 10 "$endpoint/stacks"; then
	tail -n 40 "$dir/log" >&2
	echo "Heat did not start" >&2
	exit 1
fi

[ $# -gt 0 ] || set -- go test -count=1 -run RealHeat ./lint/internal/cli
STACK_LINT_TEST_HEAT=$endpoint "$@"
