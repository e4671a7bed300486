import { commands, type ExtensionContext, type OutputChannel, type TextDocument, Uri, window, workspace } from "vscode";
import {
  DidChangeConfigurationNotification,
  type DocumentFilter,
  LanguageClient,
  type Middleware,
} from "vscode-languageclient/node";
import { chooseEnvironments } from "./environments";
import { PlanPanel } from "./panel";
import { findServer } from "./server";

// The extension claims no language of its own, so YAML and Terraform extensions keep working on the same files.
// Scripts are sent too, because a template may read them. The server is silent about files that are not its business.
const documentSelector: DocumentFilter[] = [
  ...["yaml", "json", "shellscript", "powershell"].map((language) => ({ scheme: "file", language })),
  // These go by name, since their language depends on which other extensions are installed.
  { scheme: "file", pattern: "**/*.{template,hot,env,toml,tf,tofu,tfvars}" },
  { scheme: "file", pattern: "**/*.{tf,tofu,tfvars}.json" },
  { scheme: "file", pattern: "**/.terraform.lock.hcl" },
];

const templateKey = /^\W*(heat_template_version|HeatTemplateFormatVersion|AWSTemplateFormatVersion)\b|\bType\W+AWS::/m;
const templateName = /\.(tf|tofu)(\.json)?$|[/\\]Pulumi\.ya?ml$/;

let client: LanguageClient | undefined;
let restarts = Promise.resolve();
let serverIsMissing = false;

export async function activate(context: ExtensionContext): Promise<void> {
  const output = window.createOutputChannel("stack-lint");
  const plan = new PlanPanel(Uri.joinPath(context.extensionUri, "out", "panel"), () => client);
  const restart = () => (restarts = restarts.then(() => start(context.extensionPath, output, plan)));
  context.subscriptions.push(
    output,
    plan,
    commands.registerCommand("stackLint.showPlan", () => plan.show()),
    commands.registerCommand("stackLint.restart", restart),
    commands.registerCommand("stackLint.chooseEnvironments", chooseEnvironments),
    workspace.onDidOpenTextDocument(explainMissingServer),
    workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("stackLint.path")) {
        await restart();
      } else if (change.affectsConfiguration("stackLint") && client?.isRunning()) {
        await client.sendNotification(DidChangeConfigurationNotification.type, { settings: null });
      }
    }),
  );
  await restart();
}

export async function deactivate(): Promise<void> {
  const running = client;
  client = undefined;
  if (running?.isRunning()) {
    await running.dispose();
  }
}

async function start(extensionFolder: string, output: OutputChannel, plan: PlanPanel): Promise<void> {
  try {
    await deactivate();
  } catch (error) {
    output.appendLine(`The server did not stop cleanly: ${String(error)}`);
  }
  const command = findServer(configuredPath(), workspace.workspaceFolders?.[0]?.uri.fsPath, extensionFolder);
  serverIsMissing = !command;
  if (!command) {
    output.appendLine("stack-lsp was not found.");
    void explainMissingServer();
    return;
  }
  const middleware: Middleware = {
    // A click on a lens opens the whole plan. The server has the lenses asked for again whenever that changes,
    // as after a commit, which is the panel's cue too.
    async provideCodeLenses(document, token, next) {
      plan.refreshSoon();
      const lenses = await next(document, token);
      for (const lens of lenses ?? []) {
        lens.command &&= { ...lens.command, command: "stackLint.showPlan" };
      }
      return lenses;
    },
  };
  const options = { documentSelector, outputChannel: output, middleware };
  client = new LanguageClient("stackLint", "stack-lint", { command }, options);
  try {
    await client.start();
  } catch (error) {
    output.appendLine(`${command} did not start: ${String(error)}`);
  }
}

function configuredPath(): string {
  return workspace.getConfiguration("stackLint").get("path", "");
}

function isTemplate(document: TextDocument): boolean {
  return templateName.test(document.fileName) || templateKey.test(document.getText());
}

// It speaks once, and only when a template is open: most YAML is somebody else's.
async function explainMissingServer(): Promise<void> {
  if (!serverIsMissing || !workspace.textDocuments.some(isTemplate)) {
    return;
  }
  serverIsMissing = false;
  const problem = configuredPath() ? "The setting stackLint.path names no program." : "stack-lsp is not installed.";
  const choice = await window.showWarningMessage(
    `${problem} Install a release's .vsix for this system, which holds it, or install stack-lint and set the path.`,
    "Set the Path",
    "Try Again",
  );
  if (choice === "Set the Path") {
    await commands.executeCommand("workbench.action.openSettings", "stackLint.path");
  } else if (choice === "Try Again") {
    await commands.executeCommand("stackLint.restart");
  }
}
