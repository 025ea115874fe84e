import * as vscode from "vscode";
import type { Location, Position } from "vscode-languageclient";
import { checkUpgrade, createResource } from "./authoring";
import { MergedConfiguration } from "./configuration";
import { reportingFailure } from "./errors";
import { showGraph } from "./graph/panel";
import { currentFile, currentPlace } from "./places";
import type { Server } from "./server";
import { SprintCommands } from "./sprint/commands";
import { SprintView } from "./sprint/view";

interface Template {
  name: string;
  summary: string | null;
  uri: string | null;
}

export function registerCommands(server: Server): { dispose(): unknown }[] {
  const configuration = new MergedConfiguration(server);
  const [reports, view] = [server.reports, new SprintView(server)];
  const sprint = new SprintCommands(server, reports);
  // The ids differ from the server's commands, which the language client registers by itself.
  const commands: Record<string, (clicked: unknown) => unknown> = {
    createDocument: async () => createDocument(server, await currentPlace()),
    shard: (clicked) => server.run("callsheet.shardDoc", { uri: clickedFile(clicked) }),
    assemble: (clicked) => server.run("callsheet.assembleDoc", { uri: clickedFile(clicked) }),
    bundle: () => server.run("callsheet.bundle", { uri: currentFile() }),
    showGraph: async () => showGraph(server, await currentPlace(), false),
    showFileGraph: () => showGraph(server, currentFile(), true),
    showConfiguration: async () => configuration.show(await currentPlace(), false),
    explainConfiguration: async () => configuration.show(await currentPlace(), true),
    startStory: (clicked) => sprint.onStory("callsheet.sprintStart", clicked, "start"),
    setStatus: (clicked) => sprint.onStory("callsheet.sprintSet", clicked, "set"),
    insertStory: (clicked) => sprint.onStory("callsheet.sprintInsert", clicked),
    splitStory: (clicked) => sprint.onStory("callsheet.sprintSplit", clicked),
    addStory: (clicked) => sprint.addStory(clicked),
    addLetteredStory: (clicked) => sprint.onStory("callsheet.sprintInsert", clicked, "letter"),
    verifyStory: (clicked) => sprint.onStory("callsheet.verify", clicked, "verify"),
    fixFileList: (clicked) => sprint.onStory("callsheet.fixFileList", clicked, "fix"),
    showSprint: () => vscode.commands.executeCommand("callsheet.sprint.focus"),
    clearNotes: () => server.notes.show([]),
    syncSprint: () => sprint.sync(),
    showContext: (clicked) => sprint.showContext(clicked),
    showCoverage: () => sprint.showCoverage(),
    showStories: (clicked) => sprint.showStoriesOf(clickedFile(clicked)),
    new: async () => createResource(server, await currentPlace()),
    checkUpgrade: async () => checkUpgrade(server, reports, await currentPlace()),
    restart: () => server.restart(),
    showLog: () => {
      server.log.show();
    },
  };
  return [
    configuration,
    view,
    vscode.commands.registerCommand("callsheet.showReferences", showReferences),
    ...Object.entries(commands).map(([name, run]) =>
      vscode.commands.registerCommand(`callsheet.editor.${name}`, (clicked: unknown) =>
        reportingFailure(() => run(clicked)),
      ),
    ),
  ];
}

function clickedFile(clicked: unknown): string {
  return currentFile(clicked instanceof vscode.Uri ? clicked : undefined);
}

async function createDocument(server: Server, uri: string): Promise<void> {
  const templates = await server.ask<Template[]>("callsheet.templates", { uri });
  if (templates.length === 0) {
    throw new Error("this project has no document templates.");
  }
  const items = templates.map(({ name, summary, uri: source }) => ({
    label: name,
    description: summary ?? "",
    detail: source ? vscode.workspace.asRelativePath(vscode.Uri.parse(source)) : "Built in",
    template: source ?? name,
  }));
  const picked = await vscode.window.showQuickPick(items, {
    title: "Create Document",
    placeHolder: "Choose a template",
    matchOnDescription: true,
  });
  if (picked) {
    await server.run("callsheet.createDoc", { template: picked.template, uri });
  }
}

/** VS Code's own command refuses the protocol's plain objects. */
function showReferences(uri: string, position: Position, locations: Location[]) {
  const at = ({ line, character }: Position) => new vscode.Position(line, character);
  const places = locations.map(
    ({ uri, range }) =>
      new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(at(range.start), at(range.end))),
  );
  const command = "editor.action.showReferences";
  return vscode.commands.executeCommand(command, vscode.Uri.parse(uri), at(position), places);
}
