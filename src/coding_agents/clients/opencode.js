// Written by `callsheet setup opencode`. It tells the agent of the faults that an edit caused.
import { exec } from "node:child_process";

const EDITORS = ["edit", "multiedit", "write", "apply_patch"];

/** @returns {Promise<string | undefined>} What Callsheet has to say. A failure says nothing. */
function ask(/** @type {object} */ event) {
  return new Promise((resolve) => {
    const options = { timeout: 30_000, windowsHide: true };
    // Only a shell starts the `callsheet.cmd` that npm installs on Windows.
    const hook = exec("callsheet hook --agent opencode", options, (_, answer) => {
      try {
        resolve(JSON.parse(answer).hookSpecificOutput.additionalContext);
      } catch {
        resolve(undefined);
      }
    });
    hook.stdin?.on("error", () => {}).end(JSON.stringify(event));
  });
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Callsheet = async ({ directory: cwd }) => ({
  "chat.message": async ({ sessionID }) => {
    await ask({ hook_event_name: "UserPromptSubmit", session_id: sessionID, cwd });
  },
  "tool.execute.after": async ({ tool, sessionID, args }, result) => {
    if (!EDITORS.includes(tool)) return;
    const event = { hook_event_name: "PostToolUse", session_id: sessionID, cwd };
    const findings = await ask({ ...event, tool_name: tool, tool_input: args });
    if (findings) result.output += `\n\n${findings}`;
  },
});
