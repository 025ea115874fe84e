import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { checkout } from "../../../packaging/staging.js";
import { Terminal } from "./terminal.js";

// The first two lines are the documented set-up; the rest is taste.
const INIT = `
vim.opt.runtimepath:append(${JSON.stringify(join(checkout, "editors/neovim"))})
vim.lsp.enable('callsheet')
vim.lsp.config('callsheet', { cmd_env = { CALLSHEET_LOG = 'debug' } })
vim.diagnostic.config({ virtual_text = true })
vim.o.completeopt = 'menuone,noinsert'
vim.o.swapfile = false
vim.o.termguicolors = true
`;

export class Neovim extends Terminal {
  async start(...size) {
    const { env } = this.workspace;
    this.workspace.write(join(env.XDG_CONFIG_HOME, "nvim/init.lua"), INIT);
    execFileSync("nvim", ["--headless", "+Callsheet build-grammar", "+quit"], {
      env,
      stdio: "pipe",
    });
    this.launch(["nvim"], ...size);
    await this.shows(/No Name/);
  }

  async open(file, { line, column } = { line: 1, column: 1 }) {
    await this.press("Escape");
    await this.command(`edit ${file} | call cursor(${line}, ${column}) | normal! zz`);
    await this.showsFile(file);
  }

  /** What a message says after its first line is in the quickfix list, and no key is awaited. */
  async tells(pattern) {
    await this.shows(new RegExp(`${pattern.source}[^]*Quickfix List`));
    assert.doesNotMatch(this.screen(), /Press ENTER/);
    await this.command("cclose");
  }

  showsFile(file, seconds) {
    return this.shows(new RegExp(`^\\S*${file} .* \\d+,\\d`, "m"), seconds);
  }

  /** Closes its window afterwards. */
  async showsReport(pattern) {
    await this.shows(pattern);
    await this.command("quit");
  }

  async choose(title) {
    const entry = new RegExp(`(\\d+): ${title}`);
    await this.shows(entry);
    this.write(entry.exec(this.screen())[1]);
    await this.press("Enter");
  }

  /** Holds back later keys until the server is attached, which follows the opening of a file. */
  attached() {
    return this.command(
      "lua vim.wait(4e4, function() return #vim.lsp.get_clients({bufnr=0}) > 0 end)",
    );
  }

  async runAction(title) {
    await this.attached();
    this.write("gra");
    await this.choose(title);
  }

  async complete(name) {
    await this.press("A", "C-x", "C-o");
    await this.offers(name);
    await this.press("C-y", "Escape");
  }

  async goToDefinition() {
    await this.attached();
    await this.press("C-]");
  }
}
