import * as vscode from "vscode";
import { askForText } from "../remedies";
import { type Asker, productsAt } from "./model";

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
  const { uri, id = "" } = argument;
  if (command === "callsheet.sprintSet" && !argument.status && uri) {
    const products = await productsAt(server, uri);
    const product = products.find(({ tracker }) => tracker === argument.tracker) ?? products[0];
    const options = { title: `Status of Story ${id}`, placeHolder: "Choose a status" };
    const status = await vscode.window.showQuickPick(product?.statuses ?? [], options);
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
