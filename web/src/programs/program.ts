// A program as it is saved and shared. Whatever any release has written in this form must go on opening.

import * as v from "valibot";
import type { Source } from "../machine/protocol";
import { toBase64 } from "./base64";
import { bytesOf, ENCODINGS, type Encoding } from "./encoding";

const VERSION = 1;

const named = {
  name: v.pipe(v.string(), v.nonEmpty()),
  /** What a file is known by through every rename. Without one, that is its name. */
  id: v.optional(v.string()),
};

const schema = v.pipe(
  v.object({
    version: v.literal(VERSION),
    name: v.string(),
    files: v.array(
      v.union([
        v.object({
          ...named,
          text: v.string(),
          encoding: v.optional(v.picklist(Object.keys(ENCODINGS) as Encoding[])),
        }),
        v.object({ ...named, base64: v.pipe(v.string(), v.base64()) }),
      ]),
    ),
    /** The file that is assembled. */
    main: v.string(),
    /** By the command's flag; true is one that takes no value. */
    settings: v.record(v.string(), v.union([v.string(), v.literal(true)])),
    arguments: v.string(),
  }),
  v.check(({ files, main }) => files.some((file) => file.name === main)),
  v.check(({ files }) => new Set(files.map((file) => file.name)).size === files.length),
  v.check(({ files }) => new Set(files.map((file) => file.id ?? file.name)).size === files.length),
);

export type Program = v.InferOutput<typeof schema>;
export type Settings = Program["settings"];
export type ProgramFile = Program["files"][number];
export type TextFile = Extract<ProgramFile, { text: string }>;

export function idOf(file: ProgramFile): string {
  return file.id ?? file.name;
}

export function newId(): string {
  return `${Date.now().toString(36)}-${Math.random().toString(36).slice(2, 8)}`;
}

export function newProgram(name: string, files: [ProgramFile, ...ProgramFile[]], settings: Settings = {}): Program {
  const usual: Settings = { "--strict": true, "--keyboard": true };
  return { version: VERSION, name, files, main: files[0].name, settings: { ...usual, ...settings }, arguments: "" };
}

/** Throws an error that finishes the sentence "It cannot be opened, because…". */
export function parseProgram(json: string): Program {
  let data: unknown;
  try {
    data = JSON.parse(json);
  } catch {
    throw new Error("it is damaged");
  }
  if (v.is(v.object({ version: v.pipe(v.number(), v.gtValue(VERSION)) }), data)) {
    throw new Error("it was made by a later version of mariner");
  }
  const result = v.safeParse(schema, data);
  if (!result.success) throw new Error("it is damaged");
  return result.output;
}

export function flagsOf(settings: Settings): string[] {
  return Object.entries(settings).flatMap(([flag, value]) => (value === true ? [flag] : [flag, value]));
}

export function sourceOf(program: Program): Source {
  const files = program.files.map((file) =>
    "text" in file && file.encoding ? { name: file.name, base64: toBase64(bytesOf(file)) } : file,
  );
  return { files, paths: [program.main], flags: flagsOf(program.settings) };
}

/** `name`, or else the first of `name 2`, `name 3` and so on that is not taken. An extension stays at the end. */
export function freeName(name: string, taken: { name: string }[]): string {
  const [, stem = name, extension = ""] = /^(.+)(\.\w+)$/.exec(name) ?? [];
  let candidate = name;
  for (let count = 2; taken.some((other) => other.name === candidate); count++) {
    candidate = `${stem} ${count}${extension}`;
  }
  return candidate;
}
