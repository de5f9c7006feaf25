// Under the source: the machine words of the next line, and what the last step changed.

import type { JSX } from "preact";
import type { Isa, Word } from "../machine/protocol";
import { hex, showAddress } from "../numbers";
import { move } from "../run/commands";
import { isBlur, isMoving, isStale, loaded, speed, view } from "../run/state";

const ROWS = 2;

export function WordCells({ word, isa }: { word: Word; isa: Isa }): JSX.Element {
  return (
    <>
      <span class="muted">{showAddress(word.address, isa)}</span>
      <span class="encoding">{isa === "mips" ? hex(word.word, 8) : hex(word.word, 4).toUpperCase()}</span>
      <span class="clipped">{word.text}</span>
    </>
  );
}

export function NextLine(): JSX.Element {
  const [shown, program, stale] = [view.value, loaded.value, isStale.value];
  const isBlurred = isBlur(shown, speed.value);
  const words = isBlurred || shown?.status === "ended" ? [] : (shown?.words ?? []);
  const first = Math.max(0, words.findIndex((word) => word.address === shown?.pc) - ROWS + 1);
  const changes = shown?.changes ?? [];
  const listed = changes.slice(0, ROWS);
  return (
    <section class={stale ? "next-line stale" : "next-line"} aria-label="This step">
      <div>
        <h2>
          {shown?.status === "faulted" ? "Stopped at" : "Next"}
          {words.length > 1 && !stale && shown?.status !== "faulted" && !isMoving(shown) && (
            <button class="link" onClick={() => move("instruction")}>
              step one word
            </button>
          )}
        </h2>
        {words.length === 0 && <p class="muted">{isBlurred ? "running…" : "–"}</p>}
        {program &&
          words.slice(first, first + ROWS).map((word) => (
            <p class="word" aria-current={word.address === shown?.pc}>
              <WordCells word={word} isa={program.isa} />
            </p>
          ))}
      </div>
      <div class="changes">
        <h2>Changed{changes.length > ROWS && ` (${ROWS} of ${changes.length})`}</h2>
        {listed.length === 0 && <p class="muted">–</p>}
        {listed.map((change) => (
          <p class="clipped" title={`${change.name} was ${change.old}, and is ${change.new}`}>
            {change.name} = <mark>{change.new}</mark> <span class="muted">was {change.old}</span>
          </p>
        ))}
      </div>
    </section>
  );
}
