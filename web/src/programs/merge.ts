// Joins what two tabs did to one program, and loses the work of neither.

import { freeName, idOf, newId, type Program, type ProgramFile } from "./program";
import { applied, difference } from "./text";

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b);

/** The side that has changed, or ours if both have. */
const pick = <T>(old: T, our: T, their: T): T => (isSame(our, old) ? their : our);

/** Undefined if the two changes touch. */
function mergeText(old: string, our: string, their: string): string | undefined {
  const [one, other] = [difference(old, our), difference(old, their)];
  const [first, second] = one.from < other.from ? [one, other] : [other, one];
  return first.to < second.from ? applied(applied(old, second), first) : undefined;
}

/** Undefined if both have changed the contents, and the changes cannot be joined. */
function mergeFile(old: ProgramFile | undefined, our: ProgramFile, their: ProgramFile): ProgramFile | undefined {
  const contents = (file?: ProgramFile) => file && ("text" in file ? [file.text, file.encoding] : file.base64);
  const naming = { id: our.id ?? their.id, name: our.name === old?.name ? their.name : our.name };
  if (isSame(contents(our), contents(old))) return { ...their, ...naming };
  if ([old, our].some((it) => isSame(contents(their), contents(it)))) return { ...our, ...naming };
  if (!old || !("text" in old && "text" in our && "text" in their) || our.encoding !== their.encoding) return undefined;
  const text = mergeText(old.text, our.text, their.text);
  return text === undefined ? undefined : { ...our, ...naming, text };
}

/** Both began from `base`. Where they conflict, our file keeps its place and theirs becomes one of the `copies`. */
export function merge(base: Program, ours: Program, theirs: Program): { program: Program; copies: string[] } {
  if (isSame(ours, base) || isSame(theirs, base)) return { program: pick(base, ours, theirs), copies: [] };
  const [files, rivals]: [ProgramFile[], ProgramFile[]] = [[], []];
  const add = (file: ProgramFile): string => {
    const name = freeName(file.name, files);
    files.push(name === file.name ? file : { ...file, id: idOf(file), name });
    return name;
  };
  for (const id of new Set([...ours.files, ...theirs.files].map(idOf))) {
    const [old, our, their] = [base, ours, theirs].map((side) => side.files.find((file) => idOf(file) === id));
    if (our && their) {
      const joined = mergeFile(old, our, their);
      add(joined ?? our);
      if (!joined) rivals.push(their);
    } else {
      // A file that one side has deleted stays if the other has changed it.
      const only = our ?? their;
      if (only && !isSame(only, old)) add(only);
    }
  }
  const copies = rivals.map((file) =>
    add({ ...file, id: newId(), name: file.name.replace(/(\.\w+)?$/, " (other tab)$1") }),
  );
  const chosen = <T>(part: (side: Program) => T): T => pick(part(base), part(ours), part(theirs));
  const mainId = chosen((side) => side.files.filter((file) => file.name === side.main).map(idOf)[0]);
  const main = (files.find((file) => idOf(file) === mainId) ?? files[0])?.name;
  // Between them, the two may have deleted every file.
  if (main === undefined) return { program: ours, copies };
  const [name, settings] = [chosen((side) => side.name), chosen((side) => side.settings)];
  return { program: { ...ours, files, main, name, settings, arguments: chosen((side) => side.arguments) }, copies };
}
