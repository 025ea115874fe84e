import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { basename, join } from "node:path";
import { chromium } from "playwright-core";
import { checkout } from "../../../packaging/staging.js";
import { eventually } from "./workspace.js";

const SETTINGS = {
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "git.enabled": false,
  "workbench.colorTheme": "Default Dark Modern",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.startupEditor": "none",
};
const SERVER_FLAGS = [
  ...["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-proxy"],
  ...["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"],
];
const BROWSER_FLAGS = [
  ...["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"],
  ...["--disable-background-networking", "--disable-component-update"],
];

/** VS Code with the packaged extension, served by code-server and driven in Chromium. */
export class VsCode {
  constructor(workspace) {
    this.workspace = workspace;
  }

  async start(viewport = { width: 1400, height: 900 }) {
    const origin = await this.serve();
    this.browser = await chromium.launch({
      executablePath: execFileSync("sh", ["-c", "command -v chromium"]).toString().trim(),
      args: BROWSER_FLAGS,
    });
    this.page = await this.browser.newPage({ viewport });
    this.page.setDefaultTimeout(40_000);
    await this.page.route(
      (url) => url.origin !== origin,
      (route) => route.abort(),
    );
    await this.page.goto(`${origin}/?folder=${this.workspace.folder}`, { timeout: 120_000 });
    await this.page.locator(".explorer-item").first().waitFor({ timeout: 120_000 });
  }

  async serve() {
    const { home, program } = this.workspace;
    const env = { ...this.workspace.env, EXTENSIONS_GALLERY: "{}" };
    const folders = ["--user-data-dir", `${home}/user`, "--extensions-dir", `${home}/extensions`];
    const vsix = join(home, "callsheet.vsix");
    const pack = [join(checkout, "packaging/vsix.js"), "--program", program, "--out", vsix];
    execFileSync(process.execPath, pack);
    execFileSync("code-server", [...folders, "--install-extension", vsix], { env });
    this.workspace.write(join(home, "user/User/settings.json"), JSON.stringify(SETTINGS));
    this.configure({});
    // Extensions get the PATH of a login shell.
    this.workspace.write(join(home, ".profile"), `export PATH='${env.PATH}'\n`);

    // In a process group of its own, because extension hosts outlive the browser.
    this.server = spawn("code-server", [...folders, ...SERVER_FLAGS], { env, detached: true });
    let log = "";
    this.server.stdout.on("data", (text) => (log += text));
    this.server.stderr.on("data", (text) => (log += text));
    const listening = /listening on (http:\/\/127\.0\.0\.1:\d+)/;
    await eventually(() => assert.match(log, listening));
    return listening.exec(log)[1];
  }

  /** Replaces the settings of the machine that the extension runs on. */
  configure(settings) {
    const file = join(this.workspace.home, "user/Machine/settings.json");
    this.workspace.write(file, JSON.stringify(settings));
  }

  /** Waits until VS Code has activated the extension, which can take long on a busy machine. */
  loaded() {
    const logs = join(this.workspace.home, "user/logs");
    const search = ["-rq", "_doActivateExtension callsheet.callsheet", logs];
    return eventually(() => execFileSync("grep", search), 120);
  }

  press(key) {
    return this.page.keyboard.press(key);
  }

  /**
   * Types into the quick input and takes the first row, once that holds `label`. It clicks, because
   * Enter would go into the document if the list had just closed.
   */
  async pick(text, label = text) {
    const soon = { timeout: 8000 };
    await this.page.locator(".quick-input-box input").fill(text, soon);
    const row = this.page.locator(".quick-input-list .focused", { hasText: label });
    await row.locator(".label-name").first().click(soon);
  }

  /** Tries again, because an editor that opens late closes the palette. */
  fromPalette(text, label) {
    return eventually(async () => {
      // An open palette does not learn of commands that have become available.
      if (await this.page.locator(".quick-input-widget").isVisible()) await this.press("Escape");
      await this.press("F1");
      await this.pick(text, label);
    });
  }

  command(title) {
    return this.fromPalette(`>${title}`, title);
  }

  /** Tries again, because a tab that reloads from the disk moves the cursor. */
  open(file, { line, column } = { line: 1, column: 1 }) {
    const cursor = this.page.locator(".statusbar", { hasText: `Ln ${line}, Col ${column}` });
    return eventually(async () => {
      await this.fromPalette(`${this.workspace.path(file)}:${line}:${column}`, basename(file));
      await this.showsFile(file);
      await cursor.waitFor({ timeout: 8000 });
    }, 60);
  }

  showsFile(file, seconds = 40) {
    const editor = `.editor-group-container.active .monaco-editor[data-uri$="${file}"]`;
    return this.page.locator(editor).waitFor({ timeout: seconds * 1000 });
  }

  /** Waits for the last step of a command that adds lines: the cursor is put on them. */
  async showsAdded(file, marked) {
    await this.showsFile(file);
    const { line } = this.workspace.find(file, marked);
    await this.shows(".statusbar", new RegExp(`Ln ${line},`));
  }

  /** The text of every match of a selector that is in view. A closed widget keeps its last text. */
  async text(selector) {
    const texts = await this.page.locator(selector).filter({ visible: true }).allInnerTexts();
    return texts.join("\n").replaceAll("\u00a0", " ");
  }

  shows(selector, pattern) {
    return eventually(async () => assert.match(await this.text(selector), pattern));
  }

  showsReport(pattern) {
    return this.shows(".editor-group-container.active .view-lines", pattern);
  }

  /** A row of the Sprint view, which is shown if it is hidden. */
  sprintRow(text, seconds = 40) {
    const view = this.page.locator(".sidebar .customview-tree");
    const row = view.locator(".monaco-list-row", { hasText: text });
    return eventually(async () => {
      if (!(await view.isVisible())) await this.command("Callsheet: Show Sprint");
      // The tooltip of a row under the pointer would cover its neighbours.
      await this.page.mouse.move(0, 0);
      await row.waitFor({ timeout: 4000 }).catch(async () => {
        assert.fail(`no row ${text} among:\n${await this.text(".customview-tree")}`);
      });
      return row;
    }, seconds);
  }

  /** Presses a button of a row of the Sprint view. Tries again, because the view is redrawn. */
  onSprintRow(text, name) {
    return eventually(async () => {
      const row = await this.sprintRow(text);
      await row.hover({ timeout: 4000 });
      await row.getByRole("button", { name }).click({ timeout: 4000 });
    });
  }

  /** Types into the input box, once that shows `prompt`. */
  async answer(prompt, text) {
    await this.shows(".quick-input-message", prompt);
    // A tab that opens late takes the focus.
    const input = this.page.locator(".quick-input-box input");
    await input.focus();
    await this.insert(text);
    await input.press("Enter");
  }

  /** Does `act` until it opens the quick input. A click is lost if its row is redrawn under it. */
  untilAsked(act) {
    return eventually(async () => {
      await act();
      await this.page.locator(".quick-input-widget").waitFor({ timeout: 8000 });
    }, 60);
  }

  /** The page of the graph that is in view. */
  graph() {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  insert(text) {
    return this.page.keyboard.type(text);
  }

  /** Waits for the write, which would clash with a test's own next one. */
  async save() {
    await this.press("Control+s");
    const unsaved = this.page.locator(".editor-group-container.active .tab.active.dirty");
    await unsaved.waitFor({ state: "detached" });
  }

  async problems() {
    if (!(await this.page.locator(".markers-panel").isVisible())) {
      await this.press("Control+Shift+m");
      await this.page.locator(".markers-panel").waitFor();
      await this.command("View: Focus Active Editor Group");
    }
    return this.text(".markers-panel");
  }

  async openActions(title) {
    const rows = this.page.locator(".action-widget .monaco-list-row", { hasText: title });
    // Just after the cursor moves, VS Code may answer that there are no actions.
    await eventually(async () => {
      await this.press("Escape");
      await this.press("Control+.");
      await rows.first().waitFor({ timeout: 4000 });
    });
  }

  /** Tries again, because new diagnostics close the list. */
  runAction(title) {
    const row = this.page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    return eventually(async () => {
      await this.openActions(title);
      // The list ignores the pointer until that has moved.
      await this.page.mouse.move(700, 1, { steps: 2 });
      await row.click({ timeout: 4000 });
    }, 60);
  }

  async complete(name) {
    await this.press("End");
    await this.press("Control+Space");
    await this.shows(".suggest-widget.visible .focused", new RegExp(name));
    await this.press("Enter");
  }

  goToDefinition() {
    return this.press("F12");
  }

  /** Shuts what a failed test left open or unsaved, so that the next does not fail for it. */
  async recover() {
    console.log(await this.text(".monaco-dialog-box, .quick-input-widget, .notification-toast"));
    await this.press("Escape");
    const unsaved = this.page.locator(".tab.dirty");
    await eventually(async () => {
      if ((await unsaved.count()) > 0) {
        await unsaved.first().click();
        await this.command("View: Revert and Close Editor");
      }
      assert.equal(await unsaved.count(), 0);
    });
  }

  async stop() {
    await this.browser?.close();
    if (this.server) process.kill(-this.server.pid, "SIGKILL");
  }
}
