-- Templates and environments often have extensions that Neovim does not take for YAML or JSON.
local markers = {
  'heat_template_version',
  'HeatTemplateFormatVersion',
  'AWSTemplateFormatVersion',
  'Resources',
  'resource_registry',
  'parameter_defaults',
  'parameters',
}

local function by_content(otherwise)
  return function(_, buffer)
    local text = '\n' .. table.concat(vim.api.nvim_buf_get_lines(buffer, 0, 200, false), '\n')
    for _, marker in ipairs(markers) do
      if text:find('\n[%s{"]*' .. marker .. '"?%s*:') then
        return text:find('^%s*{') and 'json' or 'yaml'
      end
    end
    return otherwise
  end
end

vim.filetype.add({
  extension = { hot = 'yaml', template = by_content(nil), env = by_content('env') },
})

-- Neovim has no file type for OpenTofu's own extension. This one yields to any that you or a plug-in set.
vim.filetype.add({
  pattern = { ['.*%.tofu'] = { 'terraform', { priority = -math.huge } } },
})
