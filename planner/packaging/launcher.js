#!/usr/bin/env node
// The command of the npm package: runs the binary from this system's package, and ends as that does.
"use strict";

const { spawn } = require("node:child_process");
const { constants } = require("node:os");
const path = require("node:path");
const { version, optionalDependencies } = require("../package.json");

const ENVIRONMENT_ERROR = 3; // As ciplan's own exit code.
const REPEAT_MILLISECONDS = 250;
const isWindows = process.platform === "win32";

function fail(message, hint) {
  console.error(`ciplan: error: ${message}\n  hint: ${hint}`);
  process.exit(ENVIRONMENT_ERROR);
}

function findBinary() {
  const name = `ciplan-${process.platform}-${process.arch}`;
  if (!(name in optionalDependencies)) {
    const others = Object.keys(optionalDependencies).join(", ");
    fail(`there is no package ${name}, only ${others}`, "build ciplan from its source: see docs/development.md there");
  }
  const hint = `install ${name}-${version}.tgz from ciplan's release too, and do not omit optional dependencies`;
  let manifest;
  try {
    manifest = require.resolve(`${name}/package.json`);
  } catch {
    fail(`the package ${name}, which holds the binary for this system, is not installed`, hint);
  }
  const found = require(manifest).version;
  if (found !== version) fail(`ciplan is version ${version}, but ${name} is ${found}`, hint);
  return path.join(path.dirname(manifest), "bin", isWindows ? "ciplan.exe" : "ciplan");
}

// `ciplan run` lets its tasks clean up after one signal, and kills them on a second, so each must arrive just once.
// The binary therefore gets a session of its own, where a terminal's Ctrl-C reaches it only through here. A quick
// repeat is dropped: it is the same Ctrl-C, which npx has passed on as well.
let lastSignalTime = -Infinity;
function passOn(signal) {
  // Windows tells every process of the console itself, and `kill` there gives no time to clean up.
  if (isWindows || performance.now() - lastSignalTime < REPEAT_MILLISECONDS) return;
  lastSignalTime = performance.now();
  child.kill(signal);
}

const binary = findBinary();
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP", isWindows ? "SIGBREAK" : "SIGQUIT"]) process.on(signal, passOn);
const child = spawn(binary, process.argv.slice(2), { stdio: "inherit", detached: !isWindows });

child.on("error", (error) => fail(`${binary} cannot be started: ${error.code}`, "install its package again"));
child.on("exit", (code, signal) => {
  process.exitCode = code ?? 128 + constants.signals[signal];
  if (!signal) return;
  // A shell stops its own loop or script only if the command died of the signal.
  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
});
