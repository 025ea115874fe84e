import * as vscode from "vscode";
import type { Server } from "../server";
import { drawPage, type Graph } from "./page";

export async function showGraph(server: Server, uri: string, focus: boolean): Promise<void> {
  const graph = await server.ask<Graph>("callsheet.graph", { uri, format: "json", focus });
  if (graph.nodes.length === 0) {
    throw new Error("there is nothing to draw: no agents, workflows or skills were found here.");
  }
  const panel = vscode.window.createWebviewPanel(
    "callsheet.graph",
    "Dependency Graph",
    focus ? vscode.ViewColumn.Beside : vscode.ViewColumn.Active,
    { enableScripts: true, enableFindWidget: true, localResourceRoots: [] },
  );
  panel.webview.html = drawPage(graph);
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
