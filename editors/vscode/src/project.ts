import { readdir } from "node:fs/promises";
import { dirname } from "node:path";

const MARKERS = new Set([
  "_bmad",
  ".bmad",
  "bmad-core",
  "callsheet.toml",
  "core-config.yaml",
  "expansion-packs",
  "module.yaml",
  "customize.toml",
  "bmod.toml",
]);

/** Whether a file or folder is worth starting the server for. The server has the last word. */
export async function isInProject(path: string): Promise<boolean> {
  const names = await readdir(path).catch(() => []);
  if (names.some((name) => MARKERS.has(name) || name.startsWith(".bmad-"))) {
    return true;
  }
  return dirname(path) !== path && isInProject(dirname(path));
}
