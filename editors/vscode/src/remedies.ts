import * as vscode from "vscode";
import { ResponseError } from "vscode-languageclient/node";
import { messageOf } from "./errors";

interface Question {
  key: string;
  suggestion: string | null;
}

interface Remedy {
  wouldOverwrite?: boolean;
  needsValues?: Question[];
}

/** Asks what a refused command needs. Gives the fields to retry with, or nothing on a cancel. */
export async function askForRemedy(
  error: unknown,
  forcing: string,
  freeId?: string,
): Promise<object | undefined> {
  const remedy = (error instanceof ResponseError ? error.data : undefined) as Remedy | undefined;
  if (remedy?.needsValues) {
    return askForValues(remedy.needsValues);
  }
  if (!remedy?.wouldOverwrite) {
    throw error;
  }
  const options = { modal: true, detail: messageOf(error) };
  const choices = freeId ? [`Insert as ${freeId}`, forcing] : [forcing];
  const choice = await vscode.window.showWarningMessage(`${forcing}?`, options, ...choices);
  return choice === forcing ? { force: true } : choice ? { id: freeId } : undefined;
}

async function askForValues(questions: Question[]): Promise<object | undefined> {
  const set: Record<string, string> = {};
  for (const [index, { key, suggestion }] of questions.entries()) {
    const title = `Create Document (${index + 1}/${questions.length})`;
    const answer = await askForText(title, `The file's name needs ${key}`, suggestion ?? "");
    if (answer === undefined) {
      return undefined;
    }
    set[key] = answer;
  }
  return { set };
}

/** Gives nothing on a cancel, and never a blank answer or one that `tryOut` fails on. */
export async function askForText(
  title: string,
  prompt: string,
  value = "",
  tryOut: (text: string) => Promise<unknown> = () => Promise.resolve(),
): Promise<string | undefined> {
  const validateInput = (text: string) =>
    text.trim()
      ? tryOut(text.trim()).then(() => undefined, messageOf)
      : `${prompt}; it cannot be blank`;
  const options = { title, prompt, value, validateInput, ignoreFocusOut: true };
  return (await vscode.window.showInputBox(options))?.trim();
}
