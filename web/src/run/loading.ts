// Keeps the analysis and the machine in step with the source. There is no button to assemble.

import { ask, breakdown, ensureAnswering, tellSpeed } from "../machine/connection";
import { clearNotice, notify } from "../notice";
import { flagsOf, sourceOf, type Program } from "../programs/program";
import { cacheShape, isLive } from "../programs/settings";
import { workspace } from "../programs/workspace";
import { allBreakpoints, breakpoints } from "./breakpoints";
import {
  analysis,
  halfTyped,
  isLowerTall,
  isMoving,
  isStale,
  loaded,
  lowerPane,
  memoryPlace,
  pane,
  reference,
  speed,
  view,
  wanted,
} from "./state";
import * as transcript from "./transcript";
import { refresh } from "./viewing";

/** Milliseconds without typing before the source is assembled. */
const PAUSE = 250;

let timer: ReturnType<typeof setTimeout> | undefined;
/** Counts changes, so that an answer about older source is known for one. */
let revision = 0;
/** The machine and dialect that `reference` is for. */
let referenceKey = "";

export async function analyse(): Promise<void> {
  clearTimeout(timer);
  const [{ program }, asked] = [workspace.value, revision];
  const answer = await ask("analyse", { source: sourceOf(program) });
  if (asked !== revision) return;
  analysis.value = answer;
  const dialect = { isa: answer.isa, spim: ["--spim", "--gnu"].some((flag) => flag in program.settings) };
  if (JSON.stringify(dialect) !== referenceKey) {
    reference.value = await ask("reference", dialect);
    referenceKey = JSON.stringify(dialect);
  }
}

/** Makes a new machine, and says whether the program assembled. */
export async function load(): Promise<boolean> {
  const [{ program }, asked] = [workspace.value, revision];
  const loading = ask("load", {
    source: sourceOf(program),
    args: program.arguments.split(/\s+/).filter(Boolean),
    cache: cacheShape(program.settings),
    seed: Math.floor(Math.random() * 2 ** 48),
    isWindow: true,
  });
  // At once, so that no request to run can come between the two.
  sendBreakpoints();
  const answer = await loading;
  if (!answer || asked !== revision) return false;
  const old = loaded.value;
  if (answer.speed !== (old?.speed ?? null)) speed.value = answer.speed;
  if (answer.hasDisplay && !old?.hasDisplay) pane.value = "display";
  if (answer.regions[0]?.start !== old?.regions[0]?.start) memoryPlace.value = undefined;
  [loaded.value, halfTyped.value] = [answer, ""];
  clearNotice("run");
  const heldKey = view.value?.lab?.heldKey;
  if (heldKey != null) void ask("keypad", { key: heldKey });
  transcript.clear();
  for (const warning of answer.warnings) transcript.append("note", warning);
  await refresh();
  isStale.value = asked !== revision;
  return !isStale.value;
}

function sendBreakpoints(): void {
  void ask("breakpoints", { lines: allBreakpoints() });
}

async function catchUp(): Promise<void> {
  await analyse();
  if (isStale.value && (view.value?.status ?? "ready") === "ready") await load();
}

function begin({ settings }: Program): void {
  const wasMoving = isMoving(view.value);
  [loaded.value, view.value, speed.value, lowerPane.value] = [null, null, null, "console"];
  analysis.value = { ...analysis.value, messages: [], labels: [], unused: [] };
  pane.value = "--lab" in settings ? "lab" : "--cache" in settings ? "cache" : "memory";
  transcript.clear();
  void (wasMoving ? ensureAnswering() : ask("pause", {})).then(catchUp);
}

function follow(program: Program, old: Program): void {
  const differs = (part: (of: Program) => unknown) => JSON.stringify(part(program)) !== JSON.stringify(part(old));
  const machineSettings = ({ settings }: Program) => Object.entries(settings).filter(([flag]) => !isLive(flag));
  const hasOtherSettings = differs((it) => [machineSettings(it), it.main, it.arguments]);
  if (!hasOtherSettings && !differs((it) => it.files)) {
    if (differs((it) => it.settings)) void ask("configure", { flags: flagsOf(program.settings) }).then(refresh);
    return;
  }
  revision++;
  if (!isStale.value) void ask("pause", {}).then(refresh);
  isStale.value = true;
  clearTimeout(timer);
  if (hasOtherSettings) void analyse().then(load);
  else timer = setTimeout(() => void catchUp(), PAUSE);
}

export function followWorkspace(): void {
  let last = workspace.value;
  workspace.subscribe((next) => {
    const old = last;
    last = next;
    if (next === old) return;
    if (next.id === old.id) {
      follow(next.program, old.program);
      return;
    }
    revision++;
    isStale.value = true;
    begin(next.program);
  });
  breakpoints.subscribe(() => {
    if (!isStale.value) sendBreakpoints();
  });
  isStale.subscribe((stale) => {
    if (stale) isLowerTall.value = false;
  });
  speed.subscribe(tellSpeed);
  wanted.subscribe(() => {
    if (loaded.value) void refresh();
  });
  breakdown.subscribe((error) => {
    if (!error) return;
    [isStale.value, loaded.value, view.value] = [true, null, null];
    notify("run", `The machine has stopped working: ${error.message}. Your files are safe. Run starts it again.`);
  });
}
