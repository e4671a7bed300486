#!/usr/bin/env node
// Runs {{.}} from the package for this system.
const { spawn } = require("node:child_process");
const { constants } = require("node:os");

const system = `${process.platform}-${process.arch}`;
const suffix = process.platform === "win32" ? ".exe" : "";

function fail(message) {
  console.error(`{{.}}: ${message}`);
  process.exit(2);
}

let program;
try {
  program = require.resolve(`stack-lint-${system}/bin/{{.}}${suffix}`);
} catch {
  fail(`the package for ${system} is not installed: the release has none, or optional dependencies were left out`);
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM"]) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(error.message));
child.on("exit", (status, signal) => process.exit(status ?? 128 + constants.signals[signal]));
