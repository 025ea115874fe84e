import { posix } from "node:path";
import * as vscode from "vscode";
import type { Server } from "../server";
import { drawPage, type Graph } from "./page";

export async function showGraph(server: Server, uri: string, focus: boolean): Promise<void> {
  const graph = await server.ask<Graph>("callsheet.graph", {
    uri,
    format: "json",
    focus,
    overview: !focus,
  });
  if (graph.nodes.length === 0) {
    throw new Error("there is nothing to draw: no agents, workflows or skills were found here.");
  }
  const panel = vscode.window.createWebviewPanel(
    "callsheet.graph",
    focus ? `Dependencies of ${nameOf(uri)}` : "Dependency Graph",
    focus ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active,
    {
      enableScripts: true,
      enableFindWidget: true,
      retainContextWhenHidden: true,
      localResourceRoots: [],
    },
  );
  panel.webview.html = drawPage(graph, focus ? vscode.Uri.parse(uri).fsPath : undefined);
  // The page sends a position in the list, so it can open nothing but a file of the graph.
  panel.webview.onDidReceiveMessage(async (index: number) => {
    const path = graph.nodes[index]?.path;
    if (path) {
      await vscode.window.showTextDocument(vscode.Uri.file(path), {
        viewColumn: vscode.ViewColumn.One,
      });
    }
  });
}

function nameOf(uri: string): string {
  const { dir, base } = posix.parse(vscode.Uri.parse(uri).path);
  return base === "SKILL.md" ? posix.basename(dir) : base;
}
