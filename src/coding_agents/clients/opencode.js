// Written by `callsheet setup opencode`. It tells the agent of the faults that it caused.
import { exec } from "node:child_process";

const EDITORS = ["edit", "multiedit", "write", "apply_patch"];

/** @returns {Promise<string | undefined>} What Callsheet has to say. A failure says nothing. */
function ask(/** @type {object} */ event) {
  return new Promise((resolve) => {
    const options = { timeout: 30_000, windowsHide: true };
    // Only a shell starts the `callsheet.cmd` that npm installs on Windows.
    const hook = exec("callsheet hook --agent opencode", options, (_, answer) => {
      try {
        const reply = JSON.parse(answer);
        resolve(reply.reason ?? reply.hookSpecificOutput.additionalContext);
      } catch {
        resolve(undefined);
      }
    });
    hook.stdin?.on("error", () => {}).end(JSON.stringify(event));
  });
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Callsheet = async ({ client, directory: cwd }) => {
  /** The turns that may be held, by session, each with the agent and the model that work on it. */
  const turns = new Map();
  /** The session that started each subagent's. */
  const parents = new Map();
  /** The sessions whose next message is ours. */
  const held = new Set();
  const about = (/** @type {string} */ id) =>
    parents.has(id) ? { session_id: parents.get(id), agent_id: id, cwd } : { session_id: id, cwd };

  /** opencode cannot hold a stop, so the agent gets another message. */
  async function stop(/** @type {string} */ id) {
    const turn = turns.get(id);
    if (!turns.delete(id)) return;
    const text = await ask({ hook_event_name: "Stop", ...about(id) });
    if (!text) return;
    held.add(id);
    const body = { ...turn, parts: [{ type: "text", text }] };
    await client.session.promptAsync({ path: { id }, body });
  }

  return {
    "chat.message": async ({ sessionID }, { message: { agent, model } }) => {
      if (held.delete(sessionID) || parents.has(sessionID)) return;
      turns.set(sessionID, { agent, model });
      await ask({ hook_event_name: "UserPromptSubmit", ...about(sessionID) });
    },
    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!EDITORS.includes(tool)) return;
      const event = { hook_event_name: "PostToolUse", ...about(sessionID) };
      const findings = await ask({ ...event, tool_name: tool, tool_input: args });
      if (findings) result.output += `\n\n${findings}`;
    },
    event: async ({ event: { type, properties } }) => {
      if (type === "session.created" && properties.info.parentID) {
        parents.set(properties.info.id, about(properties.info.parentID).session_id);
      }
      // This is also how the user's interruption arrives.
      if (type === "session.error") turns.delete(properties.sessionID);
      if (type === "session.idle") await stop(properties.sessionID).catch(() => {});
    },
  };
};
