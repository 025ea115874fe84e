// How to run each real client with no account, telemetry or update check, against `url`.
// Its `calls` make one `edit` to the story.

const json = JSON.stringify;

export const CLIENTS = {
  claude: ({ url, project, story, edit }) => ({
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      DISABLE_AUTOUPDATER: "1",
      DISABLE_TELEMETRY: "1",
    },
    home: {
      ".claude.json": json({ projects: { [project]: { hasTrustDialogAccepted: true } } }),
      ".claude/settings.json": json({ enabledMcpjsonServers: ["callsheet"] }),
    },
    list: ["mcp", "list"],
    listed: /callsheet.*Connected/,
    work: ["-p", "Edit the story.", "--permission-mode", "acceptEdits"],
    calls: [
      { name: "Read", input: { file_path: story } },
      { name: "Edit", input: { file_path: story, old_string: edit.old, new_string: edit.new } },
    ],
  }),
  codex: ({ url, project, story, edit }) => ({
    env: {},
    home: {
      ".codex/config.toml": `
        model = "gpt-5.5"
        model_provider = "scripted"
        check_for_update_on_startup = false
        analytics.enabled = false
        feedback.enabled = false
        features.plugins = false
        model_providers.scripted = { name = "Scripted", base_url = "${url}" }
        projects.${json(project)}.trust_level = "trusted"`,
    },
    list: ["mcp", "list"],
    listed: /callsheet +callsheet +mcp.*enabled/,
    // It names a server to the model, and its tools only on a search.
    offered: "mcp__callsheet: Callsheet",
    // Hooks are otherwise approved in a dialogue. The only one here is ours.
    work: [
      "exec",
      "--dangerously-bypass-hook-trust",
      "--sandbox=workspace-write",
      "Edit the story.",
    ],
    calls: [
      {
        name: "apply_patch",
        input: `*** Begin Patch\n*** Update File: ${story}\n@@\n-${edit.old}\n+${edit.new}\n*** End Patch\n`,
      },
    ],
  }),
  gemini: ({ url, project, story, edit }) => ({
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_NO_RELAUNCH: "true" },
    home: {
      ".gemini/trustedFolders.json": json({ [project]: "TRUST_FOLDER" }),
      ".gemini/settings.json": json({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
      }),
    },
    list: ["mcp", "list"],
    listed: /callsheet.*Connected/,
    work: [
      "-p",
      "Edit the story.",
      "--model=gemini-2.5-pro",
      "--approval-mode=auto_edit",
      "--allowed-tools=mcp_callsheet_*",
    ],
    calls: [
      {
        name: "replace",
        input: {
          file_path: story,
          instruction: "Edit",
          old_string: edit.old,
          new_string: edit.new,
        },
      },
    ],
  }),
  copilot: ({ url, project, story, edit }) => ({
    env: {
      COPILOT_OFFLINE: "true",
      COPILOT_AUTO_UPDATE: "false",
      COPILOT_PROVIDER_TYPE: "anthropic",
      COPILOT_PROVIDER_BASE_URL: url,
      COPILOT_MODEL: "claude-sonnet-4.5",
    },
    home: { ".copilot/config.json": json({ trustedFolders: [project] }) },
    list: ["mcp", "list"],
    listed: /callsheet/,
    work: ["-p", "Edit the story.", "--allow-tool=write"],
    calls: [{ name: "edit", input: { path: story, old_str: edit.old, new_str: edit.new } }],
  }),
  opencode: ({ url, story, edit }) => ({
    env: {
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      npm_config_offline: "true",
    },
    home: {
      ".config/opencode/opencode.json": json({
        model: "anthropic/scripted",
        share: "disabled",
        provider: {
          anthropic: { options: { baseURL: url, apiKey: "none" }, models: { scripted: {} } },
        },
      }),
    },
    list: ["mcp", "list"],
    listed: /callsheet.*connected/,
    work: ["run", "Edit the story."],
    // `run` alone ends with the turn. Its terminal interface has such a server behind it.
    server: ["serve", "--port=0"],
    calls: [
      { name: "read", input: { filePath: story } },
      { name: "edit", input: { filePath: story, oldString: edit.old, newString: edit.new } },
    ],
    hearsOnlyOfEdits: true,
  }),
};
