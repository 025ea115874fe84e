// Packs the npm package with one program for each platform given, by default this machine's.
// Usage: node packaging/tarball.js [--out FOLDER] [[PLATFORM=]PROGRAM]...

import { execSync } from "node:child_process";
import { cpSync, mkdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { checkout, copyProgram, hostPlatform, releaseProgram, staged } from "./staging.js";

const { values, positionals } = parseArgs({
  options: { out: { type: "string", default: "." } },
  allowPositionals: true,
});

await staged((stage) => {
  cpSync(join(checkout, "packaging/npm"), stage, { recursive: true });
  for (const given of positionals.length > 0 ? positionals : [releaseProgram]) {
    const [, platform = hostPlatform, program = given] = /^(\w+-\w+)=(.+)$/.exec(given) ?? [];
    copyProgram(program, platform, join(stage, "programs", platform));
  }
  mkdirSync(values.out, { recursive: true });
  // Through a shell, because npm is a batch file on Windows.
  execSync("npm pack --loglevel=warn", {
    cwd: stage,
    env: { ...process.env, npm_config_pack_destination: resolve(values.out) },
    stdio: "inherit",
  });
});
