-- The configuration of stack-lsp for Neovim. Turn it on with vim.lsp.enable('stack_lsp').

-- Shows the plan and the graph of a buffer's stacks in a window beside it.
local function show_plan(client, buffer)
  local command = { title = 'Plan', command = 'stack-lsp.plan', arguments = { { uri = vim.uri_from_bufnr(buffer) } } }
  client:exec_cmd(command, { bufnr = buffer }, function(failure, result)
    if failure then
      vim.notify('stack-lint: ' .. failure.message, vim.log.levels.WARN)
      return
    end
    local plan = vim.api.nvim_create_buf(false, true)
    vim.api.nvim_buf_set_lines(plan, 0, -1, true, vim.split(vim.trim(result.text), '\n'))
    vim.api.nvim_set_option_value('modifiable', false, { buf = plan })
    vim.api.nvim_set_option_value('bufhidden', 'wipe', { buf = plan })
    vim.api.nvim_open_win(plan, true, { split = 'right' })
    vim.cmd('setlocal linebreak breakindent')
  end)
end

return {
  cmd = { 'stack-lsp' },
  -- Shell scripts are sent too, because a template may read them.
  filetypes = {
    'yaml',
    'json',
    'toml',
    'sh',
    'terraform',
    'terraform-vars',
    'opentofu',
    'opentofu-vars',
    -- Neovim takes a .tf file for TinyFugue's while it is empty, and .terraform.lock.hcl for plain HCL.
    'tf',
    'hcl',
  },
  root_markers = { '.stack-lint.yaml', '.git' },
  on_attach = function(client, buffer)
    vim.api.nvim_buf_create_user_command(buffer, 'LspStackPlan', function()
      show_plan(client, buffer)
    end, { desc = "Show the plan and the graph of this file's stacks" })
    -- The lenses say what the uncommitted edit does to each resource.
    if vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end,
}
