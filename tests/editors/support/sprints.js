// Small projects that a test writes for itself.

import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { checkout } from "../../../packaging/staging.js";

function seedLibrary(workspace, name) {
  cpSync(join(checkout, "tests/editors/seed-library"), workspace.path(name), { recursive: true });
  const work = `${name}/_bmad-output/implementation-artifacts`;
  return { work, tracker: `${work}/sprint-status.yaml` };
}

/** Story 2.2 has just gone to review, and its File List lacks `src/returns.js`. */
export function falseClaim(workspace, name) {
  const { work, tracker } = seedLibrary(workspace, name);
  const story = `${work}/2-2-return-seeds.md`;
  const git = (...words) => execFileSync("git", words, { cwd: workspace.path(name) });
  git("init", "--quiet");
  git("add", "--all");
  git("-c", "user.name=CI", "-c", "user.email=", "commit", "--quiet", "--message", "Plan");
  workspace.write(`${name}/src/returns.js`, "export const returns = [];\n");
  workspace.write(story, workspace.read(story).replace("in-progress", "review"));
  workspace.write(tracker, workspace.read(tracker).replace("seeds: in-progress", "seeds: review"));
  return story;
}

/** Story 3.2 has a draft that others link to, and a range that ends with it. */
export function draftAhead(workspace, name) {
  const { work } = seedLibrary(workspace, name);
  const [before, after] = ["3-2", "3-3"].map((id) => `${work}/${id}-share-a-tip.md`);
  const notes = `${name}/_bmad-output/planning-artifacts/prd.md`;
  workspace.write(before, "# Story 3.2: Share a tip\n\nStatus: draft\n\n## Story\n\nTips.\n");
  const link = "[tips](../implementation-artifacts/3-2-share-a-tip.md)";
  workspace.write(notes, `# Seeds\n\nSee ${link}.\n\nStories 2.1-3.2 need labels.\n`);
  return { before, after, notes };
}

/** A v7 initiative with two planned tickets. */
export function tickets(workspace, name) {
  const top = `${name}/_bmad-output/initiative-ferry`;
  const entry = (id, title) => `[[entry]]\nid = ${id}\ntype = "story"\ntitle = "${title}"\n`;
  const files = {
    "initiative-ferry.md": "---\ntype: initiative\ntitle: Ferry\n---\n\n# Ferry\n",
    "tickets.toml": '[[epic]]\nid = 1\nslug = "epic-routes"\ntitle = "Routes"\n',
    "epic-routes/epic-routes.md": "---\ntype: epic\nparent: initiative-ferry\n---\n\n# Routes\n",
    "epic-routes/tickets.toml": `${entry(1, "Piers")}\n${entry(2, "Timetable")}after = [1]\n`,
  };
  workspace.write(
    `${name}/_bmad/config.toml`,
    '[core]\noutput_folder = "{project-root}/_bmad-output"\n',
  );
  for (const [file, text] of Object.entries(files)) workspace.write(`${top}/${file}`, text);
  return `${top}/epic-routes`;
}
