// The buttons that move the program, their keys, and the speed.

import type { JSX } from "preact";
import type { Motion } from "../machine/protocol";
import { downloadProgram } from "../programs/disk";
import { workspace } from "../programs/workspace";
import { move, reset, runOrPause } from "../run/commands";
import { isMoving, isStale, isUnderWay, speed, view } from "../run/state";
import { dialog } from "./Dialog";
import { Icon } from "./Icon";
import { finishEditing } from "./Value";

export const STEPS = [
  { motion: "back", name: "Back", key: "F7", about: "Undo the last line" },
  { motion: "into", name: "Step", key: "F8", about: "Run one line, going into a call" },
  { motion: "over", name: "Over", key: "F10", about: "Run one line, going over a call or a macro" },
  { motion: "out", name: "Out", key: "Shift+F8", about: "Run until this procedure returns" },
] as const;

export const MARS_SPEED = 2_000_000;
const SPEEDS = [1, 2, 5, 10, 30, 100, 1000, 10_000, 100_000, MARS_SPEED, Infinity];

function speedName(steps: number | null): string {
  if (steps === null) return "Flat out";
  return steps === MARS_SPEED ? "As MARS" : `${steps.toLocaleString("en", { notation: "compact" })} a second`;
}

function isPossible(motion: Motion): boolean {
  const shown = isStale.value ? null : view.value;
  if (isMoving(shown)) return false;
  if (motion === "back") return shown !== null && (shown.steps > 0 || (shown.transfers?.done ?? 0) > 0);
  if (shown?.status === "ended" || shown?.status === "faulted") return false;
  return motion !== "out" || (shown?.depth ?? 0) > 0;
}

/** Not `disabled`, which would take the focus from someone who steps with the keyboard. */
export function stepping(motion: Motion): { "aria-disabled": boolean; onClick: () => void } {
  return {
    "aria-disabled": !isPossible(motion),
    onClick() {
      if (isPossible(motion)) move(motion);
    },
  };
}

const ACTIONS: Partial<Record<string, () => void>> = {
  "Ctrl+Enter": runOrPause,
  "Ctrl+Shift+Enter": reset,
  "Ctrl+s": () => downloadProgram(workspace.value.program),
};

export function listenForKeys(): void {
  const onKeyDown = (event: KeyboardEvent): void => {
    const key = `${event.ctrlKey || event.metaKey ? "Ctrl+" : ""}${event.shiftKey ? "Shift+" : ""}${event.key}`;
    const step = STEPS.find((it) => it.key === key);
    const action = step ? stepping(step.motion).onClick : ACTIONS[key];
    if (!action || dialog.value) return;
    event.preventDefault();
    event.stopPropagation();
    finishEditing();
    action();
  };
  addEventListener("keydown", onKeyDown, { capture: true });
}

export function Controls(): JSX.Element {
  const [shown, stale, steps] = [view.value, isStale.value, speed.value];
  const isRunning = !stale && isUnderWay(shown);
  const verb = isRunning ? "Pause" : !stale && shown?.status === "paused" ? "Continue" : "Run";
  return (
    <div class="controls" role="group" aria-label="Running">
      <button class="primary run" title={`${verb} (Ctrl+Enter)`} onClick={runOrPause}>
        <Icon name={isRunning ? "pause" : "run"} /> {verb}
      </button>
      <button class="quiet" title="Go back to the start (Ctrl+Shift+Enter)" onClick={reset}>
        <Icon name="reset" /> Reset
      </button>
      <span class="divider" />
      {STEPS.map(({ motion, name, key, about }) => (
        <button class="quiet" title={`${about} (${key})`} {...stepping(motion)}>
          <Icon name={motion} /> {name}
        </button>
      ))}
      <span class="divider" />
      <label class="speed">
        <input
          type="range"
          aria-label="Speed"
          aria-valuetext={speedName(steps)}
          max={SPEEDS.length - 1}
          value={SPEEDS.findIndex((it) => it >= (steps ?? Infinity))}
          onInput={(event) => {
            const chosen = SPEEDS[event.currentTarget.valueAsNumber] ?? Infinity;
            speed.value = chosen === Infinity ? null : chosen;
          }}
        />
        <span>{speedName(steps)}</span>
      </label>
    </div>
  );
}
