// MARS's data cache simulator: its shape, its blocks, and where the misses come from.

import type { JSX } from "preact";
import type { Blame as Row, CacheShape } from "../machine/protocol";
import { showAddress } from "../numbers";
import { cacheSettings, cacheShape } from "../programs/settings";
import { setSettings, workspace } from "../programs/workspace";
import { Select } from "../ui/choices";
import type { PaneProps } from "./shared";

const POWERS = Array.from({ length: 12 }, (_, power) => 2 ** power);
/** With more blocks than this, there is no room to write in each what it holds. */
const MOST_NAMED = 32;

const number = (value: number): string => value.toLocaleString("en");

function Blame({ heading, rows }: { heading: string; rows: Row[] }): JSX.Element | null {
  if (rows.length === 0) return null;
  return (
    <table>
      <thead>
        <tr>
          <th>{heading}</th>
          <th>Misses</th>
          <th>Hits</th>
          <th>Hit rate</th>
        </tr>
      </thead>
      <tbody>
        {rows.map(({ name, statement, counts }) => (
          <tr>
            <td>
              {name} <span class="muted">{statement}</span>
            </td>
            <td>{number(counts.misses)}</td>
            <td>{number(counts.hits)}</td>
            <td>{counts.rate}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function Shape({ shape }: { shape: CacheShape }): JSX.Element {
  const set = (changes: Partial<CacheShape>) => setSettings(cacheSettings({ ...shape, ...changes }));
  const bound = (key: keyof CacheShape) => ({
    value: String(shape[key]),
    onChange: (value: string) => set({ [key]: Number(value) }),
  });
  const sizes = POWERS.map((size): [string, string] => [String(size), String(size)]);
  const placements = POWERS.filter((ways) => ways <= shape.blocks).map((ways): [string, string] => [
    String(ways),
    ways === 1 ? "Direct" : ways === shape.blocks ? "Fully associative" : `${ways}-way`,
  ]);
  return (
    <div class="tools fields">
      <Select label="Blocks" options={sizes} {...bound("blocks")} />
      <Select label="Words each" options={sizes} {...bound("blockWords")} />
      <Select label="Placement" options={placements} {...bound("ways")} />
      <Select
        label="Replace"
        options={[
          ["false", "LRU"],
          ["true", "Random"],
        ]}
        value={String(shape.isRandom)}
        onChange={(value) => set({ isRandom: value === "true" })}
      />
      <span class="spacer" />
      <button class="quiet" onClick={() => setSettings({ "--cache": undefined })}>
        Disconnect
      </button>
    </div>
  );
}

export function Cache({ view: { cache } }: PaneProps): JSX.Element {
  const shape = cacheShape(workspace.value.program.settings);
  if (!shape) {
    return (
      <div class="empty">
        <p>A data cache counts the hits and misses of every load and store. The program runs more slowly with it.</p>
        <button onClick={() => setSettings({ "--cache": true })}>Connect the cache</button>
      </div>
    );
  }
  const { blocks = [], lines = [], arrays = [] } = cache ?? {};
  const { hits = 0, misses = 0, rate = "" } = cache?.counts ?? {};
  const figures = [
    ["Accesses", number(hits + misses)],
    ["Hits", number(hits)],
    ["Misses", number(misses)],
    ["Hit rate", hits + misses > 0 ? rate : "–"],
  ];
  const isNamed = blocks.length <= MOST_NAMED;
  return (
    <>
      <Shape shape={shape} />
      <div class="scrolled cache" role="group" aria-label="Hits and misses" tabIndex={0}>
        <dl class="figures">
          {figures.map(([name, figure]) => (
            <div>
              <dt>{name}</dt>
              <dd>{figure}</dd>
            </div>
          ))}
        </dl>
        <div class={isNamed ? "blocks named" : "blocks"}>
          {blocks.map((block, index) => {
            const outcome = block?.wasHit ? "hit" : "miss";
            const text = block ? `${showAddress(block.address, "mips")} ${outcome}` : "empty";
            return (
              <span
                class={block ? `${outcome}${block.isLatest ? " latest" : ""}` : undefined}
                title={`Block ${index}, set ${Math.floor(index / shape.ways)}: ${text}`}
              >
                {isNamed && text}
              </span>
            );
          })}
        </div>
        <Blame heading="Line" rows={lines} />
        <Blame heading="Data" rows={arrays} />
      </div>
    </>
  );
}
