// The breakpoints of the open program, kept in storage so that they last through a reload.

import { effect, signal } from "@preact/signals";
import * as v from "valibot";
import type { Line } from "../machine/protocol";
import { idOf } from "../programs/program";
import { workspace } from "../programs/workspace";

const schema = v.array(v.tuple([v.string(), v.array(v.pipe(v.number(), v.integer(), v.minValue(1)))]));

/** Line numbers, by the file's id. */
export const breakpoints = signal(new Map<string, number[]>());

/** A program that is not saved is known by its address. A link is long, but ends in a checksum. */
function key(): string {
  const { id, revisions } = workspace.peek();
  return `mariner:breakpoints:${revisions.length > 0 ? id : location.hash.slice(-40)}`;
}

let owner = { id: "", key: "" };

effect(() => {
  const old = owner;
  owner = { id: workspace.value.id, key: key() };
  if (owner.id !== old.id) recallBreakpoints();
  else if (owner.key !== old.key) keepBreakpoints();
});

function recallBreakpoints(): void {
  try {
    breakpoints.value = new Map(v.parse(schema, JSON.parse(localStorage.getItem(key()) ?? "[]")));
  } catch {
    breakpoints.value = new Map();
  }
}

function keepBreakpoints(): void {
  const all = [...breakpoints.peek()].filter(([, lines]) => lines.length > 0);
  try {
    if (all.length > 0) localStorage.setItem(key(), JSON.stringify(all));
    else localStorage.removeItem(key());
  } catch {
    // They hold for this visit.
  }
}

export function setBreakpoints(fileId: string, lines: number[]): void {
  if (lines.join() === (breakpoints.value.get(fileId) ?? []).join()) return;
  breakpoints.value = new Map(breakpoints.value).set(fileId, lines);
  keepBreakpoints();
}

export function allBreakpoints(): Line[] {
  return workspace.value.program.files.flatMap((file) =>
    (breakpoints.value.get(idOf(file)) ?? []).map((line) => ({ file: file.name, line })),
  );
}
