import * as vscode from "vscode";
import { afterDiskChanges } from "../disk";
import { messageOf } from "../errors";
import { noteItem } from "../notes";
import { opening } from "../places";
import type { Server } from "../server";
import {
  type Epic,
  folderOf,
  plain,
  type Product,
  productsInView,
  type Row,
  storiesOf,
  type Story,
} from "./model";

const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

const ICONS: Record<string, [string, string?]> = {
  backlog: ["circle-large-outline"],
  draft: ["edit"],
  "ready-for-dev": ["circle-large-filled"],
  "in-progress": ["play-circle", "charts.blue"],
  review: ["eye", "charts.purple"],
  done: ["pass-filled", "charts.green"],
  blocked: ["lock", "charts.orange"],
  deferred: ["history"],
  closed: ["circle-slash"],
};

/** Products, epics and stories, as they are on disk. */
export class SprintView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private products: Product[] = [];
  private refreshes = 0;
  private claims = "";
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
      server.onDidWrite(refresh),
      afterDiskChanges("**/*.{md,yaml,yml,toml}", refresh),
      // A claim can fail or hold through a change of the code alone.
      vscode.languages.onDidChangeDiagnostics(() => {
        const before = this.claims;
        this.claims = falseClaims();
        return this.claims === before || refresh();
      }),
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
    const { product, epic, deferred } = row;
    if (deferred) {
      return product.deferred.map((item) => ({ product, deferred: item }));
    } else if (epic) {
      return epic.stories.map((story) => ({ product, epic, story }));
    }
    const rest: Row[] = product.deferred.length > 0 ? [{ product, deferred: "all" }] : [];
    return [...product.epics.map((epic) => ({ product, epic })), ...rest];
  }

  getTreeItem({ product, epic, story, deferred }: Row): vscode.TreeItem {
    if (deferred === "all") {
      return new vscode.TreeItem(`Deferred work · ${product.deferred.length}`, Collapsed);
    } else if (deferred) {
      return noteItem({ ...deferred, text: plain(deferred.text) });
    }
    const item = story
      ? storyItem(story, product)
      : epic
        ? epicItem(epic, product)
        : productItem(product);
    // The id keeps a row open or shut across changes. Positions tell apart stories that share a number.
    const place = [epic && (epic.id || epic.title), story && epic?.stories.indexOf(story)];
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
    // Alone in its container, the view shows no description.
    this.tree.title = only && !second && only.total > 0 ? `Sprint · ${progress(only)}` : "Sprint";
    const failing = products.flatMap(storiesOf).filter(({ failures }) => failures.length > 0);
    const tooltip = `Claims fail: ${failing.map(({ id }) => id).join(", ")}`;
    this.tree.badge = failing.length > 0 ? { value: failing.length, tooltip } : undefined;
    // Once shown it stays, so that a tracker that breaks gives its cause here.
    if (only) {
      await vscode.commands.executeCommand("setContext", "callsheet.hasSprint", true);
    }
    this.changed.fire(undefined);
  }
}

function falseClaims(): string {
  const all = vscode.languages.getDiagnostics().flatMap(([, diagnostics]) => diagnostics);
  const rule = ({ code }: vscode.Diagnostic) => (typeof code === "object" ? code.value : code);
  return JSON.stringify(all.filter((it) => rule(it) === "false-claim").map((it) => it.message));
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
    description: [progress(product), folderOf(product)].join(" "),
    collapsibleState: Expanded,
    command: opening(product.tracker, 0),
  });
}

function epicItem(epic: Epic, product: Product): vscode.TreeItem {
  const needsALook = epic.stories.some(({ drift, failures }) => drift ?? failures[0]);
  const title = plain(epic.title);
  const name = epic.id ? `Epic ${epic.id}` : title;
  // The tracker does not count the stories that it lacks.
  const count = epic.total > 0 ? `${epic.done}/${epic.total}` : epic.stories.length;
  const isCurrent =
    epic.stories.some(({ id }) => id === product.next) || (epic.done > 0 && epic.done < epic.total);
  return Object.assign(new vscode.TreeItem(""), {
    // First, since a narrow view cuts the end of a row.
    label: `${name} · ${count}`,
    description: epic.id ? title : "",
    tooltip: `${epic.id ? `${name}: ` : ""}${title}\n${progress(epic)}`,
    collapsibleState: isCurrent || needsALook ? Expanded : Collapsed,
    contextValue: epic.end ? "epic add" : "epic",
    command: opening(epic.uri, epic.line),
  });
}

function storyItem(story: Story, product: Product): vscode.TreeItem {
  const { id, status, meaning, remark, failures, drift } = story;
  const isDrafted = meaning === "backlog" && !story.can.includes("start");
  const [icon, colour] =
    failures.length > 0
      ? ["error", "list.errorForeground"]
      : drift
        ? ["warning", "list.warningForeground"]
        : (ICONS[isDrafted ? "draft" : (meaning ?? "")] ?? ["question"]);
  const [mark, title] = [id === product.next ? "Next: " : "", plain(story.title)];
  const remarks = [failures.length > 0 && "claims fail", drift && "drift", remark].filter(Boolean);
  const details = [`Story ${id}: ${title}`, drift ?? status, remark, ...failures];
  return Object.assign(new vscode.TreeItem(""), {
    label: { label: `${mark}${id} ${title}`, highlights: [[0, mark.trimEnd().length]] },
    description: remarks.length > 0 ? `${status} (${remarks.join(", ")})` : status,
    tooltip: details.filter(Boolean).join("\n"),
    iconPath: new vscode.ThemeIcon(icon, colour ? new vscode.ThemeColor(colour) : undefined),
    contextValue: ["story", ...story.can].join(" "),
    command: opening(story.uri, story.line),
  });
}
