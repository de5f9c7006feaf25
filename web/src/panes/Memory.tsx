// A page of memory as words, bytes or text, with each label above its place.

import type { JSX } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { hex, parseWord, showAddress, type Format } from "../numbers";
import { memoryFormat } from "../preferences";
import { setValue } from "../run/commands";
import { wanted } from "../run/state";
import { Choice } from "../ui/choices";
import { IconButton } from "../ui/Icon";
import { Value, Values } from "../ui/Value";
import { nameOf, useFormat, WordValue, type PaneProps } from "./shared";

/** `unit` is the addresses in a word; `row` and `page` are in addresses too. */
const SHAPES = { mips: { unit: 4, row: 16, page: 512 }, marie: { unit: 1, row: 8, page: 256 } };

const ESCAPES: Partial<Record<number, string>> = { 0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r", 32: "␣" };

function showCharacter(code: number): string {
  return ESCAPES[code] ?? (/\P{C}/u.test(String.fromCharCode(code)) ? String.fromCharCode(code) : "·");
}

function Byte(props: PaneProps & { address: number; word: number; asText: boolean; format: Format }): JSX.Element {
  const { view, program, address, word, asText } = props;
  const [aligned, shift] = [address - (address % 4), 8 * (address % 4)];
  const byte = (word >>> shift) & 0xff;
  const format = props.format === "decimal" ? "decimal" : "hex";
  const onEdit = (typed: string): boolean => {
    const value = parseWord(asText && typed.length === 1 ? `'${typed}'` : typed, 8, format, program);
    if (value !== undefined) void setValue(nameOf(aligned), ((word & ~(0xff << shift)) | (value << shift)) >>> 0);
    return value !== undefined;
  };
  const change = view.changes.find((it) => it.address === aligned);
  return (
    <Value
      name={nameOf(address)}
      text={asText ? showCharacter(byte) : format === "decimal" ? String(byte) : hex(byte, 2)}
      title={`${nameOf(address)} = ${byte} = 0x${hex(byte, 2)}`}
      isChanged={change && ((change.oldBits >>> shift) & 0xff) !== byte}
      isZero={byte === 0}
      onEdit={onEdit}
    />
  );
}

function Row({ start, words, ...machine }: PaneProps & { start: number; words: (number | null)[] }): JSX.Element {
  const { view, program } = machine;
  const [{ unit, row }, format, mode] = [SHAPES[program.isa], useFormat(program), memoryFormat.value];
  const symbols = program.symbols.filter(({ address, size }) => address < start + row && start < address + (size || 1));
  const labels = new Map<number, string[]>();
  for (const { name, address } of symbols) {
    if (start <= address) labels.set(address, [...(labels.get(address) ?? []), name]);
  }
  const starts = [...labels.keys()];
  const cells = (word: number | null, address: number) => {
    if (word === null) return <span class="absent" style={{ gridColumn: `span ${unit}` }} />;
    if (mode !== "words" && unit > 1) {
      const shown = { ...machine, word, format, asText: mode === "text" };
      return [0, 1, 2, 3].map((offset) => <Byte {...shown} address={address + offset} />);
    }
    // Unless told otherwise, a word is shown as what it was declared to be.
    const declared = symbols.findLast((it) => it.address <= address && address < it.address + it.size)?.holds;
    const holds = format === "auto" ? declared : undefined;
    const characters =
      mode === "text" ? [word] : holds === "text" ? [0, 8, 16, 24].map((shift) => (word >>> shift) & 0xff) : [];
    const text = characters.map(showCharacter).join("") || undefined;
    const classes = [address === view.pc && "at-pc", holds === "text" && "in-string"].filter(Boolean).join(" ");
    return (
      <span class={classes} style={{ gridColumn: `span ${unit}` }}>
        <WordValue {...machine} at={address} bits={word} format={holds === "floats" ? "float" : format} text={text} />
      </span>
    );
  };
  return (
    <div class="memory-row" style={{ "--columns": row }}>
      {[...labels].map(([address, names], index) => (
        <span
          class="memory-label"
          title={`${names.join(", ")} at ${showAddress(address, program.isa)}`}
          style={{ gridColumn: `${address - start + 2} / ${(starts[index + 1] ?? start + row) - start + 2}` }}
        >
          {names.join(", ")}
        </span>
      ))}
      <span class="memory-address">{showAddress(start, program.isa)}</span>
      {words.map((word, index) => cells(word, start + unit * index))}
    </div>
  );
}

export function Memory(machine: PaneProps): JSX.Element {
  const { view, program } = machine;
  const { unit, row, page } = SHAPES[program.isa];
  const [chosen, choose] = useState<number>();
  const [isUnknown, setUnknown] = useState(false);
  const [mode, places] = [memoryFormat.value, useId()];
  const highest = (program.isa === "mips" ? 2 ** 32 : 4096) - row;
  const address = Math.min(Math.max(chosen ?? program.regions[0]?.start ?? 0, 0), highest);
  const start = address - (address % row);
  useLayoutEffect(() => {
    wanted.value = { pane: "memory", start, count: Math.min(page, highest + row - start) / unit };
  }, [start, unit]);

  const find = (text: string): number | undefined =>
    program.symbols.find(({ name }) => name === text)?.address ??
    program.regions.find(({ name }) => name === text)?.start ??
    view.registers.find(({ name }) => name === text)?.bits ??
    parseWord(text, program.isa === "mips" ? 32 : 12, "hex", program);
  const goTo = (field: HTMLInputElement): void => {
    if (!field.value) return;
    const found = find(field.value.trim());
    setUnknown(found === undefined);
    if (found === undefined) return;
    choose(found);
    field.value = "";
  };

  const { words = [], start: first = start } = view.memory ?? {};
  const rows = Array.from({ length: (words.length * unit) / row }, (_, index) => index * row);
  const modes = (["words", "bytes", "text"] as const).filter((it) => it !== "bytes" || unit > 1);
  return (
    <>
      <div class="tools">
        <input
          list={places}
          aria-label="Go to a label, register or address"
          aria-invalid={isUnknown}
          placeholder="Go to a label or address"
          spellcheck={false}
          autocapitalize="off"
          onInput={() => setUnknown(false)}
          onChange={(event) => goTo(event.currentTarget)}
        />
        <datalist id={places}>
          {program.regions.map(({ name, start }) => (
            <option value={name}>{showAddress(start, program.isa)}</option>
          ))}
          {program.symbols
            .filter(({ holds }) => holds !== "code")
            .slice(0, 500)
            .map(({ name, address }) => (
              <option value={name}>{showAddress(address, program.isa)}</option>
            ))}
        </datalist>
        <IconButton icon="left" label="Lower addresses" onClick={() => choose(start - page)} />
        <IconButton icon="right" label="Higher addresses" onClick={() => choose(start + page)} />
        <span class="spacer refusal clipped" role="status">
          {isUnknown && "No such place"}
        </span>
        <Choice
          label="Show memory as"
          options={modes.map((it) => [it, { words: "Words", bytes: "Bytes", text: "Text" }[it]])}
          value={modes.includes(mode) ? mode : "words"}
          onChange={(value) => (memoryFormat.value = value)}
        />
      </div>
      <Values key={first} label="Memory" class={`scrolled memory ${mode}`}>
        {rows.map((offset) => (
          <Row {...machine} start={first + offset} words={words.slice(offset / unit, (offset + row) / unit)} />
        ))}
      </Values>
    </>
  );
}
