// Run and Debug on the open file.
import { basename, dirname } from "node:path";
import * as vscode from "vscode";
import { findCommand, flags } from "./command";

/** The open file's path, once it and the files that it may include have been saved. */
async function savedProgram(): Promise<string | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document || document.isUntitled) {
    void vscode.window.showErrorMessage("Open a program, and save it, first.");
    return undefined;
  }
  await vscode.workspace.saveAll();
  return document.uri.fsPath;
}

/** In a terminal, with no shell between, so that any file's name is safe. */
export async function run(): Promise<void> {
  const [program, command] = [await savedProgram(), await findCommand()];
  if (!program || !command) return;
  const execution = new vscode.ProcessExecution(command, ["run", ...flags(), program], { cwd: dirname(program) });
  const task = new vscode.Task(
    { type: "process" },
    vscode.TaskScope.Workspace,
    basename(program),
    "mariner",
    execution,
  );
  task.presentationOptions = { clear: true, echo: false, focus: true, showReuseMessage: false };
  await vscode.tasks.executeTask(task);
}

export async function debug(): Promise<void> {
  await vscode.debug.startDebugging(undefined, { type: "mariner", request: "launch", name: "Debug" });
}

export const configurations: vscode.DebugConfigurationProvider = {
  // Without a launch.json, `given` is empty.
  async resolveDebugConfiguration(_, given: Partial<vscode.DebugConfiguration>) {
    if (given.noDebug && !given.program) {
      await run();
      return undefined;
    }
    const program: unknown = given.program ?? (await savedProgram());
    const defaults = { type: "mariner", request: "launch", name: "Debug", internalConsoleOptions: "neverOpen" };
    return program ? { ...defaults, flags: flags(), ...given, program } : undefined;
  },
};

export const adapters: vscode.DebugAdapterDescriptorFactory = {
  async createDebugAdapterDescriptor() {
    const command = await findCommand();
    return command ? new vscode.DebugAdapterExecutable(command, ["dap"]) : undefined;
  },
};
