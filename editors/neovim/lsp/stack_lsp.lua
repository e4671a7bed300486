-- The configuration of stack-lsp for Neovim. Turn it on with vim.lsp.enable('stack_lsp').
return {
  cmd = { 'stack-lsp' },
  -- Shell scripts are sent too, because a template may read them.
  filetypes = { 'yaml', 'json', 'sh' },
  root_markers = { '.stack-lint.yaml', '.git' },
  on_attach = function(_, buffer)
    -- The lenses say what the uncommitted edit does to each resource.
    if vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = buffer })
    end
  end,
}
