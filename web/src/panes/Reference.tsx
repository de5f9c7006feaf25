// Every instruction, directive, register and syscall, to browse or search.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { reference } from "../run/state";
import { EntryDetails } from "../ui/EntryText";
import { Prose } from "../ui/MessageText";

/** The words that people look for and an entry's own text may lack, each with the names that they lead to. */
const TOPICS: [string, RegExp][] = [
  ["addition plus sum increment", /^add/],
  ["subtraction minus difference decrement", /^sub/],
  ["multiply multiplication times", /^(mul|madd|msub)/],
  ["divide division modulo modulus", /^(div|rem)/],
  ["compare comparison condition if test", /^(s(l[te]|g[te]|eq|ne)|b(l[te]|g[te]|eq|ne)|c\.|skipcond)/],
  ["less smaller", /^(sl[te]|bl[te]|c\.l[te])/],
  ["greater larger bigger", /^(sg[te]|bg[te])/],
  ["integer number", /_int/],
  ["character letter", /_char/],
  ["text", /_string|^\.ascii/],
  ["print output write show display", /^print_|^output/],
  ["read input scan ask", /^read_|^input/],
  ["exit quit stop end halt", /^exit|^halt/],
  ["call function procedure subroutine", /^(jal|jns)/],
  ["return", /^(jr|jumpi)$/],
  ["goto loop", /^(j|b|jump|beq|bne)$/],
  ["copy", /^mov/],
  ["allocate malloc heap", /^sbrk/],
  ["array variable", /^(\.(word|half|byte|space)|dec|hex)$/],
];

export function Reference(): JSX.Element {
  const [entries, [typed, setTyped]] = [reference.value, useState("")];
  const query = typed.trim().toLowerCase();
  const ranked = entries.map((entry) => {
    const names = [entry.name, ...entry.aliases].map((name) => name.toLowerCase());
    const topics = TOPICS.flatMap(([words, pattern]) => (names.some((name) => pattern.test(name)) ? words : []));
    const text = `${names.join(" ")} ${topics.join(" ")} ${entry.kind} ${entry.meaning.toLowerCase()}`;
    const hasWords = query.split(/\s+/).every((word) => text.includes(word));
    return { entry, rank: [names.includes(query), names.some((it) => it.startsWith(query)), hasWords].indexOf(true) };
  });
  const found = ranked.filter(({ rank }) => rank >= 0).sort((a, b) => a.rank - b.rank);
  return (
    <>
      <div class="tools">
        <input
          type="search"
          class="spacer"
          aria-label="Search the reference"
          placeholder="Search by name or by what it does"
          spellcheck={false}
          onInput={(event) => setTyped(event.currentTarget.value)}
        />
      </div>
      <div class="scrolled reference">
        {found.map(({ entry }) => (
          <details key={entry.kind + entry.name} open={found.length === 1}>
            <summary>
              <b class="mono">{entry.name}</b>
              <span>
                <Prose text={entry.meaning} />
              </span>
            </summary>
            <EntryDetails entry={entry} />
          </details>
        ))}
        {found.length === 0 && <p class="empty">Nothing matches.</p>}
      </div>
    </>
  );
}
