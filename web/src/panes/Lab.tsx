// MARS's Digital Lab Sim: two seven-segment digits and a keypad.

import type { JSX } from "preact";
import { useRef } from "preact/hooks";
import { hex } from "../numbers";
import { setSettings } from "../programs/workspace";
import { holdKeypad } from "../run/commands";
import { isMoving } from "../run/state";
import { useKeys } from "./keys";
import type { PaneProps } from "./shared";

/** Segments a to g, and the point. */
const SEGMENTS = ["M17 9h30", "M54 16v30", "M54 60v30", "M17 97h30", "M10 60v30", "M10 16v30", "M17 53h30", "M67 97h0"];

function Digit({ name, bits }: { name: string; bits: number }): JSX.Element {
  return (
    <svg viewBox="0 0 74 106" role="img" aria-label={`${name} digit: segments 0x${hex(bits, 2)}`}>
      {SEGMENTS.map((path, index) => (
        <path d={path} class={(bits >> index) & 1 ? "lit" : undefined} />
      ))}
    </svg>
  );
}

export function Lab({ view, program }: PaneProps): JSX.Element {
  const [{ lab }, keypad] = [view, useRef<HTMLDivElement>(null)];
  useKeys(keypad, lab !== null && isMoving(view));
  if (!lab) {
    return (
      <div class="empty">
        <p>The Digital Lab Sim has two seven-segment digits, a keypad and a timer, from 0xffff0010.</p>
        <button onClick={() => setSettings({ "--lab": true })}>Connect the lab</button>
      </div>
    );
  }
  const press = (key: number): void => holdKeypad(key === lab.heldKey ? null : key);
  const onKeyDown = ({ key, repeat, ctrlKey, metaKey, altKey }: KeyboardEvent): void => {
    if (/^[0-9a-f]$/i.test(key) && !(repeat || ctrlKey || metaKey || altKey)) press(parseInt(key, 16));
  };
  return (
    <>
      <div ref={keypad} class="lab" tabIndex={-1} onKeyDown={onKeyDown}>
        <div class="digits">
          <Digit name="Left" bits={lab.digits[0]} />
          <Digit name="Right" bits={lab.digits[1]} />
        </div>
        <div class="keypad" role="group" aria-label="Keypad">
          {Array.from({ length: 16 }, (_, key) => (
            <button aria-pressed={key === lab.heldKey} onClick={() => press(key)}>
              {key.toString(16).toUpperCase()}
            </button>
          ))}
        </div>
      </div>
      <div class="tools">
        <span class="muted clipped">Click or type a key. It stays down until it is pressed again.</span>
        <span class="spacer" />
        {program.demandsLab ? (
          <span class="muted clipped">
            Connected by the <code>mariner:</code> comment
          </span>
        ) : (
          <button class="quiet" onClick={() => setSettings({ "--lab": undefined })}>
            Disconnect
          </button>
        )}
      </div>
    </>
  );
}
