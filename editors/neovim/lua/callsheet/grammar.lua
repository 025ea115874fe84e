--- Compiles the markup's tree-sitter parser from the checkout that this plugin is in.
local report = require('callsheet.server').report

local M = {}

function M.build()
  local this_file = assert(vim.uv.fs_realpath(debug.getinfo(1, 'S').source:sub(2)))
  local source = vim.fs.normalize(vim.fs.dirname(this_file) .. '/../../../../grammar/src')
  local parser = vim.fs.joinpath(vim.fn.stdpath('data'), 'site/parser/bmad.so')
  local compiler = vim.env.CC or 'cc'
  if not vim.uv.fs_stat(source) then
    return report(source .. ' is missing; load the plugin from a whole checkout')
  elseif vim.fn.executable(compiler) == 0 then
    return report('there is no C compiler named ' .. compiler .. '; set $CC')
  end
  vim.fn.mkdir(vim.fs.dirname(parser), 'p')
  local command = { compiler, '-O2', '-shared', '-fPIC', '-I.', 'parser.c', '-o', parser }
  local result = vim.system(command, { cwd = source, text = true }):wait()
  if result.code ~= 0 then
    return report('the grammar did not compile:\n' .. result.stderr)
  end
  vim.notify('callsheet: built the grammar; restart Neovim to use it')
end

return M
