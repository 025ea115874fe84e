import * as vscode from "vscode";

const ICONS = { starting: "loading~spin", running: "check", failed: "error" };

/** The status bar item, hidden until the server is first wanted. */
export class Status implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem(
    "callsheet.status",
    vscode.StatusBarAlignment.Right,
  );

  constructor() {
    this.item.name = "Callsheet";
    this.item.command = {
      title: "Show Callsheet's commands",
      command: "workbench.action.quickOpen",
      arguments: [">Callsheet: "],
    };
  }

  show(state: keyof typeof ICONS, detail: string): void {
    this.item.text = `$(${ICONS[state]}) Callsheet`;
    this.item.tooltip = detail;
    this.item.backgroundColor =
      state === "failed" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    this.item.show();
    void vscode.commands.executeCommand("setContext", "callsheet.running", state === "running");
  }

  dispose(): void {
    this.item.dispose();
  }
}
