import { ConfigurationTarget, window, workspace, RelativePattern } from "vscode";

/** Asks which environment files go with the active template, and keeps the answer in the settings. */
export async function chooseEnvironments(): Promise<void> {
  const template = window.activeTextEditor?.document.uri;
  const folder = template && workspace.getWorkspaceFolder(template);
  if (!template || !folder) {
    await window.showInformationMessage("Open a template of the workspace first.");
    return;
  }
  const name = workspace.asRelativePath(template, false);
  const settings = workspace.getConfiguration("stackLint", template);
  const { [name]: current = [], ...others } = settings.get<Record<string, string[]>>("environments", {});
  const candidates = new RelativePattern(folder, "**/*.{yaml,yml,json,env,toml,tfvars}");
  const files = await workspace.findFiles(candidates, "**/{node_modules,.terraform}/**");
  const found = files.map((file) => workspace.asRelativePath(file, false)).sort();
  // Order matters, so the files that are already chosen keep theirs.
  const items = [...new Set([...current, ...found])]
    .filter((label) => label !== name)
    .map((label) => ({ label, picked: current.includes(label) }));
  const picked = await window.showQuickPick(items, {
    canPickMany: true,
    title: `Environments for ${name}`,
    placeHolder: "Choose none to have them found for you",
  });
  if (picked) {
    const environments = picked.length > 0 ? { ...others, [name]: picked.map((item) => item.label) } : others;
    await settings.update("environments", environments, ConfigurationTarget.WorkspaceFolder);
  }
}
