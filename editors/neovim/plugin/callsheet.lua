vim.api.nvim_create_user_command('Callsheet', function(call)
  require('callsheet.commands').run(call.fargs, call.bang)
end, {
  nargs = '+',
  bang = true,
  desc = 'Work on BMad documents and the sprint',
  complete = function(lead, line)
    return require('callsheet.commands').complete(lead, line)
  end,
})

vim.lsp.config('callsheet', {
  handlers = {
    ['window/showMessage'] = function(...)
      require('callsheet.server').on_message(...)
    end,
  },
})

-- Code actions take the same route as :Callsheet, so that they too ask before overwriting.
for _, name in ipairs({ 'createDoc', 'shardDoc', 'assembleDoc', 'bundle', 'applyAction' }) do
  vim.lsp.commands['callsheet.' .. name] = function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    require('callsheet.server').run(client, command.command, command.arguments[1])
  end
end

for _, name in ipairs({ 'sprintSet', 'sprintStart', 'sprintInsert', 'sprintSplit', 'sprintSync' }) do
  vim.lsp.commands['callsheet.' .. name] = function(command, context)
    local client = assert(vim.lsp.get_client_by_id(context.client_id))
    require('callsheet.sprint').run(client, command.command, command.arguments[1])
  end
end

vim.lsp.commands['callsheet.verify'] = function(command, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  require('callsheet.server').show_answer(client, command.command, command.arguments[1])
end

-- By default, placeholders would look like prose, and instructions like underlined links.
local function colour_markup()
  local comment = vim.api.nvim_get_hl(0, { name = 'Comment', link = false })
  local instruction = vim.tbl_extend('force', comment, { nocombine = true, default = true })
  vim.api.nvim_set_hl(0, '@lsp.type.comment.markdown', instruction)
  vim.api.nvim_set_hl(0, '@lsp.type.variable.markdown', { link = 'Special', default = true })
end
colour_markup()
vim.api.nvim_create_autocmd('ColorScheme', {
  group = vim.api.nvim_create_augroup('callsheet', {}),
  callback = colour_markup,
})
