import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import type { TestContext } from "node:test";

import { Client, type ClientOptions } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

export type Files = Record<string, string>;
export type Arguments = Record<string, unknown>;

type Options = ClientOptions & { isHome?: boolean };

const binary = process.env.CALLSHEET_BIN ?? assert.fail("set CALLSHEET_BIN to the callsheet binary");

/** A project in a temporary folder, with a client connected to its server. */
export class Session {
  private constructor(
    readonly root: string,
    readonly client: Client,
  ) {}

  static async open(test: TestContext, files: Files = {}, { isHome, ...options }: Options = {}) {
    // The project lies one level down, so that a test can put files outside it.
    const parent = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "callsheet-")));
    const root = path.join(parent, "shop");
    fs.mkdirSync(root);
    const session = new Session(root, new Client({ name: "tests", version: "1" }, options));
    test.after(async () => {
      await session.client.close();
      fs.rmSync(parent, { recursive: true });
    });
    for (const [name, text] of Object.entries(files)) session.write(name, text);
    const env = { HOME: isHome ? root : path.join(parent, "home") };
    await session.client.connect(new StdioClientTransport({ command: binary, args: ["mcp", root], env }));
    return session;
  }

  /** The starter method, installed after the server has started. */
  static async starter(test: TestContext, files: Files = {}) {
    const session = await Session.open(test, files);
    execFileSync(binary, ["init", session.root]);
    return session;
  }

  path(name: string) {
    return path.join(this.root, name);
  }

  write(name: string, text: string) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), text);
  }

  read(name: string) {
    return fs.readFileSync(this.path(name), "utf8");
  }

  has(name: string) {
    return fs.existsSync(this.path(name));
  }

  link(name: string, target: string) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.rmSync(this.path(name), { force: true });
    fs.symlinkSync(this.path(target), this.path(name));
  }

  /** The text of a call that must succeed. */
  call(name: string, input: Arguments = {}) {
    return this.expect(false, name, input);
  }

  async json(name: string, input: Arguments = {}) {
    return JSON.parse(await this.call(name, input));
  }

  async refuses(name: string, input: Arguments, cause: RegExp) {
    assert.match(await this.expect(true, name, input), cause);
  }

  async prompt(name: string, input: Record<string, string> = {}) {
    const { messages } = await this.client.getPrompt({ name, arguments: input });
    const [{ role, content }] = messages;
    assert.deepEqual([messages.length, role], [1, "user"]);
    assert(content.type === "text");
    return content.text;
  }

  private async expect(isError: boolean, name: string, input: Arguments) {
    const result = await this.client.callTool({ name, arguments: input });
    const [content] = result.content;
    assert(content.type === "text");
    assert.equal(result.isError, isError, `${name} ${JSON.stringify(input)}: ${content.text}`);
    return content.text;
  }
}
