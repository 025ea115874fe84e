import * as vscode from "vscode";

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Runs a user's command, and shows its failure in place of VS Code's generic one. */
export async function reportingFailure(work: () => unknown): Promise<void> {
  try {
    await work();
  } catch (error) {
    void vscode.window.showErrorMessage(`Callsheet: ${messageOf(error)}`);
  }
}
