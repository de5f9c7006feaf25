// A program as a zip archive: its files, and beside them what else is needed to open it again.

import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { bytesOf, encodingOf } from "./encoding";
import { parseProgram, type Program } from "./program";

/** Holds the program in its saved form, with every file empty. */
const OUTLINE = ".mariner.json";
/** The assembler's own limits. */
export const MOST_BYTES = 16 << 20;
const MOST_FILES = 1000;

export interface Contents {
  files: { name: string; bytes: Uint8Array }[];
  outline?: Program;
}

/** A name may have come in a link, and must not lead out of the folder that it is unpacked in. */
function inside(path: string): string {
  return path.replace(/^[\\/]+|(?<=^|[\\/])\.\.?(?=[\\/]|$)|:/g, "_");
}

export function pack(program: Program): Uint8Array<ArrayBuffer> {
  const files = program.files.map((file) =>
    "text" in file
      ? { name: inside(file.name), text: "", encoding: encodingOf(file) }
      : { name: inside(file.name), base64: "" },
  );
  const outline = strToU8(JSON.stringify({ ...program, files, main: inside(program.main) }));
  const entries = program.files.map((file) => [inside(file.name), bytesOf(file)] as const);
  return zipSync({ [OUTLINE]: outline, ...Object.fromEntries(entries) });
}

/** A folder that holds all the rest is left out. Throws an error that finishes a sentence about the archive. */
export function unpack(archive: Uint8Array): Contents {
  let [size, count] = [0, 0];
  let entries: [string, Uint8Array][];
  try {
    const unzipped = unzipSync(archive, {
      filter(entry) {
        size += Math.max(entry.size, entry.originalSize);
        if (size > MOST_BYTES || ++count > MOST_FILES) throw new RangeError();
        return !/\/$|^__MACOSX\/|\.DS_Store$/.test(entry.name);
      },
    });
    entries = Object.entries(unzipped);
  } catch (cause) {
    const isLarge = size > MOST_BYTES || count > MOST_FILES;
    throw new Error(isLarge ? "holds more than 16 MiB or 1,000 files" : "is no zip archive that can be read", {
      cause,
    });
  }
  const saved = entries.find(([name]) => name === OUTLINE);
  const folder = /^[^/]+\//.exec(entries[0]?.[0] ?? "")?.[0] ?? "";
  const start = entries.every(([name]) => name.startsWith(folder)) ? folder.length : 0;
  const files = entries.filter((it) => it !== saved).map(([name, bytes]) => ({ name: name.slice(start), bytes }));
  try {
    return { files, outline: saved && parseProgram(strFromU8(saved[1])) };
  } catch (cause) {
    throw new Error(`has a \`${OUTLINE}\` that cannot be read, because ${(cause as Error).message}`, { cause });
  }
}
