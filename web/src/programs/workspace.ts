// The program that is open, saved at every change.

import { signal } from "@preact/signals";
import type { File } from "../machine/protocol";
import { lastProgram } from "../preferences";
import * as library from "./library";
import { merge } from "./merge";
import { freeName, newProgram, type Program, type Settings } from "./program";

export interface Workspace {
  id: string;
  program: Program;
  /** What storage held when this tab last read it. An example or a link has none until it is changed. */
  stored?: Program;
  /** Why the last save failed. */
  failure?: string;
}

export const workspace = signal<Workspace>({
  id: library.newId(),
  program: newProgram("Untitled", [{ name: "main.asm", text: "" }]),
});

/** The name of the file in the editor. */
export const activeFile = signal("main.asm");

function show(next: Workspace): void {
  const isOther = next.id !== workspace.value.id;
  workspace.value = next;
  if (isOther || !next.program.files.some((file) => file.name === activeFile.value)) {
    activeFile.value = next.program.main;
  }
}

/** The address says what is open, so that each tab comes back to its own after a reload. */
function remember(id: string): void {
  if (location.hash !== `#saved=${id}`) history.replaceState(null, "", `#saved=${id}`);
  lastProgram.value = id;
}

/** Opens a program that is saved as a new one when it is first changed. */
export function openDraft(program: Program): void {
  show({ id: library.newId(), program });
}

export function openNew(program: Program): void {
  openDraft(program);
  change((same) => same);
}

/** Says whether there is such a program. Throws if it cannot be read. */
export function openSaved(id: string): boolean {
  const program = library.read(id);
  if (!program) return false;
  show({ id, program, stored: program });
  remember(id);
  return true;
}

export function change(edit: (program: Program) => Program): void {
  const { id, stored } = workspace.value;
  let program = edit(workspace.value.program);
  try {
    const theirs = library.read(id);
    if (stored && theirs) program = merge(stored, program, theirs);
    else if (!stored) program = { ...program, name: freeName(program.name, library.list()) };
    library.write(id, program);
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    const failure = isFull ? "this browser's storage is full" : "this browser does not let the page keep it";
    show({ id, program, stored, failure });
    return;
  }
  show({ id, program, stored: program });
  remember(id);
}

export function setText(name: string, text: string): void {
  change((program) => ({
    ...program,
    files: program.files.map((file) => (file.name === name ? { name, text } : file)),
  }));
}

/** An undefined value takes the setting away. */
export function setSettings(changes: Partial<Settings>): void {
  change((program) => {
    const entries = Object.entries({ ...program.settings, ...changes });
    const settings = Object.fromEntries(entries.flatMap(([flag, value]) => (value ? [[flag, value] as const] : [])));
    return { ...program, settings };
  });
}

/** A file whose name is taken gets another. */
export function addFile(file: File): void {
  const name = freeName(file.name, workspace.value.program.files);
  change((program) => ({ ...program, files: [...program.files, { ...file, name }] }));
  activeFile.value = name;
}

export function renameFile(from: string, to: string): void {
  change((program) => ({
    ...program,
    files: program.files.map((file) => (file.name === from ? { ...file, name: to } : file)),
    main: program.main === from ? to : program.main,
  }));
  activeFile.value = to;
}

/** The main file stays. */
export function deleteFile(name: string): void {
  change((program) => ({
    ...program,
    files: program.files.filter((file) => file.name !== name || name === program.main),
  }));
}

export function followOtherTabs(): void {
  addEventListener("storage", (event) => {
    const { id, program, stored, failure } = workspace.value;
    if (!stored || (event.key !== null && library.idOfKey(event.key) !== id)) return;
    try {
      const theirs = library.read(id);
      show({ id, program: theirs ? merge(stored, program, theirs) : program, stored: theirs, failure });
    } catch {
      // A later version has written it. That stays as it is, and this tab goes on with a copy.
      show({ id: library.newId(), program, failure });
    }
  });
  addEventListener("beforeunload", (event) => {
    if (workspace.value.failure) event.preventDefault();
  });
}
