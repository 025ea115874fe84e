import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../../../packaging/staging.js";
import { Terminal } from "./terminal.js";

const CONFIG = `
[editor]
true-color = true
end-of-line-diagnostics = "hint"
`;

export class Helix extends Terminal {
  async start(...size) {
    const { env } = this.workspace;
    const [shipped, own] = [join(checkout, "editors/helix"), join(env.XDG_CONFIG_HOME, "helix")];
    this.workspace.write(join(own, "config.toml"), CONFIG);
    this.workspace.write(
      join(own, "languages.toml"),
      readFileSync(join(shipped, "languages.toml")),
    );
    execFileSync(join(shipped, "install-grammar"), { env });
    this.launch(["hx"], ...size);
    await this.shows(/\[scratch\]/);
  }

  async open(file, { line, column } = { line: 1, column: 1 }) {
    await this.press("Escape");
    await this.command(`open ${file}:${line}:${column}`);
    await this.showsFile(file);
  }

  showsFile(file, seconds) {
    return this.shows(new RegExp(`NOR .*${file}`), seconds);
  }

  showsReport(pattern) {
    return this.shows(pattern);
  }

  async runAction(title) {
    await this.press("Space", "a");
    await this.shows(new RegExp(title));
    // The menu opens below the cursor's line with its first entry selected.
    const rows = this.screen().split("\n");
    const cursorRow = Number(this.tmux("display-message", "-p", "#{cursor_y}"));
    const steps = rows.findIndex((row) => new RegExp(title).test(row)) - cursorRow - 1;
    await this.press(...Array(steps).fill("Down"), "Enter");
  }

  async complete(name) {
    await this.press("A", "C-x");
    await this.offers(name);
    await this.press("Tab", "Enter", "Escape");
  }

  goToDefinition() {
    return this.press("g", "d");
  }
}
