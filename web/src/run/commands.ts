// What the user can do to a run.

import { ask, ensureAnswering } from "../machine/connection";
import type { Motion } from "../machine/protocol";
import { clearNotice, notify } from "../notice";
import { activeFile, workspace } from "../programs/workspace";
import { analyse, load } from "./loading";
import { analysis, goTo, isStale, isUnderWay, lowerPane, view } from "./state";
import * as transcript from "./transcript";
import { refresh } from "./viewing";

let commands = Promise.resolve();

/** Each command waits for the one before, so that quick clicks on new source load it once. */
function inTurn(command: () => Promise<void>): void {
  commands = commands.then(command, command);
}

/** Starts afresh, or else shows why the program does not assemble. */
async function restart(): Promise<boolean> {
  const [, isLoaded] = await Promise.all([analyse(), load()]);
  lowerPane.value = isLoaded ? "console" : "problems";
  const first = analysis.value.messages.find((message) => message.severity === "error")?.places[0];
  if (!isLoaded && first) goTo(first.place);
  return isLoaded;
}

export function move(motion: Motion): void {
  inTurn(async () => {
    clearNotice("run");
    const hasEnded = view.value?.status === "ended" || view.value?.status === "faulted";
    if (isStale.value && motion === "back") return;
    if ((isStale.value || (hasEnded && motion === "run")) && !(await restart())) return;
    if (motion === "run") lowerPane.value = "console";
    if (view.value?.status === "ready" && analysis.value.unused.some(({ name }) => name === activeFile.value)) {
      transcript.append("note", `This runs ${workspace.value.program.main}. ${activeFile.value} is no part of it.\n`);
    }
    await ask("begin", { motion });
    await refresh();
  });
}

export function goOnUnchecked(): void {
  void ask("stopChecks", {});
  move("run");
}

export function runOrPause(): void {
  if (!isStale.value && isUnderWay(view.value)) void ask("pause", {}).then(refresh);
  else move("run");
}

export function reset(): void {
  void (view.value?.status === "ready" || !view.value ? restart() : ensureAnswering().then(restart));
}

/** Null ends the input. */
export function sendInput(text: string | null): void {
  transcript.append("input", text ?? "");
  void ask("input", { text }).then(refresh);
}

/** Null cancels. */
export function answerDialog(text: string | null): void {
  void ask("answer", { text }).then(refresh);
}

export function pressKey(code: number): void {
  void ask("key", { code }).then(refresh);
}

export function holdKeypad(key: number | null): void {
  void ask("keypad", { key }).then(refresh);
}

export function setValue(name: string, bits: number): void {
  inTurn(async () => {
    const refusal = await ask("set", { name, bits });
    if (refusal === null) clearNotice("run");
    else notify("run", `${name} cannot be changed: ${refusal}.`);
    await refresh();
  });
}
