#!/usr/bin/env bash
# Type-checks, lints and packages the VS Code extension.
set -euo pipefail

cd editors/vscode
if [[ ! node_modules/.package-lock.json -nt package-lock.json ]]; then
	npm ci --ignore-scripts
fi
npm run check
npm run package
test -s stack-lint.vsix
