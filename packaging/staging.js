import { chmodSync, cpSync, existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const checkout = fileURLToPath(new URL("..", import.meta.url));

/** This machine, named as both npm and VS Code name it. */
export const hostPlatform = `${process.platform}-${process.arch}`;

/**
 * Assembles a package in a scratch folder that already holds the licence.
 * @param {(stage: string) => void | Promise<void>} assemble
 */
export async function staged(assemble) {
  const stage = mkdtempSync(join(tmpdir(), "callsheet-package-"));
  try {
    cpSync(join(checkout, "LICENSE"), join(stage, "LICENSE"));
    await assemble(stage);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    process.exitCode = 1;
  } finally {
    rmSync(stage, { recursive: true });
  }
}

/**
 * @param {string} program
 * @param {string} platform
 * @param {string} folder
 */
export function copyProgram(program, platform, folder) {
  if (!existsSync(program)) {
    throw new Error(`${program} does not exist. Build it with \`cargo build --release\`.`);
  }
  const copy = join(folder, platform.startsWith("win32") ? "callsheet.exe" : "callsheet");
  cpSync(program, copy, { dereference: true });
  chmodSync(copy, 0o755);
}

export const releaseProgram = join(
  checkout,
  "target/release",
  process.platform === "win32" ? "callsheet.exe" : "callsheet",
);
