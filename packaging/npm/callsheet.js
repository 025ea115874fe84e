#!/usr/bin/env node
// Runs the native program for this machine, passing on its streams, signals and exit status.

import { spawn } from "node:child_process";
import { existsSync, readdirSync } from "node:fs";
import { constants } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const programs = fileURLToPath(new URL("programs", import.meta.url));
const platform = `${process.platform}-${process.arch}`;
const name = process.platform === "win32" ? "callsheet.exe" : "callsheet";
// Windows on Arm runs x64 programs.
const isEmulated = platform === "win32-arm64" && !existsSync(join(programs, platform));
const program = join(programs, isEmulated ? "win32-x64" : platform, name);

/** @param {string} cause */
function fail(cause) {
  console.error(`callsheet: ${cause}; build it from source with \`cargo install\``);
  process.exit(2);
}

if (!existsSync(program)) {
  const carried = existsSync(programs) ? readdirSync(programs).join(", ") : "none";
  fail(`this package has no program for ${platform} (it has: ${carried})`);
}

const child = spawn(program, process.argv.slice(2), { stdio: "inherit" });
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
child.on("error", (error) => fail(`${program} does not run on this system (${error.message})`));
child.on("exit", (status, signal) =>
  process.exit(signal ? 128 + constants.signals[signal] : status),
);
