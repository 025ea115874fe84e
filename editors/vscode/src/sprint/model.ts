import * as vscode from "vscode";
import type { Note } from "../notes";

/** What the server says can be done with a story. */
export type Step = "start" | "set" | "verify" | "fix" | "letter";

export interface Story {
  id: string;
  /** What commands know it by, also where two stories share an id. */
  name: string;
  title: string;
  status: string;
  /** The same for every store's word, unless that is not understood. */
  meaning: string | null;
  remark: string | null;
  failures: string[];
  can: Step[];
  /** A free id with a letter, right after it. */
  lettered: string | null;
  uri: string | null;
  line: number | null;
  drift: string | null;
}

export interface Epic {
  id: string;
  title: string;
  done: number;
  total: number;
  uri: string | null;
  line: number | null;
  /** The id that adds a story at its end. */
  end: string | null;
  stories: Story[];
}

export interface Product {
  name: string;
  tracker: string | null;
  /** Why it cannot be read. */
  error: string | null;
  done: number;
  total: number;
  next: string | null;
  statuses: string[];
  epics: Epic[];
  deferred: Note[];
  /** The file or folder that the server was asked about. */
  uri: string;
}

/** A row of the Sprint view. */
export interface Row {
  product: Product;
  epic?: Epic;
  story?: Story;
  /** One item of the deferred work, or the row that holds them. */
  deferred?: Note | "all";
}

/** A title without its Markdown. */
export function plain(title: string): string {
  return title.replace(
    /\\(\p{P})|`([^`]*)`|\[([^\]]*)\]\([^)]*\)|\*\*|~~/gu,
    (_, escaped?: string, code?: string, linked?: string) => escaped ?? code ?? linked ?? "",
  );
}

export function storiesOf(product: Product | undefined): Story[] {
  return product?.epics.flatMap(({ stories }) => stories) ?? [];
}

export interface Asker {
  ask<Answer>(command: string, argument: object): Promise<Answer>;
}

export async function productsAt(server: Asker, uri: string): Promise<Product[]> {
  const { products } = await server.ask<{ products: Product[] }>("callsheet.sprintStatus", { uri });
  return products.map((product) => ({ ...product, uri }));
}

/** Kept while a report or a graph has the focus, which belongs to no project. */
let lastFile: vscode.Uri | undefined;

/** Those of the workspace's folders, or else of the project that the open file is in. */
export async function productsInView(server: Asker): Promise<Product[]> {
  const ask = (uri: vscode.Uri) => productsAt(server, uri.toString());
  const folders = vscode.workspace.workspaceFolders ?? [];
  const answers = await Promise.allSettled(folders.map(({ uri }) => ask(uri)));
  const products = answers.flatMap((it) => (it.status === "fulfilled" ? it.value : []));
  const active = vscode.window.activeTextEditor?.document.uri;
  lastFile = active?.scheme === "file" ? active : lastFile;
  if (products.length > 0) {
    return products;
  } else if (lastFile) {
    return ask(lastFile);
  }
  const refusal = answers.find((it) => it.status === "rejected");
  throw refusal?.reason ?? new Error("open a file of a project with a sprint first.");
}

/** Tells apart two trackers of one name. */
export function folderOf({ tracker }: Product): string {
  return tracker
    ? vscode.workspace.asRelativePath(vscode.Uri.joinPath(vscode.Uri.parse(tracker), ".."))
    : "";
}
