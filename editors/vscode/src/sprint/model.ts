import * as vscode from "vscode";

export interface Story {
  id: string;
  title: string;
  status: string;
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
  /** The file or folder that the server was asked about. */
  uri: string;
}

/** A row of the Sprint view. */
export interface Row {
  product: Product;
  epic?: Epic;
  story?: Story;
}

export interface Asker {
  ask<Answer>(command: string, argument: object): Promise<Answer>;
}

export async function productsAt(server: Asker, uri: string): Promise<Product[]> {
  const { products } = await server.ask<{ products: Product[] }>("callsheet.sprintStatus", { uri });
  return products.map((product) => ({ ...product, uri }));
}

/** Those of the workspace's folders, or else of the project that the open file is in. */
export async function productsInView(server: Asker): Promise<Product[]> {
  const ask = (uri: vscode.Uri) => productsAt(server, uri.toString());
  const folders = vscode.workspace.workspaceFolders ?? [];
  const answers = await Promise.allSettled(folders.map(({ uri }) => ask(uri)));
  const products = answers.flatMap((it) => (it.status === "fulfilled" ? it.value : []));
  const file = vscode.window.activeTextEditor?.document.uri;
  if (products.length > 0) {
    return products;
  } else if (file?.scheme === "file") {
    return ask(file);
  }
  const refusal = answers.find((it) => it.status === "rejected");
  throw refusal?.reason ?? new Error("open a file of a project with a sprint first.");
}
