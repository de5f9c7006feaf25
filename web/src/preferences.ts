// How the user likes the page arranged. None of it is work, so a failure to keep it is passed over.

import { signal, type Signal } from "@preact/signals";
import * as v from "valibot";

function preference<T>(name: string, schema: v.GenericSchema<T>, usual: T): Signal<T> {
  const key = `mariner:preference:${name}`;
  const chosen = signal(usual);
  try {
    chosen.value = v.parse(schema, JSON.parse(localStorage.getItem(key) ?? "null"));
  } catch {
    // The usual value stands.
  }
  let kept = chosen.value;
  chosen.subscribe((value) => {
    if (value === kept) return;
    kept = value;
    try {
      localStorage.setItem(key, JSON.stringify(value));
    } catch {
      // It holds for this visit.
    }
  });
  return chosen;
}

export const theme = preference("theme", v.picklist(["system", "light", "dark"]), "system");
export const numberFormat = preference("numbers", v.picklist(["auto", "hex", "decimal", "float"]), "auto");
export const memoryFormat = preference("memory", v.picklist(["words", "bytes", "text"]), "words");
export const isMuted = preference("muted", v.boolean(), false);
/** In percent of the page's width, and of the left column's height. */
export const editorWidth = preference("editor-width", v.number(), 55);
export const editorHeight = preference("editor-height", v.number(), 76);
/** The program that a new tab opens. */
export const lastProgram = preference("last-program", v.string(), "");
