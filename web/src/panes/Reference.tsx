// Every instruction, directive, register and syscall, to browse or search.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { reference } from "../run/state";
import { EntryDetails } from "../ui/EntryText";
import { Prose } from "../ui/MessageText";

export function Reference(): JSX.Element {
  const [entries, [typed, setTyped]] = [reference.value, useState("")];
  const query = typed.trim().toLowerCase();
  const ranked = entries.map((entry) => {
    const names = [entry.name, ...entry.aliases].map((name) => name.toLowerCase());
    const text = `${names.join(" ")} ${entry.kind} ${entry.meaning.toLowerCase()}`;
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
