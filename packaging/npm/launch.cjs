#!/usr/bin/env node
// Runs the program for this system, and ends as it does.

const { spawn } = require("node:child_process");
const { programPath } = require("./program.cjs");

/** @type {NodeJS.Signals[]} */
const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"];

/** @param {unknown} error */
function fail(error) {
  console.error(`error: ${error instanceof Error ? error.message : error}`);
  process.exitCode = 1;
}

try {
  const program = spawn(programPath(), process.argv.slice(2), { stdio: "inherit" });
  // Otherwise `build --watch` would outlive a launcher that is told to stop.
  for (const signal of SIGNALS) process.on(signal, () => program.kill(signal));
  program.on("error", fail).on("exit", (code, signal) => {
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
    process.exitCode = code ?? 1;
  });
} catch (error) {
  fail(error);
}
