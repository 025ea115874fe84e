--- :Callsheet sprint, stories and verify.
local server = require('callsheet.server')

---@class callsheet.Product
---@field name string
---@field tracker string?
---@field error string?
---@field next string?
---@field statuses string[]

---@class callsheet.Story
---@field id string
---@field name string
---@field can string[]
---@field failures string[]
---@field title string
---@field status string
---@field drift string?
---@field uri string?
---@field line integer?
---@field product callsheet.Product

local M = {}

local commands = {
  insert = 'callsheet.sprintInsert',
  set = 'callsheet.sprintSet',
  split = 'callsheet.sprintSplit',
  start = 'callsheet.sprintStart',
}

---@param client vim.lsp.Client
---@param uri string
---@return callsheet.Story[] stories, callsheet.Product[] products, string? failure
local function read_sprint(client, uri)
  local answer, failure = server.ask(client, 'callsheet.sprintStatus', { uri = uri })
  local stories, products = {}, answer and answer.products or {}
  for _, product in ipairs(products) do
    failure = failure or product.error
    for _, epic in ipairs(product.epics) do
      for _, story in ipairs(epic.stories) do
        table.insert(stories, vim.tbl_extend('force', story, { product = product }))
      end
    end
  end
  return stories, products, failure
end

---@param stories callsheet.Story[]
---@param on_pick fun(story: callsheet.Story)
local function pick_story(stories, on_pick)
  local has_several = stories[1].product ~= stories[#stories].product
  server.pick('Story', stories, function(story)
    local row = ('%-6s %-13s %s'):format(story.id, story.status, story.title)
    return (has_several and story.product.name .. '  ' or '')
      .. row
      .. (story.id == story.product.next and '  <- next' or '')
      .. (story.drift and '  ! ' .. story.drift or '')
      .. (story.failures[1] and '  ! claims fail' or '')
  end, on_pick)
end

---@param story { id: string, uri: string?, line: integer? }
local function open(story)
  if not story.uri then
    return server.report(('story %s is in no file yet'):format(story.id))
  end
  vim.cmd.edit({ vim.fn.fnameescape(vim.uri_to_fname(story.uri)) })
  vim.fn.cursor((story.line or 0) + 1, 1)
end

---@param text string
---@return string[]
local function titles_in(text)
  return vim.split(vim.trim(text), '%s*;%s*', { trimempty = true })
end

--- Runs a command on a story, after asking for the status or the titles that it lacks.
---@param client vim.lsp.Client
---@param command string
---@param argument table
function M.run(client, command, argument)
  local function run_with(answer)
    server.run(client, command, vim.tbl_extend('force', argument, answer))
  end
  if command == commands.set and not argument.status then
    local _, products = read_sprint(client, argument.uri)
    local product = vim.iter(products):find(function(it)
      return it.tracker == argument.tracker
    end) or products[1]
    server.pick('Status of ' .. argument.id, product and product.statuses or {}, nil, function(status)
      run_with({ status = status })
    end)
  elseif command == commands.insert and not argument.title then
    server.input('Title of the new story ' .. argument.id, function(title)
      run_with({ title = title })
    end)
  elseif command == commands.split and not argument.titles then
    server.input('Titles of the parts, with ; between them', function(text)
      run_with({ titles = titles_in(text) })
    end)
  else
    run_with({})
  end
end

--- :Callsheet sprint [VERB [ID [TEXT]]]
---@param client vim.lsp.Client
---@param uri string
---@param words string[]
---@param force boolean
function M.command(client, uri, words, force)
  local verb, id, text = words[1] or 'status', words[2], words[3] and table.concat(words, ' ', 3)
  if verb == 'sync' then
    return server.run(client, 'callsheet.sprintSync', { uri = uri, from = words[2] })
  elseif verb ~= 'status' and not commands[verb] then
    return server.report('usage: :Callsheet sprint [status|start|set|insert|split|sync] ...')
  end
  local function act(story)
    if verb == 'status' then
      return open(story)
    end
    M.run(client, commands[verb], {
      uri = uri,
      tracker = story.product and story.product.tracker,
      id = story.name or story.id,
      status = verb == 'set' and text or nil,
      title = verb == 'insert' and text or nil,
      titles = verb == 'split' and text and titles_in(text) or nil,
      force = force or nil,
    })
  end
  local stories, _, failure = read_sprint(client, uri)
  local meant = vim.tbl_filter(function(story)
    return not id or story.id == id
  end, stories)
  if verb ~= 'status' and ((id and #meant < 2) or (verb == 'start' and not id)) then
    -- The server knows the next story, and the nearest ids to an unknown one.
    act(id and meant[1] or { id = id })
  elseif #meant == 0 then
    server.report(failure or 'there is no such story')
  else
    pick_story(meant, act)
  end
end

---@param client vim.lsp.Client
---@param uri string
---@param words string[] Those before the one being typed.
---@return string[]
function M.complete(client, uri, words)
  if #words == 0 then
    return { 'insert', 'set', 'split', 'start', 'status', 'sync' }
  elseif words[1] == 'sync' then
    return #words == 1 and { 'stories', 'tracker' } or {}
  end
  local stories, products = read_sprint(client, uri)
  if #words == 1 then
    return vim.tbl_map(function(story)
      return story.id
    end, stories)
  end
  return #words == 2 and words[1] == 'set' and products[1] and products[1].statuses or {}
end

--- :Callsheet verify [ID]... [--fix]
---@param client vim.lsp.Client
---@param uri string
---@param words string[]
function M.verify(client, uri, words)
  local ids = vim.tbl_filter(function(word)
    return word ~= '--fix'
  end, words)
  local is_here = vim.iter((read_sprint(client, uri))):any(function(story)
    return story.uri == uri and vim.list_contains(story.can, 'verify')
  end)
  -- The server takes the file at `uri` for the story, unless it is given a list.
  local argument = { uri = uri, stories = (#ids > 0 or not is_here) and ids or nil }
  if #ids < #words then
    return server.run(client, 'callsheet.fixFileList', argument)
  end
  server.show_answer(client, 'callsheet.verify', argument)
end

--- Offers the stories that list or changed the current file.
---@param client vim.lsp.Client
function M.stories_of_buffer(client)
  local argument = { uri = vim.uri_from_bufnr(0) }
  local stories, failure = server.ask(client, 'callsheet.storiesOfFile', argument)
  if not stories or #stories == 0 then
    return server.report(failure or 'no story lists or changed this file')
  end
  server.pick('Stories of this file', stories, function(story)
    return story.id .. ' ' .. story.title
  end, open)
end

return M
