import * as vscode from "vscode";
import { openAt } from "../places";
import type { Reports } from "../reports";
import type { Server } from "../server";
import { type Product, productsInView, type Row } from "./model";

const DIRECTIONS = [
  { label: "Add what is missing", description: "No status changes" },
  {
    label: "Trust the tracker",
    description: "Also changes story files that disagree",
    from: "tracker",
  },
  { label: "Trust the stories", description: "Also changes keys that disagree", from: "stories" },
];

export class SprintCommands {
  constructor(
    private readonly server: Server,
    private readonly reports: Reports,
  ) {}

  /** Runs a command on the row that was clicked, or else on a story that the user picks. */
  async onStory(command: string, clicked: unknown): Promise<void> {
    const row = (clicked as Row | undefined)?.story
      ? (clicked as Row)
      : await this.pickStory(command === "callsheet.sprintStart");
    if (row) {
      await this.server.run(command, { ...placeOf(row.product), id: row.story?.id });
    }
  }

  async sync(): Promise<void> {
    const title = "Sync Sprint Tracker";
    const chosen = await this.pickProduct(title);
    const direction = chosen && (await vscode.window.showQuickPick(DIRECTIONS, { title }));
    if (chosen && direction) {
      await this.server.run("callsheet.sprintSync", {
        ...placeOf(chosen),
        from: direction.from,
      });
    }
  }

  async showContext(): Promise<void> {
    const row = await this.pickStory(false);
    if (row?.story) {
      const argument = { ...placeOf(row.product), id: row.story.id };
      const text = await this.server.ask<string>("callsheet.storyContext", argument);
      await this.reports.show(`Context of ${row.story.id}.md`, text);
    }
  }

  async showCoverage(): Promise<void> {
    const product = await this.pickProduct("Requirement Coverage");
    if (product) {
      const command = "callsheet.sprintCoverage";
      const { text } = await this.server.ask<{ text: string }>(command, placeOf(product));
      await this.reports.show("Requirement coverage", text);
    }
  }

  async showStoriesOf(uri: string): Promise<void> {
    const stories = await this.server.ask<{ id: string; title: string; uri: string }[]>(
      "callsheet.storiesOfFile",
      { uri },
    );
    if (stories.length === 0) {
      void vscode.window.showInformationMessage("No story has this file in its File List.");
      return;
    }
    const items = stories.map(({ id, title, uri }) => ({ label: `${id} ${title}`, uri }));
    const picked = await vscode.window.showQuickPick(items, { title: "Stories of This File" });
    if (picked) {
      await openAt(picked.uri);
    }
  }

  private async pickProduct(title: string): Promise<Product | undefined> {
    const products = await productsInView(this.server);
    if (products.length === 0) {
      throw new Error("this project has no stories.");
    }
    const items = products.map((product) => ({ label: product.name, product }));
    const chosen =
      items.length > 1 ? await vscode.window.showQuickPick(items, { title }) : items[0];
    return chosen?.product;
  }

  /** The story in the open file comes first, then the next one. */
  private async pickStory(backlogOnly: boolean): Promise<Row | undefined> {
    const products = await productsInView(this.server);
    const open = vscode.window.activeTextEditor?.document.uri.fsPath;
    const items = products.flatMap((product) =>
      product.epics
        .flatMap(({ stories }) => stories)
        .filter(({ status }) => !backlogOnly || status === "backlog")
        .map((story) => {
          const isOpen = story.uri !== null && vscode.Uri.parse(story.uri).fsPath === open;
          return {
            label: `${story.id} ${story.title}`,
            description: products.length > 1 ? `${story.status} · ${product.name}` : story.status,
            rank: 2 * Number(isOpen) + Number(story.id === product.next),
            product,
            story,
          };
        }),
    );
    if (items.length === 0) {
      throw new Error(backlogOnly ? "no story is in the backlog." : "this project has no stories.");
    }
    items.sort((a, b) => b.rank - a.rank);
    return vscode.window.showQuickPick(items, {
      placeHolder: "Choose a story",
      matchOnDescription: true,
    });
  }
}

function placeOf({ uri, tracker }: Product): object {
  return { uri, tracker: tracker ?? undefined };
}
