// A file's bytes as text, and back again unchanged. The browser decodes every encoding, but encodes only UTF-8.

import { fromBase64 } from "./base64";
import type { ProgramFile, TextFile } from "./program";

/** By their names in the Encoding Standard. */
export const ENCODINGS = {
  "utf-8": "UTF-8",
  "utf-16le": "UTF-16 LE",
  "utf-16be": "UTF-16 BE",
  "windows-1252": "Western (Windows-1252)",
  "windows-1250": "Central European (Windows-1250)",
  "windows-1251": "Cyrillic (Windows-1251)",
  "windows-1253": "Greek (Windows-1253)",
  "windows-1254": "Turkish (Windows-1254)",
  "windows-1255": "Hebrew (Windows-1255)",
  "windows-1256": "Arabic (Windows-1256)",
  "windows-1257": "Baltic (Windows-1257)",
  "windows-1258": "Vietnamese (Windows-1258)",
  "windows-874": "Thai (Windows-874)",
  macintosh: "Western (Mac Roman)",
  gbk: "Simplified Chinese (GBK)",
  big5: "Traditional Chinese (Big5)",
  shift_jis: "Japanese (Shift JIS)",
  "euc-kr": "Korean (EUC-KR)",
};

export type Encoding = keyof typeof ENCODINGS;

const tables = new Map<Encoding, Map<string, number[]>>();

/** The bytes of each character, found by decoding every byte, and every pair whose first is no character alone. */
function tableOf(encoding: Encoding): Map<string, number[]> {
  const [decoder, table] = [new TextDecoder(encoding), tables.get(encoding) ?? new Map<string, number[]>()];
  if (table.size > 0) return table;
  const learn = (...bytes: number[]): boolean => {
    const character = decoder.decode(Uint8Array.from(bytes));
    const isCharacter = !character.includes("\ufffd");
    if (isCharacter && !table.has(character)) table.set(character, bytes);
    return isCharacter;
  };
  const all = Array.from({ length: 256 }, (_, byte) => byte);
  for (const lead of all.filter((byte) => !learn(byte))) all.forEach((trail) => learn(lead, trail));
  tables.set(encoding, table);
  return table;
}

/** The first character of the file that its encoding lacks. While there is one, the file is in UTF-8. */
export function misfit({ text, encoding = "utf-8" }: TextFile): string | undefined {
  if (encoding.startsWith("utf-")) return undefined;
  const table = tableOf(encoding);
  return Array.from(text).find((character) => !table.has(character));
}

export function encodingOf(file: TextFile): Encoding {
  return (misfit(file) === undefined ? file.encoding : undefined) ?? "utf-8";
}

export function bytesOf(file: ProgramFile): Uint8Array<ArrayBuffer> {
  if ("base64" in file) return fromBase64(file.base64);
  const [{ text }, encoding] = [file, encodingOf(file)];
  if (encoding === "utf-8") return new TextEncoder().encode(text);
  if (!encoding.startsWith("utf-16")) {
    const table = tableOf(encoding);
    return Uint8Array.from(Array.from(text).flatMap((character) => table.get(character) ?? []));
  }
  const units = new DataView(new ArrayBuffer(2 * text.length));
  for (let at = 0; at < text.length; at++) units.setUint16(2 * at, text.charCodeAt(at), encoding === "utf-16le");
  return new Uint8Array(units.buffer);
}

/** Undefined unless the text would give the same bytes back. */
export function decodeAs(encoding: Encoding, name: string, bytes: Uint8Array): TextFile | undefined {
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  // The assembler reads UTF-16 only after a byte-order mark.
  if (encoding.startsWith("utf-16") && !text.startsWith("\ufeff")) return undefined;
  const file = encoding === "utf-8" ? { name, text } : { name, text, encoding };
  const again = bytesOf(file);
  return again.length === bytes.length && again.every((byte, at) => byte === bytes[at]) ? file : undefined;
}

/** UTF-8, or UTF-16 with a byte-order mark, or else Windows-1252, which has a character for every byte. */
export function decode(name: string, bytes: Uint8Array): TextFile | undefined {
  const marked = ({ "255,254": "utf-16le", "254,255": "utf-16be" } as const)[bytes.subarray(0, 2).join()];
  return decodeAs(marked ?? "utf-8", name, bytes) ?? decodeAs("windows-1252", name, bytes);
}
