import js from "@eslint/js";
import { defineConfig } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

const grammarFunctions = ["grammar", "seq", "choice", "repeat", "token"];

export default defineConfig(
  // tests/mcp is a package with its own linter.
  { ignores: ["target", "tests/mcp"] },
  { extends: [js.configs.recommended], languageOptions: { globals: globals.node } },
  {
    files: ["**/*.ts"],
    extends: [typescript.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: { "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }] },
  },
  {
    files: ["grammar/grammar.js"],
    languageOptions: {
      globals: Object.fromEntries(grammarFunctions.map((name) => [name, "readonly"])),
    },
    // The grammar must match NUL.
    rules: { "no-control-regex": "off", "no-useless-escape": "off" },
  },
);
