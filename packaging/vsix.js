// Packs the VS Code extension with the server inside.
// Usage: node packaging/vsix.js [--program FILE] [--platform linux-x64] [--out FILE] [--images URL]

import { createVSIX } from "@vscode/vsce";
import { build } from "esbuild";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { checkout, copyProgram, hostPlatform, releaseProgram, staged } from "./staging.js";

const { values } = parseArgs({
  options: {
    program: { type: "string", default: releaseProgram },
    platform: { type: "string", default: hostPlatform },
    out: { type: "string", default: "callsheet.vsix" },
    images: { type: "string" },
  },
});
const source = join(checkout, "editors/vscode");

await staged(async (stage) => {
  copyProgram(values.program, values.platform, join(stage, "server"));
  for (const name of ["package.json", "syntaxes"]) {
    cpSync(join(source, name), join(stage, name), { recursive: true });
  }
  // VS Code shows a README's images only from a web address.
  const readme = readFileSync(join(source, "README.md"), "utf8");
  const shown = values.images ? readme : readme.replace(/^!\[.*\r?\n/gm, "");
  writeFileSync(join(stage, "README.md"), shown);

  const { metafile } = await build({
    absWorkingDir: checkout,
    entryPoints: [join(source, "src/extension.ts")],
    outfile: join(stage, "dist/extension.js"),
    bundle: true,
    minify: true,
    platform: "node",
    target: "node20",
    external: ["vscode"],
    loader: { ".css": "text" },
    metafile: true,
  });
  writeFileSync(join(stage, "THIRD-PARTY.txt"), licences(Object.keys(metafile.inputs)));
  writeFileSync(join(stage, ".vscodeignore"), ".vscodeignore\n");

  await createVSIX({
    cwd: stage,
    packagePath: resolve(values.out),
    target: values.platform,
    baseImagesUrl: values.images,
    dependencies: false,
    allowMissingRepository: true,
  });
});

/**
 * The licences of the packages that went into the bundle.
 * @param {string[]} inputs
 */
function licences(inputs) {
  const packages = inputs.flatMap((it) => it.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(packages)]
    .map((folder) => join(checkout, folder))
    .flatMap((folder) =>
      readdirSync(folder)
        .filter((name) => /^licen[cs]e/i.test(name))
        .map((name) => `${basename(folder)}\n\n${readFileSync(join(folder, name), "utf8")}`),
    )
    .join("\n\n");
}
