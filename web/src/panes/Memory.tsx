// A page of memory as words, bytes or text, with each label above its place.

import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useId, useLayoutEffect, useState } from "preact/hooks";
import { ask } from "../machine/connection";
import type { Contents } from "../machine/protocol";
import { hex, parseWord, showAddress } from "../numbers";
import { memoryFormat } from "../preferences";
import { setValue } from "../run/commands";
import { memoryPlace, wanted } from "../run/state";
import { Choice } from "../ui/choices";
import { IconButton } from "../ui/Icon";
import { Value, Values } from "../ui/Value";
import { DoubleValue, nameOf, useFormat, WordValue, type PaneProps } from "./shared";

/** `unit` is the addresses in a word; `row` and `page` are in addresses too. */
const SHAPES = { mips: { unit: 4, row: 16, page: 512 }, marie: { unit: 1, row: 8, page: 256 } };

const phone = matchMedia("(width < 640px)");
const isNarrow = signal(phone.matches);
phone.onchange = () => (isNarrow.value = phone.matches);

function shapeOf({ isa }: PaneProps["program"]): (typeof SHAPES)["mips"] {
  return { ...SHAPES[isa], row: SHAPES[isa].row / (isNarrow.value ? 2 : 1) };
}

const ESCAPES: Partial<Record<number, string>> = { 0: "\\0", 9: "\\t", 10: "\\n", 13: "\\r", 32: "␣" };

function showCharacter(code: number): string {
  return ESCAPES[code] ?? (/\P{C}/u.test(String.fromCharCode(code)) ? String.fromCharCode(code) : "·");
}

interface PartProps extends PaneProps {
  address: number;
  /** The word that holds it. */
  word: number;
  width: 8 | 16;
  form: "text" | "hex" | "unsigned" | "signed";
}

/** A byte or a half. */
function Part({ view, program, address, word, width, form }: PartProps): JSX.Element {
  const [aligned, shift, mask] = [address - (address % 4), 8 * (address % 4), 2 ** width - 1];
  const bits = (word >>> shift) & mask;
  const signed = (bits << (32 - width)) >> (32 - width);
  const texts = { text: showCharacter(bits), hex: hex(bits, width / 4), unsigned: bits, signed };
  const onEdit = (typed: string): boolean => {
    const quoted = form === "text" && typed.length === 1 ? `'${typed}'` : typed;
    const value = parseWord(quoted, width, form === "hex" || form === "text" ? "hex" : "decimal", program);
    if (value !== undefined) setValue(nameOf(aligned), ((word & ~(mask << shift)) | (value << shift)) >>> 0);
    return value !== undefined;
  };
  const change = view.changes.find((it) => it.address === aligned);
  return (
    <span class={`part-of-word ${form}`} style={{ gridColumn: `span ${width / 8}` }}>
      <Value
        name={nameOf(address)}
        text={String(texts[form])}
        title={`${nameOf(address)} = ${form === "signed" ? signed : bits} = 0x${texts.hex}`}
        isChanged={change && ((change.oldBits >>> shift) & mask) !== bits}
        isZero={bits === 0}
        onEdit={onEdit}
      />
    </span>
  );
}

function Row({ start, words, ...machine }: PaneProps & { start: number; words: (number | null)[] }): JSX.Element {
  const { view, program } = machine;
  const [{ unit, row }, format, mode] = [shapeOf(program), useFormat(program), memoryFormat.value];
  const symbols = program.symbols.filter(({ address, size }) => address < start + row && start < address + (size || 1));
  const labels = new Map<number, string[]>();
  for (const { name, address } of symbols) {
    if (start <= address) labels.set(address, [...(labels.get(address) ?? []), name]);
  }
  const starts = [...labels.keys()];
  // Unless told otherwise, memory is shown as what it was declared to be.
  const declared = (address: number): Contents | undefined =>
    format === "auto"
      ? symbols.findLast((it) => it.address <= address && address < it.address + it.size)?.holds
      : undefined;
  const cells = (word: number | null, index: number) => {
    if (word === null) return <span class="absent" style={{ gridColumn: `span ${unit}` }} />;
    const address = start + unit * index;
    const [bytes, holds] = [[0, 1, 2, 3].map((offset) => address + offset), declared(address)];
    if (mode !== "words" && unit > 1) {
      const form = mode === "text" ? "text" : format === "decimal" ? "unsigned" : "hex";
      return bytes.map((at) => <Part {...machine} address={at} word={word} width={8} form={form} />);
    }
    if (bytes.some((at) => declared(at) === "bytes" || declared(at) === "halves")) {
      return bytes.map((at) => {
        const width = declared(at - (at % 2)) === "halves" ? 16 : 8;
        const form = width === 8 && declared(at) === "text" ? "text" : "signed";
        return at % (width / 8) === 0 && <Part {...machine} address={at} word={word} width={width} form={form} />;
      });
    }
    const [low, high] = words.slice(index - (index % 2));
    if (declared(address - (address % 8)) === "doubles" && low != null && high != null) {
      return (
        index % 2 === 0 && (
          <span style={{ gridColumn: "span 8" }}>
            <DoubleValue view={view} low={{ at: address, bits: low }} high={{ at: address + 4, bits: high }} />
          </span>
        )
      );
    }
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
      {words.map(cells)}
    </div>
  );
}

export function Memory(machine: PaneProps): JSX.Element {
  const { view, program } = machine;
  const { unit, row, page } = shapeOf(program);
  const choose = (address: number) => (memoryPlace.value = address);
  const [isUnknown, setUnknown] = useState(false);
  const [mode, places] = [memoryFormat.value, useId()];
  const highest = (program.isa === "mips" ? 2 ** 32 : 4096) - row;
  const address = Math.min(Math.max(memoryPlace.value ?? program.regions[0]?.start ?? 0, 0), highest);
  const start = address - (address % row);
  useLayoutEffect(() => {
    wanted.value = { pane: "memory", start, count: Math.min(page, highest + row - start) / unit };
  }, [start, unit, row]);

  const find = async (text: string): Promise<number | null> =>
    program.symbols.find(({ name }) => name === text)?.address ??
    program.regions.find(({ name }) => name === text)?.start ??
    view.registers.find(({ name }) => name === text)?.bits ??
    parseWord(text, program.isa === "mips" ? 32 : 12, "hex", program) ??
    (await ask("locate", { text: text.replace(/\s/g, "") }));
  const goTo = async (field: HTMLInputElement): Promise<void> => {
    if (!field.value) return;
    const found = await find(field.value.trim());
    setUnknown(found === null);
    if (found === null) return;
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
          onChange={(event) => void goTo(event.currentTarget)}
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
