-- Edits main.glen through Neovim's own client, and prints what Neovim showed, as JSON.
local PATIENCE_MS = 180000
local seen = {}

local function wait_for(condition)
  assert(vim.wait(PATIENCE_MS, condition, 5), "Neovim waited in vain")
end

local function move_to(pattern)
  assert(vim.fn.search(pattern, "cw") > 0, pattern)
end

local function text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n")
end

local function edit()
  vim.cmd("edit main.glen")
  wait_for(function() return #vim.diagnostic.get(0) > 0 end)
  local found = vim.diagnostic.get(0)[1]
  seen.marked = vim.fn.getline(found.lnum + 1):sub(found.col + 1, found.end_col)
  seen.message = found.message

  vim.cmd("%s/wrong/größe/")
  wait_for(function() return #vim.diagnostic.get(0) == 0 end)

  move_to("größe")
  vim.lsp.buf.rename("size")
  wait_for(function() return text():find("size") ~= nil end)
  local untidy = text()
  ;(vim.lsp.buf.format or vim.lsp.buf.formatting)()
  wait_for(function() return text() ~= untidy end)
  seen.text = text()

  if vim.lsp.inlay_hint then
    vim.cmd("split loop/main.glen")
    wait_for(function() return #vim.lsp.inlay_hint.get({ bufnr = 0 }) > 0 end)
    seen.hint = vim.lsp.inlay_hint.get({ bufnr = 0 })[1].inlay_hint.label
    vim.cmd("close")
  end

  move_to("println")
  vim.lsp.buf.definition()
  wait_for(function() return vim.fn.expand("%:t") ~= "main.glen" end)
  seen.definition = { vim.fn.expand("%:t"), vim.fn.expand("<cword>") }
end

local succeeded, problem = pcall(edit)
io.stdout:write(succeeded and vim.json.encode(seen) or "")
io.stderr:write(problem or "")
vim.cmd(succeeded and "quitall!" or "cquit!")
