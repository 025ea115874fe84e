import * as vscode from "vscode";

const SCHEME = "callsheet-report";

/** Read-only pages of text, each under its own name. */
export class Reports implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly provider = vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
    onDidChange: this.changed.event,
    provideTextDocumentContent: ({ path }) => this.texts.get(path),
  });

  async show(name: string, text: string): Promise<void> {
    const page = vscode.Uri.from({ scheme: SCHEME, path: name });
    this.texts.set(page.path, text);
    this.changed.fire(page);
    await vscode.window.showTextDocument(page);
  }

  dispose(): void {
    this.changed.dispose();
    this.provider.dispose();
  }
}
