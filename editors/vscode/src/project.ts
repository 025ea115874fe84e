import { readdir } from "node:fs/promises";
import { dirname, join } from "node:path";

const ARTIFACTS = [
  "sprint-status.yaml",
  "planning-artifacts",
  "implementation-artifacts",
  "sprint-artifacts",
];
const MARKERS = new Set([
  ...["_bmad", "_bmad-output", ".bmad", "bmad-core", "callsheet.toml", "core-config.yaml"],
  ...["expansion-packs", "module.yaml", "customize.toml", "bmod.toml"],
  ...ARTIFACTS,
]);

/** Whether a file or folder is worth starting the server for. The server has the last word. */
export async function isInProject(path: string): Promise<boolean> {
  const names = await namesIn(path);
  if (names.some((name) => MARKERS.has(name) || name.startsWith(".bmad-"))) {
    return true;
  }
  if (names.includes("docs") && (await holdsArtifacts(join(path, "docs")))) {
    return true;
  }
  return dirname(path) !== path && isInProject(dirname(path));
}

async function holdsArtifacts(docs: string): Promise<boolean> {
  const names = [...(await namesIn(docs)), ...(await namesIn(join(docs, "stories")))];
  return names.some((name) => ARTIFACTS.includes(name) || name.endsWith(".story.md"));
}

function namesIn(folder: string): Promise<string[]> {
  return readdir(folder).catch(() => []);
}
