import * as vscode from "vscode";
import { afterDiskChanges } from "../disk";
import { messageOf } from "../errors";
import type { Server } from "../server";
import { type Epic, type Product, productsInView, type Row, type Story } from "./model";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const ICONS: Record<string, [string, string?]> = {
  backlog: ["circle-large-outline"],
  draft: ["edit"],
  "ready-for-dev": ["circle-large-filled"],
  "in-progress": ["play-circle", "charts.blue"],
  review: ["eye", "charts.purple"],
  done: ["pass-filled", "charts.green"],
};

/** Products, epics and stories, as they are on disk. */
export class SprintView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private products: Product[] = [];
  private refreshes = 0;
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly tree = vscode.window.createTreeView("callsheet.sprint", {
    treeDataProvider: this,
  });
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    const refresh = () => this.refresh();
    this.subscriptions = vscode.Disposable.from(
      this.changed,
      this.tree,
      server.onDidStart(refresh),
      afterDiskChanges("**/*.{md,yaml,yml,toml}", refresh),
      vscode.workspace.onDidChangeWorkspaceFolders(refresh),
      vscode.window.onDidChangeActiveTextEditor(
        (it) => it?.document.uri.scheme === "file" && refresh(),
      ),
    );
  }

  getChildren(row?: Row): Row[] {
    const [only, second] = this.products;
    if (!row) {
      return only && !second
        ? this.getChildren({ product: only })
        : this.products.map((product) => ({ product }));
    }
    const { product, epic } = row;
    return epic
      ? epic.stories.map((story) => ({ product, epic, story }))
      : product.epics.map((epic) => ({ product, epic }));
  }

  getTreeItem({ product, epic, story }: Row): vscode.TreeItem {
    const item = story
      ? storyItem(story, product)
      : epic
        ? epicItem(epic, product)
        : productItem(product);
    // The id keeps a row open or shut across changes. Positions tell apart stories that share a number.
    const place = [epic?.id, story && epic?.stories.indexOf(story)];
    item.id = JSON.stringify([this.products.indexOf(product), product.name, ...place]);
    return item;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private async refresh(): Promise<void> {
    if (!this.server.isRunning) {
      return;
    }
    const own = ++this.refreshes;
    const { products, message } = await productsInView(this.server).then(
      (products) => ({
        products,
        message: products.flatMap(({ error }) => error ?? []).join("\n"),
      }),
      (error: unknown) => ({ products: [], message: messageOf(error) }),
    );
    if (own !== this.refreshes) {
      return;
    }
    this.tree.message = message;
    // While the tree is redrawn, a click on a row's button reaches us without its row.
    if (shownOf(products) === shownOf(this.products)) {
      return;
    }
    this.products = products;
    const [only, second] = this.products;
    this.tree.description = only && !second ? progress(only) : "";
    // Once shown it stays, so that a tracker that breaks gives its cause here.
    if (only) {
      await vscode.commands.executeCommand("setContext", "callsheet.hasSprint", true);
    }
    this.changed.fire(undefined);
  }
}

function shownOf(products: Product[]): string {
  return JSON.stringify(products.map((product) => ({ ...product, uri: undefined })));
}

function progress({ done, total }: Product | Epic): string {
  return total > 0 ? `${done}/${total} done` : "";
}

function productItem(product: Product): vscode.TreeItem {
  return Object.assign(new vscode.TreeItem(""), {
    label: product.name,
    description: progress(product),
    collapsibleState: Expanded,
    command: opening(product.tracker, 0),
  });
}

function epicItem(epic: Epic, product: Product): vscode.TreeItem {
  const drifting = epic.stories.some(({ drift }) => drift);
  const isCurrent =
    epic.stories.some(({ id }) => id === product.next) || (epic.done > 0 && epic.done < epic.total);
  return Object.assign(new vscode.TreeItem(""), {
    // First, since a narrow view cuts the end of a row.
    label: `Epic ${epic.id} · ${epic.done}/${epic.total}`,
    description: epic.title,
    tooltip: `Epic ${epic.id}: ${epic.title}\n${progress(epic)}`,
    collapsibleState: isCurrent || drifting ? Expanded : Collapsed,
    command: opening(epic.uri, epic.line),
  });
}

function storyItem(
  { id, title, status, drift, uri, line }: Story,
  product: Product,
): vscode.TreeItem {
  const isNext = id === product.next;
  const [icon, colour] = drift
    ? ["warning", "list.warningForeground"]
    : (ICONS[status] ?? ["circle-slash"]);
  const mark = isNext ? "Next: " : "";
  return Object.assign(new vscode.TreeItem(""), {
    label: { label: `${mark}${id} ${title}`, highlights: [[0, mark.trimEnd().length]] },
    description: drift ? `${status} (drift)` : status,
    tooltip: `Story ${id}: ${title}\n${drift ?? status}`,
    iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
    contextValue: `story.${status}`,
    command: opening(uri, line),
  });
}

function opening(uri: string | null, line: number | null): vscode.Command | undefined {
  const selection = new vscode.Range(line ?? 0, 0, line ?? 0, 0);
  return uri
    ? { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection }] }
    : undefined;
}
