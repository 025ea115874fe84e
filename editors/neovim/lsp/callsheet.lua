---@brief
---
--- A language server for BMad Method documents. It needs `callsheet` on `PATH`.
---
--- To list findings in unopened stock files too:
--- ```lua
--- vim.lsp.config('callsheet', { init_options = { stock = true } })
--- ```

local project_markers = { '_bmad', '_bmad-output', '.bmad', 'bmad-core', 'callsheet.toml' }
local source_markers =
  { 'core-config.yaml', 'expansion-packs', 'module.yaml', 'customize.toml', 'bmod.toml' }

local artifact_markers =
  { 'sprint-status.yaml', 'planning-artifacts', 'implementation-artifacts', 'sprint-artifacts' }

---@param name string
---@param folder string
---@return boolean
local function marks_artifacts(name, folder)
  if name ~= 'docs' then
    return vim.list_contains(artifact_markers, name)
  end
  return vim.iter({ 'stories/sprint-status.yaml', unpack(artifact_markers) }):any(function(marker)
    return vim.uv.fs_stat(vim.fs.joinpath(folder, name, marker)) ~= nil
  end)
end

---@param name string
---@return boolean
local function marks_project(name)
  return vim.list_contains(project_markers, name) or vim.startswith(name, '.bmad-')
end

---@type vim.lsp.Config
return {
  cmd = { 'callsheet', 'lsp' },
  filetypes = { 'markdown', 'yaml', 'toml', 'csv', 'xml' },
  root_dir = function(bufnr, on_dir)
    local root = vim.fs.root(bufnr, marks_project)
    local source = not root
      and (vim.fs.root(bufnr, source_markers) or vim.fs.root(bufnr, marks_artifacts))
    if source then
      -- One server for all the modules, skills and plans of a repository.
      root = vim.fs.root(source, '.git') or source
    end
    if root then
      on_dir(root)
    end
  end,
  init_options = { showReferences = true },
  commands = {
    ['callsheet.showReferences'] = function(command, context)
      local client = assert(vim.lsp.get_client_by_id(context.client_id))
      local items = vim.lsp.util.locations_to_items(command.arguments[3], client.offset_encoding)
      vim.fn.setqflist({}, ' ', { title = command.title, items = items })
      vim.cmd('botright copen')
    end,
  },
}
