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
  M.input(question.key, function(answer)
    values[question.key] = answer
    ask(vim.list_slice(questions, 2), values, on_done)
  end, default)
end

--- Shows a report in a new window.
---@param text string
function M.show(text)
  vim.cmd('new')
  vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(text, '\n', { trimempty = true }))
  vim.bo.buftype, vim.bo.bufhidden, vim.bo.modifiable = 'nofile', 'wipe', false
end

--- Puts the buffer of each moved file at its new path, where saving it makes no second file.
---@param moves { from: string, to: string }[]
local function follow(moves)
  local stale = {}
  for _, buffer in ipairs(vim.fn.getbufinfo({ buflisted = 1 })) do
    for _, move in ipairs(moves) do
      local from = vim.uri_to_fname(move.from)
      if not buffer.to and vim.startswith(buffer.name .. '/', from .. '/') then
        buffer.unsaved = buffer.changed == 1 and vim.fn.getbufline(buffer.bufnr, 1, '$')
        buffer.to = vim.uri_to_fname(move.to) .. buffer.name:sub(#from + 1)
        table.insert(stale, buffer)
      end
    end
  end
  -- All go first, since a file may take the old name of another.
  for _, buffer in ipairs(stale) do
    for _, window in ipairs(buffer.windows) do
      vim.fn.win_execute(window, 'hide enew | setlocal bufhidden=wipe')
    end
    vim.api.nvim_buf_delete(buffer.bufnr, { force = true })
  end
  for _, buffer in ipairs(stale) do
    local name = vim.fn.fnameescape(buffer.to)
    vim.cmd.badd({ name })
    if buffer.unsaved then
      local moved = vim.fn.bufadd(buffer.to)
      vim.fn.bufload(moved)
      vim.api.nvim_buf_set_lines(moved, 0, -1, false, buffer.unsaved)
    end
    for _, window in ipairs(buffer.windows) do
      vim.fn.win_execute(window, ('buffer +%d %d'):format(buffer.lnum, vim.fn.bufadd(buffer.to)))
    end
  end
end

--- Opens the quickfix list on what a change has to say beyond one line.
---@param result { message: string, notes: { text: string, uri: string?, line: integer? }[]? }
local function list_notes(result)
  local lines, items = vim.split(result.message, '\n', { trimempty = true }), {}
  for _, note in ipairs(result.notes or {}) do
    local file = type(note.uri) == 'string' and vim.uri_to_fname(note.uri) or nil
    local text = file and note.text:gsub('^.-:%d+: ', '') or note.text
    table.insert(items, { filename = file, lnum = file and note.line + 1, text = text })
  end
  if #items == 0 and lines[2] then
    items = { { text = lines[2] } }
  end
  if #items > 0 then
    vim.fn.setqflist({}, ' ', { title = lines[1], items = items })
    vim.cmd(('botright copen %d | wincmd p'):format(math.min(#items, 10)))
  end
end

--- Shows a message of the server. Of a change's report it shows what fits on the command line,
--- since more would wait for a key; `list_notes` has the rest.
---@type lsp.Handler
function M.on_message(failure, params, context)
  if params.type ~= vim.lsp.protocol.MessageType.Info then
    return vim.lsp.handlers['window/showMessage'](failure, params, context)
  end
  local line = params.message:match('[^\n]*')
  while vim.fn.strdisplaywidth(line) > math.max(vim.v.echospace, 1) do
    line = vim.fn.strcharpart(line, 0, vim.fn.strchars(line) - 2) .. '…'
  end
  vim.notify(line)
end

--- Runs a command that writes files. It asks for what a name lacks, and before overwriting.
---@param client vim.lsp.Client
---@param command string
---@param argument table
function M.run(client, command, argument)
  argument = vim.tbl_extend('force', argument, { ask = true })
  local request = { command = command, arguments = { argument } }
  client:request('workspace/executeCommand', request, function(failure, result)
    if not failure then
      follow(result.moved or {})
      list_notes(result)
      -- One by one, since a bare :checktime leaves hidden buffers with their old text.
      for _, buffer in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
        vim.cmd('checktime ' .. buffer.bufnr)
      end
    elseif type(failure.data) == 'table' and failure.data.needsValues then
      ask(failure.data.needsValues, vim.deepcopy(argument.set or {}), function(values)
        M.run(client, command, vim.tbl_extend('force', argument, { set = values }))
      end)
    elseif type(failure.data) == 'table' and failure.data.wouldOverwrite then
      local forcing = vim.startswith(command, 'callsheet.sprint') and 'Renumber' or 'Overwrite'
      M.pick(failure.message, { 'Keep', forcing }, nil, function(choice)
        if choice == forcing then
          M.run(client, command, vim.tbl_extend('force', argument, { force = true }))
        end
      end)
    else
      M.report(failure.message)
    end
  end)
end

--- The answer to a command that writes nothing.
---@param client vim.lsp.Client
---@param command string
---@param argument table
---@return any answer, string? failure
function M.ask(client, command, argument)
  local request = { command = command, arguments = { argument } }
  local response, failure = client:request_sync('workspace/executeCommand', request, 30000)
  if not response or response.err then
    return nil, response and response.err.message or failure or 'the server gave no answer'
  end
  -- JSON's null may arrive as vim.NIL.
  return vim.json.decode(vim.json.encode(response.result), { luanil = { object = true } })
end

---@param client vim.lsp.Client
---@param uri string
---@return { name: string, summary: string?, uri: string? }[] templates, string? failure
function M.templates(client, uri)
  local templates, failure = M.ask(client, 'callsheet.templates', { uri = uri })
  return templates or {}, failure
end

--- Shows the report that a command answers with.
---@param client vim.lsp.Client
---@param command string
---@param argument table
function M.show_answer(client, command, argument)
  local answer, failure = M.ask(client, command, argument)
  if not answer then
    return M.report(failure)
  end
  M.show(answer.text)
end

--- Calls `on_answer` with what the user types, unless that is blank.
---@param prompt string
---@param on_answer fun(answer: string)
---@param default string?
function M.input(prompt, on_answer, default)
  vim.ui.input({ prompt = prompt .. ': ', default = default }, function(answer)
    if answer and vim.trim(answer) ~= '' then
      on_answer(vim.trim(answer))
    end
  end)
end

--- Calls `on_pick` with the item that the user chooses, if any.
---@generic T
---@param prompt string
---@param items T[]
---@param format (fun(item: T): string)?
---@param on_pick fun(item: T)
function M.pick(prompt, items, format, on_pick)
  vim.ui.select(items, { prompt = prompt, format_item = format }, function(item)
    if item then
      on_pick(item)
    end
  end)
end

return M
