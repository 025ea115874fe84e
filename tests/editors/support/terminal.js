import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { eventually } from "./workspace.js";

/** A modal editor in a tmux window, driven by its keys. */
export class Terminal {
  constructor(workspace) {
    this.workspace = workspace;
  }

  launch(command, columns = 220, rows = 50) {
    const size = ["-x", `${columns}`, "-y", `${rows}`];
    this.tmux("new-session", "-d", ...size, "-c", this.workspace.folder, ...command);
  }

  tmux(...words) {
    const { home, env } = this.workspace;
    const options = ["-u", "-f", "/dev/null", "-S", join(home, "tmux")];
    return execFileSync("tmux", [...options, ...words], { env, encoding: "utf8" });
  }

  async press(...keys) {
    for (const key of keys) {
      this.tmux("send-keys", key);
      // A key that follows Escape at once is read as Alt and that key.
      await sleep(key === "Escape" ? 400 : 50);
    }
  }

  write(text) {
    this.tmux("send-keys", "-l", "--", text);
  }

  async command(line) {
    this.write(`:${line}`);
    await this.press("Enter");
  }

  async insert(text) {
    this.write(`i${text}`);
    await this.press("Escape");
  }

  save() {
    return this.command("write");
  }

  screen() {
    return this.tmux("capture-pane", "-p");
  }

  colouredScreen() {
    return this.tmux("capture-pane", "-p", "-e");
  }

  shows(pattern, seconds) {
    return eventually(() => assert.match(this.screen(), pattern), seconds);
  }

  /** Waits for a name in a menu. In a diagnostic's suggestion it is quoted. */
  offers(name) {
    return this.shows(new RegExp(`(?<!\`)${name}`));
  }

  /** Diagnostics are drawn at the ends of their lines. */
  async problems() {
    return this.screen();
  }

  stop() {
    this.tmux("kill-server");
  }
}
