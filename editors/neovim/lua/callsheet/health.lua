local M = {}

local function check_program()
  local command = vim.lsp.config.callsheet.cmd
  if type(command) ~= 'table' then
    return vim.health.info('`cmd` is a function, so the program is not checked')
  elseif vim.fn.executable(command[1]) == 0 then
    return vim.health.error(('`%s` is not on PATH'):format(command[1]), {
      'Install it as docs/install.md says, or name it:',
      "vim.lsp.config('callsheet', { cmd = { '/path/to/callsheet', 'lsp' } })",
    })
  end
  local path = vim.fn.exepath(command[1])
  local result = vim.system({ path, '--version' }, { text = true }):wait(10000)
  if result.code == 0 then
    vim.health.ok(('%s (%s)'):format(vim.trim(result.stdout), path))
  else
    vim.health.error(('%s does not run: %s'):format(path, result.stderr))
  end
end

local function check_servers()
  local clients = vim.lsp.get_clients({ name = 'callsheet' })
  for _, client in ipairs(clients) do
    vim.health.ok('Running in ' .. (client.root_dir or 'no project'))
  end
  if #clients > 0 then
    return
  elseif vim.lsp.is_enabled and not vim.lsp.is_enabled('callsheet') then
    vim.health.warn('Not enabled', "Add vim.lsp.enable('callsheet') to init.lua")
  else
    vim.health.info('Not running: it starts when you open a file of a BMad project')
  end
end

function M.check()
  vim.health.start('Language server')
  if vim.fn.has('nvim-0.11') == 0 then
    return vim.health.error('Neovim 0.11 or later is needed')
  end
  check_program()
  check_servers()

  vim.health.start('Markup grammar (optional)')
  if vim.treesitter.language.add('bmad') then
    vim.health.ok('The parser is installed')
  else
    vim.health.info('Not built: run :Callsheet build-grammar')
  end
end

return M
