--- The subcommands of :Callsheet.
local server = require('callsheet.server')

local M = {}

local function pick_template(client, uri, on_pick)
  local templates, failure = server.templates(client, uri)
  if #templates == 0 then
    return server.report(failure or 'this project has no document templates')
  end
  vim.ui.select(templates, {
    prompt = 'Create a document from',
    format_item = function(template)
      return vim.trim(template.name .. '  ' .. (template.summary or ''))
    end,
  }, function(template)
    if template then
      on_pick(template.uri or template.name)
    end
  end)
end

local function create_doc(words, force)
  local client, uri = server.current()
  if not client then
    return server.report('open a file of a BMad project first, or see :checkhealth callsheet')
  end
  local argument, template = { uri = uri, force = force, set = vim.empty_dict() }, nil
  for _, word in ipairs(words) do
    local key, value = word:match('^([^=]+)=(.*)$')
    if key then
      argument.set[key] = value
    elseif word == '--guidance' then
      argument.guidance = true
    elseif template or vim.startswith(word, '-') then
      return server.report('usage: :Callsheet create-doc [TEMPLATE] [KEY=VALUE]... [--guidance]')
    else
      template = word
    end
  end
  local function create(chosen)
    argument.template = chosen
    server.run(client, 'callsheet.createDoc', argument)
  end
  if template then
    create(template)
  else
    pick_template(client, uri, create)
  end
end

local function on_current_file(command)
  return function(words, force)
    local client = vim.lsp.get_clients({ name = 'callsheet', bufnr = 0 })[1]
    if #words > 0 then
      server.report('this subcommand works on the current buffer and takes no arguments')
    elseif not client then
      server.report('this buffer is not in a BMad project; see :checkhealth callsheet')
    else
      server.run(client, command, { uri = vim.uri_from_bufnr(0), force = force or nil })
    end
  end
end

local subcommands = {
  ['create-doc'] = create_doc,
  ['shard-doc'] = on_current_file('callsheet.shardDoc'),
  ['assemble'] = on_current_file('callsheet.assembleDoc'),
  ['bundle'] = on_current_file('callsheet.bundle'),
  ['log'] = function()
    vim.cmd.split({ vim.fn.fnameescape(vim.lsp.log.get_filename()) })
    vim.cmd('normal! G')
  end,
  ['build-grammar'] = function()
    require('callsheet.grammar').build()
  end,
}
local names = vim.fn.sort(vim.tbl_keys(subcommands))

function M.run(words, force)
  local subcommand = subcommands[words[1]]
  if not subcommand then
    return server.report(('no subcommand %s; use %s'):format(words[1], table.concat(names, ', ')))
  end
  subcommand(vim.list_slice(words, 2), force)
end

function M.complete(lead, line)
  local subcommand = line:match('^%s*%S+%s+(%S+)%s')
  local choices = subcommand and {} or names
  local client, uri = server.current()
  if subcommand == 'create-doc' and client then
    choices = vim.tbl_map(function(template)
      return template.name
    end, (server.templates(client, uri)))
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
