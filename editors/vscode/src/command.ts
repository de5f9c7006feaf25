// Finds the mariner command, and the flags that the user has set.
import { execFile } from "node:child_process";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as vscode from "vscode";

const HOW_TO_INSTALL =
  "mariner is not installed. In a copy of its source, run “cargo install --locked --path .”; " +
  "or if you have it already, put its path in the setting mariner.path.";

export function flags(): string[] {
  return vscode.workspace.getConfiguration("mariner").get<string[]>("flags", []);
}

/** Says how to install it if there is none. */
export async function findCommand(): Promise<string | undefined> {
  const named = vscode.workspace.getConfiguration("mariner").get<string>("path", "mariner");
  // An editor that was started from the desktop may not have Cargo's folder on its path.
  for (const command of named === "mariner" ? [named, join(homedir(), ".cargo", "bin", named)] : [named]) {
    const version = await promisify(execFile)(command, ["--version"]).catch(() => undefined);
    if (version?.stdout.startsWith("mariner")) return command;
  }
  void vscode.window.showErrorMessage(HOW_TO_INSTALL, "Open the setting").then(async (chosen) => {
    if (chosen) await vscode.commands.executeCommand("workbench.action.openSettings", "mariner.path");
  });
  return undefined;
}
