import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";
import { messageOf } from "./errors";

export interface Program {
  path: string;
  /** As `--version` prints it. */
  version: string;
}

const FILE_NAME = process.platform === "win32" ? "callsheet.exe" : "callsheet";

/** The program that the setting names; without one, the extension's own, then the one on PATH. */
export async function findProgram(extensionPath: string): Promise<Program> {
  const setting = vscode.workspace.getConfiguration("callsheet").get("server.path", "").trim();
  if (setting) {
    const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? homedir();
    return probe(resolve(base, setting.replace(/^~(?=[/\\])/, homedir)));
  }
  // A relative entry of PATH would let an untrusted folder supply the program.
  const onPath = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  const paths = [join(extensionPath, "server"), ...onPath].map((it) => join(it, FILE_NAME));
  const failures = [];
  for (const path of paths.filter(existsSync)) {
    try {
      return await probe(path);
    } catch (error) {
      failures.push(messageOf(error));
    }
  }
  throw new Error(failures[0] ?? `${FILE_NAME} is neither in the extension nor on PATH`);
}

async function probe(path: string): Promise<Program> {
  if (!existsSync(path)) {
    throw new Error(`${path} does not exist`);
  }
  const { stdout } = await promisify(execFile)(path, ["--version"], { timeout: 30_000 }).catch(
    (error: unknown) => {
      throw new Error(`${path} does not run (${messageOf(error).trim()})`);
    },
  );
  if (!stdout.startsWith("callsheet ")) {
    throw new Error(`${path} is another program`);
  }
  return { path, version: stdout.trim() };
}
