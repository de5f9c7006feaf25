// Opens what the page's address names: `#saved=ID`, `#example=NAME` or `#program=…`. None of them runs it.

import { notify } from "../notice";
import { lastProgram } from "../preferences";
import { EXAMPLES, programOf, WELCOME, type Example } from "./examples";
import * as library from "./library";
import { programInLink } from "./link";
import { openDraft, openSaved, workspace } from "./workspace";

export function openExample(example: Example): void {
  history.replaceState(null, "", `#example=${example.id}`);
  openDraft(programOf(example));
}

/** The last program used, or else the newest, or else the first lesson. */
export function openUsual(): void {
  for (const id of [lastProgram.value, ...library.list().map((saved) => saved.id)]) {
    try {
      if (openSaved(id)) return;
    } catch {
      // It stays in the list, where opening it says what is wrong.
    }
  }
  openExample(WELCOME);
}

/** Opens what the address names, or else calls `otherwise`. */
async function openAddress(otherwise?: () => void): Promise<void> {
  const [kind, value = ""] = location.hash.slice(1).split("=");
  try {
    if (kind === "program") {
      openDraft(await programInLink(value));
    } else if (kind === "example") {
      const example = EXAMPLES.find(({ id }) => id === value);
      if (!example) throw new Error("there is no such example");
      openExample(example);
    } else if (kind !== "saved") {
      otherwise?.();
    } else if (!openSaved(value)) {
      throw new Error("its program is not saved in this browser. To send someone a program, use Share");
    }
  } catch (error) {
    otherwise?.();
    notify("program", `This link cannot be opened, because ${(error as Error).message}.`);
  }
}

/** Whether the user lets go of a program that could not be saved. */
export function mayLeave(): boolean {
  return !workspace.value.failure || confirm("This program is not saved. Leave it, and lose its changes?");
}

export async function followAddress(): Promise<void> {
  addEventListener("hashchange", () => {
    if (mayLeave()) void openAddress();
  });
  await openAddress(openUsual);
}
