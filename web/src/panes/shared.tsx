// What the panes of the inspector have in common.

import type { ComponentChildren, JSX } from "preact";
import type { Loaded, View } from "../machine/protocol";
import { parseDouble, parseWord, showDouble, showWord, type Format } from "../numbers";
import { numberFormat } from "../preferences";
import { setValue } from "../run/commands";
import { Choice } from "../ui/choices";
import { Value } from "../ui/Value";

export interface PaneProps {
  view: View;
  program: Loaded;
}

export interface UpperProps extends PaneProps {
  heading: ComponentChildren;
}

/** MARIE has no floats, and is read in hex. */
export function useFormat({ isa }: Loaded): Format {
  const format = numberFormat.value;
  return isa === "marie" && format !== "decimal" ? "hex" : format;
}

export function FormatChoice({ program }: { program: Loaded }): JSX.Element {
  const all: [Format, string][] = [
    ["auto", "Auto"],
    ["hex", "Hex"],
    ["decimal", "Dec"],
    ["float", "Float"],
  ];
  const options = program.isa === "mips" ? all : all.slice(1, 3);
  return (
    <Choice label="Numbers" options={options} value={useFormat(program)} onChange={(it) => (numberFormat.value = it)} />
  );
}

/** How the machine is told an address. */
export function nameOf(address: number): string {
  return `0x${address.toString(16)}`;
}

interface WordProps extends PaneProps {
  /** A register, or an address. */
  at: string | number;
  bits: number;
  format: Format;
  text?: string;
}

export function WordValue({ view, program, at, bits, format, text }: WordProps): JSX.Element {
  const name = typeof at === "string" ? at : nameOf(at);
  const onEdit = (typed: string): boolean => {
    const value = parseWord(typed, program.isa === "mips" ? 32 : 16, format, program);
    if (value !== undefined) setValue(name, value);
    return value !== undefined;
  };
  return (
    <Value
      name={name}
      text={text ?? showWord(bits, format, program)}
      editedAs={at === "PC" ? text : showWord(bits, text && format === "auto" ? "hex" : format, program)}
      title={`${name} = ${showWord(bits, "decimal", program)} = ${showWord(bits, "hex", program)}`}
      isChanged={view.changes.some((change) => (change.address ?? change.name) === at)}
      isZero={bits === 0}
      onEdit={onEdit}
    />
  );
}

type Half = Pick<WordProps, "at" | "bits">;

export function DoubleValue({ view, low, high }: { view: View; low: Half; high: Half }): JSX.Element {
  const name = ({ at }: Half): string => (typeof at === "string" ? at : nameOf(at));
  const onEdit = (typed: string): boolean => {
    const words = parseDouble(typed);
    words?.forEach((bits, index) => setValue(name(index === 0 ? low : high), bits));
    return words !== undefined;
  };
  return (
    <Value
      name={name(low)}
      text={showDouble(low.bits, high.bits)}
      isChanged={view.changes.some((change) => [low.at, high.at].includes(change.address ?? change.name))}
      isZero={low.bits === 0 && high.bits === 0}
      onEdit={onEdit}
    />
  );
}
