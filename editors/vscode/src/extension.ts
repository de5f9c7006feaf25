// Starts mariner's language server, and offers its commands and its debugger.
import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { findCommand, flags } from "./command";
import { adapters, configurations, debug, run } from "./running";

let client: LanguageClient | undefined;

async function startServer(): Promise<void> {
  await deactivate();
  const command = await findCommand();
  if (!command) return;
  const options = { documentSelector: ["mips", "marie"], initializationOptions: { flags: flags() } };
  client = new LanguageClient("mariner", { command, args: ["lsp"] }, options);
  await client.start();
}

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  context.subscriptions.push(
    vscode.commands.registerCommand("mariner.run", run),
    vscode.commands.registerCommand("mariner.debug", debug),
    vscode.debug.registerDebugConfigurationProvider("mariner", configurations),
    vscode.debug.registerDebugAdapterDescriptorFactory("mariner", adapters),
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("mariner")) await startServer();
    }),
  );
  await startServer();
}

export async function deactivate(): Promise<void> {
  if (client?.isRunning()) await client.stop();
  client = undefined;
}
