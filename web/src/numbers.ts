// Writes and reads the numbers in registers and memory.

import type { Isa, Loaded } from "./machine/protocol";

export type Format = "auto" | "hex" | "decimal" | "float";

const scratch = new DataView(new ArrayBuffer(8));

export function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}

export function showAddress(address: number, isa: Isa): string {
  return isa === "mips" ? `0x${hex(address, 8)}` : hex(address, 3).toUpperCase();
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

/** The fewest digits that read back as the same float. */
function showFloat(bits: number): string {
  scratch.setUint32(0, bits);
  const value = scratch.getFloat32(0);
  let digits = 1;
  while (digits < 9 && Math.fround(Number(value.toPrecision(digits))) !== value) digits++;
  return withPoint(Number(value.toPrecision(digits)), value);
}

function withPoint(rounded: number, exact: number): string {
  const size = Math.abs(rounded);
  if (size !== 0 && (size >= 1e7 || size < 1e-3)) return rounded.toExponential();
  return Object.is(exact, -0) ? "-0.0" : Number.isInteger(rounded) ? rounded.toFixed(1) : String(rounded);
}

export function showDouble(low: number, high: number): string {
  scratch.setUint32(0, high);
  scratch.setUint32(4, low);
  return withPoint(scratch.getFloat64(0), scratch.getFloat64(0));
}

/** The low word and the high. */
export function parseDouble(text: string): [number, number] | undefined {
  if (!text.trim() || Number.isNaN(Number(text))) return undefined;
  scratch.setFloat64(0, Number(text));
  return [scratch.getUint32(4), scratch.getUint32(0)];
}

/** `auto` is decimal, unless the word looks like an address. */
export function showWord(bits: number, format: Format, { isa, regions }: Loaded): string {
  if (isa === "marie") return format === "decimal" ? String((bits << 16) >> 16) : hex(bits, 4).toUpperCase();
  if (format === "float") return showFloat(bits);
  const isAddress = Math.abs(bits | 0) > 0xff00 && regions.some(({ first, last }) => first <= bits && bits <= last);
  return format === "hex" || (format === "auto" && isAddress) ? `0x${hex(bits, 8)}` : String(bits | 0);
}

/** A number, a character in quotes or a label, as `width` bits. Bare digits are read as `format` shows them. */
export function parseWord(typed: string, width: number, format: Format, program: Loaded): number | undefined {
  const text = typed.trim();
  if (format === "float" && text && !/^0x/i.test(text) && !Number.isNaN(Number(text))) {
    scratch.setFloat32(0, Number(text));
    return scratch.getUint32(0);
  }
  const label = program.symbols.find(({ name }) => name === text);
  const hasBareHex = format === "hex" && /^[0-9a-f]+$/i.test(text) && (width < 32 || !label);
  const [, sign, digits] = /^([-+]?)(0x[0-9a-f]+|0b[01]+|\d+)$/i.exec(hasBareHex ? `0x${text}` : text) ?? [];
  const value = digits
    ? Number(digits) * (sign === "-" ? -1 : 1)
    : (/^'(.)'$/.exec(text)?.[1]?.charCodeAt(0) ?? label?.address);
  if (value === undefined || value < -(2 ** (width - 1)) || value >= 2 ** width) return undefined;
  return (value + 2 ** width) % 2 ** width;
}
