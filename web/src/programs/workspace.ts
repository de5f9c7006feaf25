// The program that is open, saved at every change.
//
// Local storage has no lock, so two tabs can save at once, and the later save then lacks the earlier. Each save therefore
// names those that it includes. A tab that finds another's save merges it with its own text, starting from the latest
// revision that the two share, and saves again if it had more.

import { batch, signal } from "@preact/signals";
import { clearNotice, notify } from "../notice";
import { lastProgram } from "../preferences";
import * as library from "./library";
import { isSame, merge } from "./merge";
import { freeName, idOf, newId, newProgram, type Program, type ProgramFile, type Settings } from "./program";
import { edited } from "./text";

/** How many revisions a tab remembers, and a save names. */
const MOST_REVISIONS = 32;

export interface Workspace {
  id: string;
  program: Program;
  /** Those that this tab has read or saved, latest first. An example or a link has none until it is changed. */
  revisions: library.Revision[];
  /** Why the last save failed. */
  failure?: string;
}

export const workspace = signal<Workspace>({
  id: newId(),
  program: newProgram("Untitled", [{ name: "main.asm", text: "" }]),
  revisions: [],
});

/** The name of the file in the editor. */
export const activeFile = signal("main.asm");

export function fileNamed(name: string): ProgramFile | undefined {
  return workspace.value.program.files.find((file) => file.name === name);
}

function show(next: Workspace): void {
  const isOther = next.id !== workspace.value.id;
  const active = isOther ? undefined : fileNamed(activeFile.value);
  batch(() => {
    if (isOther) clearNotice();
    workspace.value = next;
    activeFile.value = next.program.files.find((it) => active && idOf(it) === idOf(active))?.name ?? next.program.main;
  });
}

/** The address says what is open, so that each tab comes back to its own after a reload. */
function remember(id: string): void {
  if (location.hash !== `#saved=${id}`) history.replaceState(null, "", `#saved=${id}`);
  lastProgram.value = id;
}

/** Opens a program that is saved as a new one when it is first changed. */
export function openDraft(program: Program): void {
  show({ id: newId(), program, revisions: [] });
}

export function openNew(program: Program): void {
  openDraft(program);
  change((same) => same);
}

/** Says whether there is such a program. Throws if it cannot be read. */
export function openSaved(id: string): boolean {
  const revision = library.read(id);
  if (!revision) return false;
  clearNotice();
  show({ id, program: revision.program, revisions: [revision] });
  remember(id);
  library.askToPersist();
  return true;
}

/** Takes in what storage holds now. Throws if that cannot be read. */
function caughtUp(own: Workspace): Workspace {
  const [theirs, [latest]] = [library.read(own.id), own.revisions];
  if (!theirs || !latest) return { ...own, revisions: [] };
  if (isSame(theirs, latest)) return own;
  const base = own.revisions.find(({ lineage: [id] }) => id && theirs.lineage.includes(id)) ?? latest;
  const { program, copies } = merge(base.program, own.program, theirs.program);
  if (copies.length > 0) {
    notify("program", `Another tab changed the same text. Its version is kept as \`${copies.join("` and `")}\`.`);
  }
  return { ...own, program, revisions: [theirs, ...own.revisions].slice(0, MOST_REVISIONS) };
}

export function change(edit: (program: Program) => Program): void {
  let next = { ...workspace.value, program: edit(workspace.value.program) };
  try {
    next = caughtUp(next);
    const { id, revisions } = next;
    const name = revisions.length > 0 ? next.program.name : freeName(next.program.name, library.list());
    const known = revisions.flatMap(({ lineage }) => lineage.slice(0, 1));
    const lineage = [...new Set([newId(), ...known, ...(revisions[0]?.lineage ?? [])])].slice(0, MOST_REVISIONS);
    const saved = { program: { ...next.program, name }, lineage };
    library.write(id, saved);
    next = { id, program: saved.program, revisions: [saved, ...revisions].slice(0, MOST_REVISIONS) };
  } catch (error) {
    const isFull = error instanceof DOMException && error.name === "QuotaExceededError";
    next.failure = isFull ? "this browser's storage is full" : "this browser does not let the page keep it";
  }
  show(next);
  if (!next.failure) remember(next.id);
}

function changeFile(id: string, edit: (file: ProgramFile) => ProgramFile): void {
  change((program) => ({ ...program, files: program.files.map((file) => (idOf(file) === id ? edit(file) : file)) }));
}

/** `text` is as the editor has it. */
export function setText(id: string, text: string): void {
  changeFile(id, (file) => ("text" in file ? { ...file, text: edited(file.text, text) } : file));
}

/** Puts `file` in the place of the one that has its name. */
export function replaceFile(file: ProgramFile): void {
  const old = fileNamed(file.name);
  if (old) changeFile(idOf(old), () => ({ ...file, id: old.id }));
  else addFile(file);
  activeFile.value = file.name;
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
export function addFile(file: ProgramFile): void {
  const name = freeName(file.name, workspace.value.program.files);
  change((program) => ({ ...program, files: [...program.files, { ...file, id: newId(), name }] }));
  activeFile.value = name;
}

export function renameFile(from: string, to: string): void {
  change((program) => ({
    ...program,
    files: program.files.map((file) => (file.name === from ? { ...file, id: idOf(file), name: to } : file)),
    main: program.main === from ? to : program.main,
  }));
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
    const [own, active] = [workspace.value, fileNamed(activeFile.value)];
    if (own.revisions.length === 0 || (event.key !== null && library.idOfKey(event.key) !== own.id)) return;
    try {
      show(caughtUp(own));
    } catch {
      // A later version has written it. That stays as it is, and this tab goes on with a copy.
      show({ ...own, id: newId(), revisions: [] });
    }
    const { program, revisions } = workspace.value;
    if (active && !program.files.some((file) => idOf(file) === idOf(active))) {
      notify("program", `Another tab has deleted \`${active.name}\`.`);
      // The next keys were not meant for the file that has taken its place.
      (document.activeElement as HTMLElement | null)?.blur();
    }
    if (revisions[0] && !isSame(program, revisions[0].program)) change((same) => same);
  });
  addEventListener("beforeunload", (event) => {
    if (workspace.value.failure) event.preventDefault();
  });
}
