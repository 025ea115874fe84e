--- :Callsheet new and :Callsheet upgrade-check.
local server = require('callsheet.server')

local M = {}

---@param client vim.lsp.Client
---@param uri string
---@return string[]
function M.kinds(client, uri)
  return vim.tbl_map(function(kind)
    return kind.name
  end, server.ask(client, 'callsheet.newKinds', { uri = uri }) or {})
end

---@param client vim.lsp.Client
---@param uri string
---@param words string[]
function M.new(client, uri, words)
  if #words ~= 2 then
    local kinds = table.concat(M.kinds(client, uri), ', ')
    return server.report('usage: :Callsheet new KIND NAME, where KIND is one of: ' .. kinds)
  end
  server.run(client, 'callsheet.new', { uri = uri, kind = words[1], name = words[2] })
end

---@param client vim.lsp.Client
---@param uri string
---@param words string[]
function M.upgrade_check(client, uri, words)
  local release = words[1] and vim.uri_from_fname(vim.fn.fnamemodify(words[1], ':p'))
  server.show_answer(client, 'callsheet.upgradeCheck', { uri = uri, new = release })
end

return M
