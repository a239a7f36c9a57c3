// Starts `purity lsp`, and starts it again when its settings change. The server does the rest.

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const LANGUAGES = ["csharp", "razor", "aspnetcorerazor"];

let client;
let restarted = Promise.resolve();

async function start(outputChannel) {
  const settings = vscode.workspace.getConfiguration("purity");
  const server = { command: settings.get("command"), args: ["lsp", ...settings.get("arguments")] };
  const documentSelector = LANGUAGES.map((language) => ({ scheme: "file", language }));
  client = new LanguageClient("purity", "Purity", server, { documentSelector, outputChannel });
  try {
    await client.start();
  } catch {
    const advice = `Could not run "${server.command} lsp". Check purity.command and purity.arguments.`;
    vscode.window.showErrorMessage(advice, "Open Settings").then((isChosen) => {
      if (isChosen) vscode.commands.executeCommand("workbench.action.openSettings", "purity.");
    });
  }
}

async function deactivate() {
  // A server that does not stop in time is killed, which is reported as an error.
  if (client?.isRunning()) await client.stop().catch(() => {});
}

function activate(context) {
  const output = vscode.window.createOutputChannel("Purity");
  const restart = () => (restarted = restarted.then(deactivate).then(() => start(output)));
  context.subscriptions.push(
    output,
    vscode.commands.registerCommand("purity.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("purity")) restart();
    }),
  );
  return restart();
}

module.exports = { activate, deactivate };
