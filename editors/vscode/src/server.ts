import * as vscode from "vscode";
import { ExecuteCommandRequest, LanguageClient, State } from "vscode-languageclient/node";
import { fitSummaries } from "./completion";
import { messageOf, reportingFailure } from "./errors";
import { copyLog } from "./log";
import { type Note, Notes } from "./notes";
import { openAt } from "./places";
import { findProgram, type Program } from "./program";
import { askForRemedy } from "./remedies";
import { Reports } from "./reports";
import { askForSprint, letteredFor } from "./sprint/questions";
import { Status } from "./status";
import { followMoves, type Move, reloadOverwritten } from "./tabs";

// By glob, because VS Code gives SKILL.md and agent files language ids of their own.
const DOCUMENTS = [{ scheme: "file", pattern: "**/*.{md,yaml,yml,toml,csv,xml}" }];

/** The answer of a command that wrote files. */
interface Written {
  message: string;
  notes: Note[];
  written: string[];
  moved: Move[];
}

/** The language server's process, and the commands that it runs. */
export class Server implements vscode.Disposable {
  readonly log = vscode.window.createOutputChannel("Callsheet", { log: true });
  readonly notes = new Notes();
  readonly reports = new Reports();
  private readonly status = new Status();
  private readonly started = new vscode.EventEmitter<undefined>();
  readonly onDidStart = this.started.event;
  private readonly wrote = new vscode.EventEmitter<undefined>();
  /** VS Code's watcher can miss a file in a folder that is new. */
  readonly onDidWrite = this.wrote.event;
  private client: LanguageClient | undefined;
  /** The latest launch. Each waits for the one before, so two servers never run at once. */
  private launched: Promise<void> | undefined;

  constructor(private readonly extensionPath: string) {}

  get isWanted(): boolean {
    return this.launched !== undefined;
  }

  get isRunning(): boolean {
    return this.client?.isRunning() ?? false;
  }

  start(): Promise<void> {
    return this.launched ?? this.restart();
  }

  restart(): Promise<void> {
    this.launched = Promise.resolve(this.launched).then(() => this.launch());
    return this.launched;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn(messageOf(error));
    });
  }

  async ask<Answer>(command: string, argument: object): Promise<Answer> {
    await this.start();
    if (!this.client?.isRunning()) {
      throw new Error("the server is not running. Run Callsheet: Restart Server.");
    }
    const request = { command, arguments: [argument] };
    return (await this.client.sendRequest(ExecuteCommandRequest.type, request)) as Answer;
  }

  /** Runs a command that may write files. It asks for what it lacks, and before overwriting. */
  async run(command: string, argument: object): Promise<void> {
    if (command === "callsheet.verify") {
      const { text } = await this.ask<{ text: string }>(command, argument);
      return this.reports.show("Claims", text);
    }
    const guidance = vscode.workspace.getConfiguration("callsheet").get("createDocument.guidance");
    const options = command === "callsheet.createDoc" ? { guidance, ask: true } : {};
    const answers = await askForSprint(this, command, argument);
    if (!answers) {
      return;
    }
    let result: Partial<Written> | null;
    try {
      result = await this.ask(command, { ...argument, ...answers, ...options });
    } catch (error) {
      const forcing = command.startsWith("callsheet.sprint") ? "Renumber" : "Overwrite";
      const freeId =
        command === "callsheet.sprintInsert" ? await letteredFor(this, argument) : undefined;
      const remedy = await askForRemedy(error, forcing, freeId);
      if (remedy) {
        await this.run(command, { ...argument, ...answers, ...remedy });
      }
      return;
    }
    this.wrote.fire(undefined);
    await followMoves(result?.moved ?? []);
    // The user sees the new lines, and a hidden tab does not keep its old text.
    if (command === "callsheet.fixFileList" && result?.written?.[0]) {
      await openAt(result.written[0]);
    }
    if ("force" in argument) {
      await reloadOverwritten(result?.written ?? []);
    }
    if (result?.notes?.length) {
      await this.notes.show(result.notes, result.message?.split("\n")[0]);
    }
  }

  dispose(): void {
    this.started.dispose();
    this.wrote.dispose();
    this.status.dispose();
    this.notes.dispose();
    this.reports.dispose();
    this.log.dispose();
  }

  private async launch(): Promise<void> {
    await this.stop();
    this.status.show("starting", "Starting the server");
    try {
      this.client = this.createClient(await findProgram(this.extensionPath));
      await this.client.start();
      this.started.fire(undefined);
    } catch (error) {
      void this.reportFailedStart(messageOf(error));
    }
  }

  private createClient({ path, version }: Program): LanguageClient {
    const settings = vscode.workspace.getConfiguration("callsheet");
    const stock = settings.get("showStockFindings", false);
    const trusted = vscode.workspace.isTrusted;
    const env = { ...process.env, CALLSHEET_LOG: settings.get("server.log", "warn") };
    const client = new LanguageClient(
      "callsheet",
      "Callsheet",
      { command: path, args: ["lsp"], options: { env } },
      {
        documentSelector: DOCUMENTS,
        outputChannel: this.log,
        stdioOptions: { stdout: copyLog, stderr: copyLog },
        initializationOptions: {
          showReferences: true,
          listsNotes: true,
          opensSavedFiles: true,
          stock,
          trusted,
        },
        middleware: {
          executeCommand: (command, [argument]) =>
            reportingFailure(() => this.run(command, argument as object)),
          provideCompletionItem: async (document, position, context, token, next) => {
            const found = await next(document, position, context, token);
            fitSummaries(Array.isArray(found) ? found : (found?.items ?? []));
            return found;
          },
        },
      },
    );
    client.onDidChangeState(({ newState }) => {
      if (newState === State.Running) {
        this.status.show("running", `${version} (${path})`);
      } else if (newState === State.Stopped && client === this.client) {
        this.status.show("failed", "The server has stopped. Its log may say why.");
      }
    });
    return client;
  }

  private async reportFailedStart(cause: string): Promise<void> {
    const message = `Callsheet cannot start: ${cause}. Set callsheet.server.path to the callsheet program, or clear it to use the default.`;
    this.log.error(message);
    this.status.show("failed", message);
    if (await vscode.window.showErrorMessage(message, "Open Setting")) {
      await vscode.commands.executeCommand(
        "workbench.action.openSettings",
        "callsheet.server.path",
      );
    }
  }
}
