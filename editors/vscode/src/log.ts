import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import type * as vscode from "vscode";

/** Copies the server's log to the channel, which would otherwise call every line an error. */
export function copyLog(input: Readable, channel: vscode.LogOutputChannel): void {
  createInterface({ input }).on("line", (line) => {
    const [, level, text = line] = /^\S+ +([A-Z]+) (.*)/.exec(line) ?? [];
    if (level === undefined || level === "ERROR") {
      channel.error(text);
    } else if (level === "WARN") {
      channel.warn(text);
    } else {
      channel.info(text);
    }
  });
}
