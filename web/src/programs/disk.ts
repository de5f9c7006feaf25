// Brings files in from the user's computer, and sends them back.

import { ask } from "../machine/connection";
import { clearNotice, notify } from "../notice";
import { MOST_BYTES, pack, unpack, type Contents } from "./archive";
import { toBase64 } from "./base64";
import { bytesOf, decode, decodeAs } from "./encoding";
import { freeName, newProgram, type Program, type ProgramFile } from "./program";
import { openNew } from "./workspace";

const SOURCE = /\.(asm|s|mas|mar)$/i;
const DATA = /\.(bin|bmp|dat|data|pgm|ppm|raw|rgba?)$/i;

interface Opened {
  files: ProgramFile[];
  /** The paths that they include. */
  includes: string[];
  /** Of a program that was downloaded as an archive. */
  outline?: Program;
  /** Why some were left out. */
  refusals: string[];
}

/** Throws an error that finishes a sentence about the file. */
async function contentsOf(chosen: File): Promise<Contents> {
  if (chosen.size > MOST_BYTES) throw new Error("is larger than 16 MiB");
  const bytes = new Uint8Array(await chosen.arrayBuffer());
  return /\.zip$/i.test(chosen.name) ? unpack(bytes) : { files: [{ name: chosen.name, bytes }] };
}

async function take(opened: Opened, { files, outline }: Contents): Promise<void> {
  opened.outline ??= outline;
  for (const { name: given, bytes } of files) {
    const [name, base64] = [freeName(given, opened.files), toBase64(bytes)];
    const known = outline?.files.find((file) => file.name === given);
    const decoded = await ask("decode", { name, base64 });
    const asKnown = known && "text" in known ? decodeAs(known.encoding ?? "utf-8", name, bytes) : undefined;
    if ("includes" in decoded && !DATA.test(name)) {
      opened.files.push(asKnown ?? decode(name, bytes) ?? { name, base64 });
      opened.includes.push(...decoded.includes);
    } else if ("error" in decoded && SOURCE.test(name) && !known) {
      opened.refusals.push(`Not opened: ${decoded.error}.`);
    } else {
      opened.files.push(asKnown ?? { name, base64 });
    }
  }
}

async function readAll(chosen: File[]): Promise<Opened> {
  const opened: Opened = { files: [], includes: [], refusals: [] };
  for (const file of chosen) {
    try {
      await take(opened, await contentsOf(file));
    } catch (error) {
      const cause = error instanceof DOMException ? "cannot be read" : (error as Error).message;
      opened.refusals.push(`Not opened: \`${file.name}\` ${cause}.`);
    }
  }
  return opened;
}

function report(refusals: string[]): void {
  if (refusals.length > 0) notify("program", refusals.join(" "));
  else clearNotice("program");
}

/** Those that cannot be read are left out, with a notice. */
export async function readFiles(chosen: File[]): Promise<ProgramFile[]> {
  const { files, refusals } = await readAll(chosen);
  report(refusals);
  return files;
}

/** It starts in the file that looks most like the main file. Undefined if none is text. */
function programOf({ files, includes, outline }: Opened): Program | undefined {
  if (outline && files.some((file) => file.name === outline.main)) return { ...outline, files };
  const baseName = (path: string) => path.split(/[\\/]/).pop()?.toLowerCase();
  const included = new Set(includes.map(baseName));
  const texts = files.filter((file) => "text" in file);
  const roots = texts.filter((file) => SOURCE.test(file.name) && !included.has(baseName(file.name)));
  const main =
    roots.find((file) => /^main\./i.test(file.name)) ??
    roots.find((file) => /^\s*main:/m.test(file.text)) ??
    roots[0] ??
    texts[0];
  if (!main) return undefined;
  const isProject = included.size === 0 && roots.some((file) => file !== main && /\.globl/.test(file.text));
  const others = files.filter((file) => file !== main);
  return newProgram(main.name.replace(SOURCE, ""), [main, ...others], isProject ? { "--project": true } : {});
}

/** Opens the files as a new program. */
export async function openFiles(chosen: File[]): Promise<void> {
  const opened = await readAll(chosen);
  const program = programOf(opened);
  if (program) openNew(program);
  else if (opened.files.length > 0 || opened.refusals.length === 0) {
    opened.refusals.push("None of these files is text. To give a program data, use Add files.");
  }
  report(opened.refusals);
}

export function chooseFiles(take: (files: File[]) => Promise<void>): void {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => void take([...(input.files ?? [])]);
  input.click();
}

function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function downloadFile(file: ProgramFile): void {
  download(file.name, bytesOf(file));
}

/** One file as itself, and several as a zip archive. */
export function downloadProgram(program: Program): void {
  if (program.files.length === 1) program.files.forEach(downloadFile);
  else download(`${program.name}.zip`, pack(program));
}
