--- Requests to the language server.
local M = {}

function M.report(message)
  vim.notify('callsheet: ' .. message, vim.log.levels.ERROR)
end

--- The current buffer's server and URI; for a buffer without one, any server and its root.
---@return vim.lsp.Client?, string?
function M.current()
  local attached = vim.lsp.get_clients({ name = 'callsheet', bufnr = 0 })[1]
  if attached then
    return attached, vim.uri_from_bufnr(0)
  end
  local other = vim.lsp.get_clients({ name = 'callsheet' })[1]
  return other, other and vim.uri_from_fname(other.root_dir or vim.fn.getcwd())
end

--- Asks each question in turn. A blank answer cancels.
---@param questions { key: string, suggestion: string? }[]
---@param values table<string, string>
---@param on_done fun(values: table<string, string>)
local function ask(questions, values, on_done)
  local question = questions[1]
  if not question then
    return on_done(values)
  end
  local default = question.suggestion ~= vim.NIL and question.suggestion or nil
  vim.ui.input({ prompt = question.key .. ': ', default = default }, function(answer)
    if answer and vim.trim(answer) ~= '' then
      values[question.key] = vim.trim(answer)
      ask(vim.list_slice(questions, 2), values, on_done)
    end
  end)
end

--- Runs a command that writes files. It asks for what a name lacks, and before overwriting.
---@param client vim.lsp.Client
---@param command string
---@param argument table
function M.run(client, command, argument)
  argument = vim.tbl_extend('force', argument, { ask = true })
  local request = { command = command, arguments = { argument } }
  client:request('workspace/executeCommand', request, function(failure)
    if not failure then
      -- Buffers of the files that the server has just replaced.
      vim.cmd('checktime')
    elseif type(failure.data) == 'table' and failure.data.needsValues then
      ask(failure.data.needsValues, vim.deepcopy(argument.set or {}), function(values)
        M.run(client, command, vim.tbl_extend('force', argument, { set = values }))
      end)
    elseif type(failure.data) == 'table' and failure.data.wouldOverwrite then
      vim.ui.select({ 'Keep', 'Overwrite' }, { prompt = failure.message }, function(choice)
        if choice == 'Overwrite' then
          M.run(client, command, vim.tbl_extend('force', argument, { force = true }))
        end
      end)
    else
      M.report(failure.message)
    end
  end)
end

---@param client vim.lsp.Client
---@return { name: string, summary: string?, uri: string? }[] templates, string? failure
function M.templates(client, uri)
  local request = { command = 'callsheet.templates', arguments = { { uri = uri } } }
  local response, failure = client:request_sync('workspace/executeCommand', request, 5000)
  if not response or response.err then
    return {}, failure or response and response.err.message
  end
  -- JSON's null may arrive as vim.NIL.
  return vim.tbl_map(function(template)
    return vim.tbl_map(function(value)
      return value ~= vim.NIL and value or nil
    end, template)
  end, response.result)
end

return M
