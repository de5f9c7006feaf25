// The programs in the browser's storage, each under a key of its own.

import { signal } from "@preact/signals";
import * as v from "valibot";
import { parseProgram, type Program } from "./program";

const PREFIX = "mariner:program:";

/** A program as one save left it. */
export interface Revision {
  program: Program;
  /** The id of this save, and then of the latest saves that it includes. */
  lineage: string[];
}

const lineageSchema = v.object({ lineage: v.fallback(v.array(v.string()), []) });

/** Whether the browser has promised to keep the storage. Safari otherwise deletes it after a week without a visit. */
export const isPersistent = signal(false);
let hasAsked = false;

/** Firefox asks the user, so this waits until there is something to keep. */
export function askToPersist(): void {
  // A page that is not served securely has no one to ask.
  if (hasAsked || !("storage" in navigator)) return;
  hasAsked = true;
  navigator.storage.persist().then(
    (isGranted) => (isPersistent.value = isGranted),
    () => null,
  );
}

export function idOfKey(key: string): string | undefined {
  return key.startsWith(PREFIX) ? key.slice(PREFIX.length) : undefined;
}

/** Throws if storage is forbidden, or if what is there cannot be read. */
export function read(id: string): Revision | undefined {
  const json = localStorage.getItem(PREFIX + id);
  return json === null ? undefined : { program: parseProgram(json), ...v.parse(lineageSchema, JSON.parse(json)) };
}

/** Throws if storage is forbidden or full. */
export function write(id: string, { program, lineage }: Revision): void {
  localStorage.setItem(PREFIX + id, JSON.stringify({ ...program, lineage }));
  askToPersist();
}

export function remove(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

/** Newest first. One that cannot be read is listed too, so that opening it says why. */
export function list(): { id: string; name: string }[] {
  const nameOf = (id: string): string => {
    try {
      return read(id)?.program.name ?? "";
    } catch {
      return "(cannot be read)";
    }
  };
  try {
    const ids = Object.keys(localStorage).flatMap((key) => idOfKey(key) ?? []);
    return ids
      .sort()
      .reverse()
      .map((id) => ({ id, name: nameOf(id) }));
  } catch {
    // Storage is forbidden, which the first save will say.
    return [];
  }
}
