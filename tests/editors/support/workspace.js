import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { checkout } from "../../../packaging/staging.js";

const program = resolve(checkout, process.env.CALLSHEET_BIN ?? "target/debug/callsheet");
const corpus = resolve(checkout, process.env.CALLSHEET_CORPUS ?? "../shared/corpus");

/** Retries a check until it stops throwing. */
export async function eventually(check, seconds = 40) {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

/** A scratch home with its own copy of the program, and a folder to open in an editor. */
export class Workspace {
  home = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "callsheet-editor-")));
  folder = join(this.home, "work");
  program = join(this.home, "bin/callsheet");
  env = {
    ...process.env,
    HOME: this.home,
    LANG: "C.UTF-8",
    PATH: dirname(this.program) + delimiter + process.env.PATH,
    XDG_CACHE_HOME: join(this.home, "cache"),
    XDG_CONFIG_HOME: join(this.home, "config"),
    XDG_DATA_HOME: join(this.home, "data"),
    XDG_STATE_HOME: join(this.home, "state"),
  };

  constructor() {
    fs.cpSync(program, this.program, { dereference: true });
  }

  /** A v4 install, a v6 install, a sprint, a tracker alone and a plain folder, side by side. */
  static ofCorpus() {
    const workspace = new Workspace();
    fs.cpSync(join(corpus, "v4.44-installed"), workspace.path("v4"), { recursive: true });
    fs.cpSync(join(corpus, "v6.12-installed"), workspace.path("v6"), { recursive: true });
    // The corpus may be read-only.
    execFileSync("chmod", ["-R", "u+w", workspace.folder]);
    workspace.write("plain/notes.md", "# Shopping\n\nSee [[groceries]] for the list.\n");
    workspace.write(
      "bare/_bmad-output/sprint-status.yaml",
      "development_status:\n  1-1-sow: dnoe\n",
    );
    fs.cpSync(join(checkout, "tests/editors/seed-library"), workspace.path("seeds"), {
      recursive: true,
    });
    return workspace;
  }

  path(file) {
    return resolve(this.folder, file);
  }

  read(file) {
    return fs.readFileSync(this.path(file), "utf8");
  }

  write(file, text) {
    fs.mkdirSync(dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text);
  }

  /** Waits until a file matches. */
  holds(file, pattern) {
    return eventually(() => assert.match(this.read(file), pattern));
  }

  /** The place, counted from 1, of the `‸` in a piece of a file's text. */
  find(file, marked) {
    const text = this.read(file);
    const start = text.indexOf(marked.replace("‸", ""));
    assert.notEqual(start, -1, `${file} lacks ${marked}`);
    const lines = text.slice(0, start + marked.indexOf("‸")).split("\n");
    return { line: lines.length, column: lines.at(-1).length + 1 };
  }

  /** The programs in this home that are running. */
  servers() {
    const pids = fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name));
    return pids.flatMap((pid) => {
      try {
        const path = fs.readlinkSync(`/proc/${pid}/exe`);
        return path.startsWith(this.home) ? [path] : [];
      } catch {
        return []; // It has ended, or is another user's.
      }
    });
  }

  /** Tries again, because an editor that is closing still writes its state. */
  remove() {
    return eventually(() => fs.rmSync(this.home, { recursive: true, force: true }));
  }
}
