// Turns the browser's keys into those of MARS's keyboard device, to which arrows send nothing, and keeps them coming.

import type { RefObject } from "preact";
import { useLayoutEffect } from "preact/hooks";
import { pressKey } from "../run/commands";

/** Tab is left out, so that it still leaves the field. */
const NAMED: Partial<Record<string, number>> = { Enter: 10, Backspace: 8, Escape: 27, Delete: 127 };

/** Says whether the key was one for the device. */
export function sendKey(event: KeyboardEvent): boolean {
  const code = event.key.length === 1 ? event.key.charCodeAt(0) : NAMED[event.key];
  // AltGr, which types characters, comes as Ctrl with Alt.
  if (code === undefined || code > 255 || event.metaKey || (event.ctrlKey && !event.altKey)) return false;
  event.preventDefault();
  pressKey(code);
  return true;
}

/** Sends what a field holds as keys. */
export function sendTyped(field: HTMLInputElement): void {
  for (const character of field.value) pressKey(character.charCodeAt(0) & 0xff);
  field.value = "";
}

/** While the program `wantsKeys`, `target` has the focus, and gets it back after a click on a button or a slider. */
export function useKeys(target: RefObject<HTMLElement | null>, wantsKeys: boolean): void {
  useLayoutEffect(() => {
    if (!wantsKeys) return;
    const takeBack = (): void => {
      const isIdle = document.activeElement?.matches("body, button, [type=range], [type=radio]");
      if (isIdle && !document.querySelector("dialog[open], :popover-open"))
        target.current?.focus({ preventScroll: true });
    };
    // A click that a key makes has no count, and leaves the focus where its user has put it.
    const onClick = (event: MouseEvent): void => {
      if (event.detail > 0) setTimeout(takeBack);
    };
    target.current?.focus();
    addEventListener("click", onClick);
    return () => removeEventListener("click", onClick);
  }, [wantsKeys]);
}
