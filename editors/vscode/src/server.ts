import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, isAbsolute, join, resolve } from "node:path";

const program = process.platform === "win32" ? "stack-lsp.exe" : "stack-lsp";

/**
 * Returns the server's path: the one in the setting if there is one, else the one that a release's extension holds,
 * else the first that is installed.
 */
export function findServer(
  setting: string,
  workspaceFolder: string | undefined,
  extensionFolder: string,
): string | undefined {
  const folders = setting ? programFolders() : [join(extensionFolder, "server"), ...programFolders()];
  const name = setting.replace(/^~(?=[/\\])/, homedir) || program;
  const candidates = /[/\\]/.test(name)
    ? [resolve(workspaceFolder ?? homedir(), name)]
    : folders.map((folder) => join(folder, name));
  return candidates.find(isProgram);
}

// An editor started from a desktop often lacks the shell's PATH, so Go's folders are tried too.
function programFolders(): string[] {
  const { PATH = "", GOBIN = "", GOPATH = join(homedir(), "go") } = process.env;
  const goFolders = GOPATH.split(delimiter).map((folder) => join(folder, "bin"));
  return [...PATH.split(delimiter), GOBIN, ...goFolders].filter((folder) => isAbsolute(folder));
}

function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
