-- Drives real Neovim with the configuration beside this folder. Run it in an empty folder, with stack-lsp on PATH:
--   nvim --clean -n --headless -l check.lua
vim.opt.runtimepath:prepend(vim.fs.dirname(vim.fs.dirname(vim.fs.abspath(arg[0]))))
vim.cmd('filetype on | runtime! ftdetect/stack_lsp.lua')
vim.lsp.enable('stack_lsp')

local function git(...)
  local result = vim.system({ 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', ... }):wait()
  assert(result.code == 0, result.stderr)
end

local function await(what, condition)
  assert(vim.wait(20000, condition, 10), what .. ': no; the diagnostics are ' .. vim.inspect(vim.diagnostic.get()))
  io.stdout:write('ok: ', what, '\n')
end

local function findings()
  local each = function(d)
    return ('%d:%d %s'):format(d.lnum + 1, d.col + 1, d.code)
  end
  return table.concat(vim.tbl_map(each, vim.diagnostic.get(0)), ', ')
end

local function expect(what, wanted)
  await(what, function()
    return findings() == wanted
  end)
end

local function set_line(number, text)
  vim.api.nvim_buf_set_lines(0, number - 1, number, true, { text })
end

local function ask(method, line, column)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  local position = { line = line - 1, character = column - 1 }
  local answer = client:request_sync(method, { textDocument = { uri = vim.uri_from_bufnr(0) }, position = position }, 20000)
  return assert(answer.result, vim.inspect(answer))
end

vim.fn.writefile({
  'heat_template_version: 2018-08-31',
  'parameters:',
  '  size: {type: string, default: small}',
  'resources:',
  '  db:',
  '    type: OS::Nova::Server',
  '    properties:',
  '      flavor: {get_param: size}',
  '      image: debian',
  '      availability_zone: east',
  '      metadata: {}',
}, 'stack.template')
git('init', '--quiet')
git('add', '.')
git('commit', '--message=Add a stack')

vim.cmd.edit('stack.template')
set_line(11, '      metadata: {é😀: {get_param: sise}}')
expect('a mistake is underlined', '11:38 undefined-parameter')
vim.api.nvim_win_set_cursor(0, { 11, 38 })
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return action.title:find('^Change')
  end,
})
expect('its quick fix mends it', '')
assert(vim.api.nvim_get_current_line() == '      metadata: {é😀: {get_param: size}}')

set_line(10, '      availability_zone: west')
expect('an unsaved edit warns of a replacement', '10:26 replacement')
await('the resource has a lens', function()
  return vim.inspect(vim.lsp.codelens.get({ bufnr = 0 })):find('will be replaced: availability_zone') ~= nil
end)
assert(ask('textDocument/hover', 10, 8).contents.value:find('replaces the resource'))
assert(ask('textDocument/definition', 8, 28)[1].range.start.line == 2)
assert(ask('textDocument/hover', 10, 8).contents.value:find('-prop-availability_zone', 1, true))
assert(ask('textDocument/signatureHelp', 8, 28).signatures[1].label:find('^get_param'))

local template = vim.api.nvim_get_current_buf()
vim.cmd.LspStackPlan()
await('a command shows the plan and the graph', function()
  local text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), '\n')
  return vim.api.nvim_get_current_buf() ~= template and text:find('db will be replaced') and text:find('flowchart')
end)
vim.cmd.close()

local function refactor(title)
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title == title
    end,
  })
end
vim.fn.append(11, '      name: orders')
vim.api.nvim_win_set_cursor(0, { 12, 14 })
refactor('Extract to parameter "db_name"')
await('a literal is extracted', function()
  return vim.fn.search('name: {get_param: \\zsdb_name}') > 0
end)
refactor('Inline parameter "db_name"')
await('and inlined again', function()
  return vim.fn.getline(12) == '      name: orders'
end)
vim.api.nvim_buf_set_lines(0, 11, 12, true, {})

vim.cmd.write()
git('commit', '--all', '--message=Move the server')
expect('a commit clears the warning', '')

-- Neovim watches no files on Linux, and sends nothing while it waits.
local function while_idle(change)
  vim.wait(1000)
  change()
end
while_idle(function()
  git('reset', '--soft', 'HEAD~')
end)
expect('a reset brings it back', '10:26 replacement')
while_idle(function()
  vim.fn.writefile({ 'rules: {replacement: "off"}' }, '.stack-lint.yaml')
end)
expect('a file that is written elsewhere is noticed', '')
vim.fn.delete('.stack-lint.yaml')
expect('and so is its removal', '10:26 replacement')
git('commit', '--message=Move the server')
expect('a second commit clears the warning', '')

local function choose(settings)
  local client = vim.lsp.get_clients({ bufnr = 0 })[1]
  client.settings = { stackLint = settings }
  client:notify('workspace/didChangeConfiguration', { settings = client.settings })
end
choose({ base = 'HEAD~' })
expect('a setting chooses the base', '10:26 replacement')
choose({ base = '' })
expect('and an empty one goes back to HEAD', '')

vim.api.nvim_win_set_cursor(0, { 3, 2 })
vim.lsp.buf.rename('flavor')
await('a rename reaches the uses', function()
  return vim.fn.getline(8) == '      flavor: {get_param: flavor}'
end)

set_line(11, '      key_')
local labels = vim.tbl_map(function(item)
  return item.label
end, ask('textDocument/completion', 11, 11).items)
assert(vim.list_contains(labels, 'key_name'), vim.inspect(labels))
io.stdout:write('ok: hover, definition and completion answer\n')

vim.cmd('hide edit new.yaml')
await('an empty file is offered a skeleton', function()
  return vim.lsp.get_clients({ bufnr = 0 })[1] and ask('textDocument/completion', 1, 1).items[1].label == 'Heat template'
end)

vim.fn.mkdir('queues')
vim.fn.writefile({ 'resource "aws_sqs_queue" "jobs" {', '  name = "jobs"', '}' }, 'queues/main.tf')
git('add', 'queues')
git('commit', '--message=Add a queue')
vim.cmd('hide edit queues/main.tf')
set_line(2, '  name = "tasks"')
expect("an edit of Terraform's warns of a replacement", '2:10 replacement')
assert(ask('textDocument/hover', 2, 4).contents.value:find('replaces the resource'))
set_line(2, '  name = "jobs"')
vim.api.nvim_win_set_cursor(0, { 1, 27 })
vim.lsp.buf.rename('tasks')
await('a rename writes the moved block', function()
  return vim.fn.getline(6) == '  from = aws_sqs_queue.jobs' and vim.fn.getline(7) == '  to   = aws_sqs_queue.tasks'
end)
expect('which leaves nothing to warn of', '')

for _, name in ipairs({
  'main.tf',
  'main.tf.json',
  'main.tofu',
  'main.tofu.json',
  'prod.tfvars',
  'prod.tfvars.json',
  '.terraform.lock.hcl',
  'Pulumi.yaml',
  'Pulumi.prod.yaml',
  'Main.yaml',
  'Main.json',
  'samconfig.toml',
}) do
  vim.cmd('hide edit ' .. name)
  await('the server attaches to ' .. name, function()
    return vim.lsp.get_clients({ bufnr = 0 })[1] ~= nil
  end)
end
for _, method in ipairs({ 'textDocument/formatting', 'textDocument/semanticTokens/full' }) do
  assert(#vim.lsp.get_clients({ method = method }) == 0, method .. ' must be left to terraform-ls')
end
