--- The subcommands of :Callsheet.
local authoring = require('callsheet.authoring')
local server = require('callsheet.server')
local sprint = require('callsheet.sprint')

local M = {}

local function pick_template(client, uri, on_pick)
  local templates, failure = server.templates(client, uri)
  if #templates == 0 then
    return server.report(failure or 'this project has no document templates')
  end
  server.pick('Create a document from', templates, function(template)
    return vim.trim(template.name .. '  ' .. (template.summary or ''))
  end, function(template)
    on_pick(template.uri or template.name)
  end)
end

---@param run fun(client: vim.lsp.Client, uri: string, words: string[], force: boolean)
local function in_project(run)
  return function(words, force)
    local client, uri = server.current()
    if not client or not uri then
      return server.report('open a file of a BMad project first, or see :checkhealth callsheet')
    end
    run(client, uri, words, force)
  end
end

local function create_doc(client, uri, words, force)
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
  ['create-doc'] = in_project(create_doc),
  ['sprint'] = in_project(sprint.command),
  ['stories'] = in_project(sprint.stories_of_buffer),
  ['verify'] = in_project(sprint.verify),
  ['new'] = in_project(authoring.new),
  ['upgrade-check'] = in_project(authoring.upgrade_check),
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
  local words = vim.split(line:sub(1, #line - #lead), '%s+', { trimempty = true })
  local subcommand = words[2]
  local choices = subcommand and {} or names
  local client, uri = server.current()
  if subcommand == 'upgrade-check' then
    return vim.fn.getcompletion(lead, 'dir')
  elseif client and subcommand == 'create-doc' then
    choices = vim.tbl_map(function(template)
      return template.name
    end, (server.templates(client, uri)))
  elseif client and subcommand == 'sprint' then
    choices = sprint.complete(client, uri, vim.list_slice(words, 3))
  elseif client and subcommand == 'verify' then
    choices = vim.list_extend(sprint.complete(client, uri, { 'verify' }), { '--fix' })
  elseif client and subcommand == 'new' and #words == 2 then
    choices = authoring.kinds(client, uri)
  end
  return vim.tbl_filter(function(choice)
    return vim.startswith(choice, lead)
  end, choices)
end

return M
