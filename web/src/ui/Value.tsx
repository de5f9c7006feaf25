// A value that can be edited in place, and arrow keys among many of them.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { isStale } from "../run/state";

interface ValueProps {
  name: string;
  text: string;
  /** What the field starts with, if not `text`. */
  editedAs?: string;
  title?: string;
  isChanged?: boolean;
  isZero?: boolean;
  /** Says whether it understood. */
  onEdit: (typed: string) => boolean;
}

export function Value({ name, text, editedAs = text, title, isChanged, isZero, onEdit }: ValueProps): JSX.Element {
  const [state, setState] = useState<"shown" | "edited" | "refused">("shown");
  const [button, field] = [useRef<HTMLButtonElement>(null), useRef<HTMLInputElement>(null)];
  const original = useRef("");
  useLayoutEffect(() => {
    if (state !== "edited" || !field.current) return;
    field.current.value = original.current = editedAs;
    field.current.focus();
    field.current.select();
  }, [state]);

  // However the field is left, what was typed in it is taken.
  const onBlur = ({ currentTarget: input }: { currentTarget: HTMLInputElement }): void => {
    // It is only the window that has lost the focus.
    if (document.activeElement === input) return;
    const isTaken = input.value === original.current || onEdit(input.value);
    if (isTaken) original.current = input.value;
    setState(isTaken ? "shown" : "refused");
  };
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLInputElement }): void => {
    event.stopPropagation();
    if (event.key !== "Enter" && event.key !== "Escape") return;
    event.preventDefault();
    const input = event.currentTarget;
    if (event.key === "Escape") input.value = original.current;
    button.current?.focus();
    if (input.value !== original.current) input.focus();
  };

  return (
    <span class="value-holder">
      <button
        ref={button}
        class={`value${isChanged ? " changed" : isZero ? " zero" : ""}`}
        tabIndex={-1}
        title={title}
        aria-label={`${name}: ${text}${isChanged ? ", changed" : ""}`}
        onClick={() => setState(isStale.value ? "shown" : "edited")}
      >
        {text}
      </button>
      {state !== "shown" && (
        <input
          ref={field}
          aria-label={`New value of ${name}`}
          aria-invalid={state === "refused"}
          spellcheck={false}
          autocapitalize="off"
          onKeyDown={onKeyDown}
          onBlur={onBlur}
        />
      )}
      {state === "refused" && (
        <span class="value-refusal" role="alert">
          Give a number that fits, a 'c' or a label
        </span>
      )}
    </span>
  );
}

/** Takes the value that is being typed, if one is. */
export function finishEditing(): void {
  document.activeElement?.closest(".value-holder")?.querySelector("button")?.focus();
}

const DIRECTIONS: Partial<Record<string, [number, number]>> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** Moves to the nearest value that lies in the arrow's direction on the screen. */
function moveFocus(event: KeyboardEvent & { currentTarget: HTMLElement }): void {
  const [x, y] = DIRECTIONS[event.key] ?? [];
  if (x === undefined || y === undefined) return;
  event.preventDefault();
  const values = [...event.currentTarget.querySelectorAll<HTMLElement>(".value")];
  const from = (event.target as HTMLElement).getBoundingClientRect();
  const distances = values.map((value) => {
    const to = value.getBoundingClientRect();
    const [across, down] = [to.right - from.right, to.top - from.top];
    const ahead = across * x + down * y;
    return ahead > 4 ? ahead + 8 * Math.abs(across * y + down * x) : Infinity;
  });
  const least = Math.min(...distances);
  if (event.target === event.currentTarget) values[0]?.focus();
  else if (least < Infinity) values[distances.indexOf(least)]?.focus();
}

/** One stop for the Tab key, however many values it holds. */
export function Values(props: { label: string; class: string; children: ComponentChildren }): JSX.Element {
  return (
    <div
      class={props.class}
      role="group"
      tabIndex={0}
      aria-label={`${props.label}. Arrow keys choose a value, and Enter edits it.`}
      onKeyDown={moveFocus}
    >
      {props.children}
    </div>
  );
}
