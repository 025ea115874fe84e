import type * as vscode from "vscode";

/** About how many characters fit in a row of the suggestion list at its default width. */
const ROW_WIDTH = 44;

/** Shortens summaries, or VS Code cuts the names beside them. The details pane has them whole. */
export function fitSummaries(items: vscode.CompletionItem[]): void {
  for (const { label } of items) {
    if (typeof label !== "string" && label.description) {
      const room = Math.max(ROW_WIDTH - label.label.length, 0);
      const characters = Array.from(label.description);
      if (characters.length > room) {
        label.description = `${characters.slice(0, room).join("").trimEnd()}…`;
      }
    }
  }
}
