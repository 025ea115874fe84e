import * as vscode from "vscode";
import { opening } from "./places";

/** A line of a report, and the place that it is about. */
export interface Note {
  text: string;
  uri: string | null;
  line: number | null;
}

/** What the last change left for the user to look at, as a list in the panel. */
export class Notes implements vscode.TreeDataProvider<Note>, vscode.Disposable {
  private notes: Note[] = [];
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly tree = vscode.window.createTreeView("callsheet.notes", {
    treeDataProvider: this,
  });

  /** With no notes, it hides the list. */
  async show(notes: Note[], title = ""): Promise<void> {
    this.notes = notes;
    this.tree.message = title;
    this.changed.fire(undefined);
    await vscode.commands.executeCommand("setContext", "callsheet.hasNotes", notes.length > 0);
    if (notes[0]) {
      await this.tree.reveal(notes[0], { select: false });
    }
  }

  getChildren(note?: Note): Note[] {
    return note ? [] : this.notes;
  }

  getParent(): undefined {
    return undefined;
  }

  getTreeItem(note: Note): vscode.TreeItem {
    return noteItem(note);
  }

  dispose(): void {
    this.changed.dispose();
    this.tree.dispose();
  }
}

export function noteItem({ text, uri, line }: Note): vscode.TreeItem {
  return Object.assign(new vscode.TreeItem(text), {
    iconPath: uri ? new vscode.ThemeIcon("go-to-file") : undefined,
    command: opening(uri, line),
  });
}
