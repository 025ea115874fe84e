import * as vscode from "vscode";
import { askForText } from "../remedies";
import { type Asker, type Product, productsAt, storiesOf } from "./model";

interface Argument {
  uri?: string;
  tracker?: string | null;
  id?: string;
  status?: string;
  title?: string;
  titles?: string[];
}

/** Asks for what a sprint command lacks. Gives the fields to add, or nothing on a cancel. */
export async function askForSprint(
  server: Asker,
  command: string,
  argument: Argument,
): Promise<object | undefined> {
  const { id = "" } = argument;
  if (command === "callsheet.sprintSet" && !argument.status) {
    const product = await productOf(server, argument);
    const present = storiesOf(product).find(({ name }) => name === id)?.status;
    const items = (product?.statuses ?? []).map((label) => ({
      label,
      description: label === present ? "now" : "",
    }));
    const options = { title: `Status of Story ${id}`, placeHolder: "Choose a status" };
    const status = (await vscode.window.showQuickPick(items, options))?.label;
    return status ? { status } : undefined;
  } else if (command === "callsheet.sprintInsert" && !argument.title) {
    const title = await askForText("Insert Story", `The title of the new story ${id}`);
    return title ? { title } : undefined;
  } else if (command === "callsheet.sprintSplit" && !argument.titles?.length) {
    const answer = await askForText(
      `Split Story ${id}`,
      "The titles of its parts, with ; between them",
    );
    return answer
      ? {
          titles: answer
            .split(";")
            .map((it) => it.trim())
            .filter(Boolean),
        }
      : undefined;
  }
  return {};
}

/** The id with a letter that puts a new story in the same place, and renumbers nothing. */
export async function letteredFor(server: Asker, argument: Argument): Promise<string | undefined> {
  const epics = (await productOf(server, argument))?.epics ?? [];
  const before = epics.flatMap(({ stories }) =>
    stories.filter((_, index) => stories[index + 1]?.id === argument.id),
  );
  return before[0]?.lettered ?? undefined;
}

async function productOf(server: Asker, argument: Argument): Promise<Product | undefined> {
  const products = argument.uri ? await productsAt(server, argument.uri) : [];
  return products.find(({ tracker }) => tracker === argument.tracker) ?? products[0];
}
