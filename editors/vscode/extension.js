// Runs `glen lsp` for Glen files, and starts it again when its settings change.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start() {
  const settings = vscode.workspace.getConfiguration("glen");
  const server = { command: settings.get("path"), args: ["lsp", ...settings.get("arguments")] };
  client = new LanguageClient("glen", "Glen", server, {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "glen" })),
  });
  try {
    await client.start();
  } catch {
    vscode.window.showErrorMessage(
      `Could not run "${server.command} lsp". Set glen.path to the glen executable.`,
    );
  }
}

async function stop() {
  if (client?.isRunning()) await client.stop();
}

async function activate(context) {
  const settingsListener = vscode.workspace.onDidChangeConfiguration(async (change) => {
    if (!change.affectsConfiguration("glen")) return;
    await stop();
    await start();
  });
  context.subscriptions.push(settingsListener);
  await start();
}

module.exports = { activate, deactivate: stop };
