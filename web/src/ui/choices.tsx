// Tabs, and a row of choices of which one holds.

import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

interface Props<T> {
  label: string;
  options: [T, ComponentChildren][];
  value: T;
  onChange: (value: T) => void;
}

export function Tabs<T extends string>({ label, options, value, onChange }: Props<T>): JSX.Element {
  const list = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    // `scrollIntoView` would also scroll the page of a phone.
    const [row, tab] = [list.current, list.current?.querySelector("[aria-selected=true]")?.getBoundingClientRect()];
    if (!row || !tab) return;
    const { left, right } = row.getBoundingClientRect();
    row.scrollLeft += Math.min(tab.left - left, Math.max(0, Math.ceil(tab.right - right)));
  }, [value, options.length]);
  const onKeyDown = (event: KeyboardEvent & { currentTarget: HTMLElement }): void => {
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    if (!by) return;
    const index = (options.findIndex(([option]) => option === value) + by + options.length) % options.length;
    const tab = event.currentTarget.children[index] as HTMLElement;
    tab.focus();
    tab.click();
  };
  return (
    <div ref={list} class="tabs" role="tablist" aria-label={label} onKeyDown={onKeyDown}>
      {options.map(([option, name]) => (
        <button
          key={option}
          role="tab"
          aria-selected={option === value}
          tabIndex={option === value ? 0 : -1}
          onClick={() => onChange(option)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

export function Choice<T extends string>({ label, options, value, onChange }: Props<T>): JSX.Element {
  const group = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {options.map(([option, name]) => (
        <label key={option}>
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          <span>{name}</span>
        </label>
      ))}
    </div>
  );
}

/** A value that is not among the options, as a link may bring, is shown as one more. */
export function Select({ label, options, value, onChange }: Props<string>): JSX.Element {
  return (
    <label class="field">
      <span>{label}</span>
      <select value={value} onChange={(event) => onChange(event.currentTarget.value)}>
        {options.map(([option, name]) => (
          <option value={option}>{name}</option>
        ))}
        {!options.some(([option]) => option === value) && <option value={value}>{value}</option>}
      </select>
    </label>
  );
}
