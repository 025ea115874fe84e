import * as vscode from "vscode";
import { openAt } from "../places";
import { askForText } from "../remedies";
import type { Reports } from "../reports";
import type { Server } from "../server";
import {
  folderOf,
  plain,
  type Product,
  productsInView,
  type Row,
  type Step,
  storiesOf,
} from "./model";

const DIRECTIONS = [
  { label: "Add what is missing", description: "No story's status changes" },
  {
    label: "Trust the tracker",
    description: "Also changes story files that disagree",
    from: "tracker",
  },
  { label: "Trust the stories", description: "Also changes keys that disagree", from: "stories" },
];

const NOTHING_TO: Record<Step, string> = {
  start: "every open story has a file.",
  set: "no story has a status to set.",
  verify: "no story is in progress, in review or done.",
  fix: "no story in review lacks a changed file in its File List.",
  letter: "no story here has an id that takes a letter.",
};

export class SprintCommands {
  constructor(
    private readonly server: Server,
    private readonly reports: Reports,
  ) {}

  /** Runs a command on the row that was clicked, or else on a story that the user picks. */
  async onStory(command: string, clicked: unknown, step?: Step): Promise<void> {
    const row = await this.storyOf(clicked, step);
    if (row?.story) {
      const { name, lettered } = row.story;
      const named =
        step === "verify" || step === "fix"
          ? { stories: [name] }
          : { id: step === "letter" ? lettered : name };
      await this.server.run(command, { ...placeOf(row.product), ...named });
    }
  }

  /** Adds a story at the end of the epic that was clicked, or else of one that the user picks. */
  async addStory(clicked: unknown): Promise<void> {
    const row = (clicked as Row | undefined)?.epic ? (clicked as Row) : await this.pickEpic();
    if (row?.epic) {
      const argument = { ...placeOf(row.product), id: row.epic.end };
      const title = await askForText(
        "Add Story",
        `The title of the last story of epic ${row.epic.id}`,
      );
      if (title) {
        await this.server.run("callsheet.sprintInsert", { ...argument, title });
      }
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

  async showContext(clicked: unknown): Promise<void> {
    const row = await this.storyOf(clicked);
    if (row?.story) {
      const argument = { ...placeOf(row.product), id: row.story.name };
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
      void vscode.window.showInformationMessage("No story lists or changed this file.");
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
    const items = products.map((product) => ({
      label: product.name,
      description: folderOf(product),
      product,
    }));
    const chosen =
      items.length > 1 ? await vscode.window.showQuickPick(items, { title }) : items[0];
    return chosen?.product;
  }

  private async pickEpic(): Promise<Row | undefined> {
    const product = await this.pickProduct("Add Story");
    const items = (product?.epics ?? [])
      .filter(({ end }) => end)
      .map((epic) => ({ label: `Epic ${epic.id}`, description: plain(epic.title), epic }));
    const options = { placeHolder: "Choose an epic", matchOnDescription: true };
    const picked = product && (await vscode.window.showQuickPick(items, options));
    return picked && { product, epic: picked.epic };
  }

  /** Unless one was clicked, it asks: the story in the open file comes first, then the next one. */
  private async storyOf(clicked: unknown, step?: Step): Promise<Row | undefined> {
    if ((clicked as Row | undefined)?.story) {
      return clicked as Row;
    }
    const products = await productsInView(this.server);
    const open = vscode.window.activeTextEditor?.document.uri.fsPath;
    const items = products.flatMap((product) =>
      storiesOf(product)
        .filter(({ can }) => !step || can.includes(step))
        .map((story) => {
          const isOpen = story.uri !== null && vscode.Uri.parse(story.uri).fsPath === open;
          return {
            label: `${story.id} ${plain(story.title)}`,
            description: products.length > 1 ? `${story.status} · ${product.name}` : story.status,
            rank: 2 * Number(isOpen) + Number(story.id === product.next),
            product,
            story,
          };
        }),
    );
    if (items.length === 0) {
      throw new Error(step ? NOTHING_TO[step] : "this project has no stories.");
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
