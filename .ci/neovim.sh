#!/usr/bin/env bash
# Lints the Neovim configuration, and drives real Neovim with it.
set -euo pipefail

tools="${CI_TOOLS:-${TMPDIR:-/tmp}/stack-lint-ci}/neovim"
PATH="$PATH:$tools/bin"
if ! nvim --clean --headless -c 'if has("nvim-0.12") | quit | else | cquit | endif' 2>/dev/null; then
	[[ -x $tools/bin/nvim ]] || micromamba create --quiet --yes --prefix "$tools" --channel conda-forge 'nvim>=0.12'
	PATH="$tools/bin:$PATH"
fi
command -v luacheck >/dev/null || .ci/apt-install lua-check

(cd editors/neovim && luacheck --quiet .)

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/bin/" ./cmd/stack-lsp
check=$PWD/editors/neovim/test/check.lua
mkdir "$scratch/project"
cd "$scratch/project"
export XDG_CONFIG_HOME=$scratch/config XDG_DATA_HOME=$scratch/data XDG_STATE_HOME=$scratch/state XDG_CACHE_HOME=$scratch/cache
PATH="$scratch/bin:$PATH" nvim --clean -n --headless -l "$check"
