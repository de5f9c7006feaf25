// The line between two panes, moved by a pointer or by the arrow keys.

import { type Signal } from "@preact/signals";
import type { JSX } from "preact";

const [LEAST, MOST] = [25, 85];

interface Props {
  label: string;
  /** The first pane's share of the parent, in percent. */
  share: Signal<number>;
  orientation: "vertical" | "horizontal";
}

export function Splitter({ label, share, orientation }: Props): JSX.Element {
  const value = share.value;
  const set = (percent: number): void => {
    share.value = Math.min(MOST, Math.max(LEAST, percent));
  };
  return (
    <div
      class={`splitter ${orientation}`}
      role="separator"
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuemin={LEAST}
      aria-valuemax={MOST}
      aria-valuenow={Math.round(value)}
      onKeyDown={({ key }) => set(value + ({ ArrowLeft: -2, ArrowUp: -2, ArrowRight: 2, ArrowDown: 2 }[key] ?? 0))}
      onPointerDown={(event) => {
        event.preventDefault();
        event.currentTarget.setPointerCapture(event.pointerId);
      }}
      onPointerMove={({ currentTarget, pointerId, clientX, clientY }) => {
        const box = currentTarget.parentElement?.getBoundingClientRect();
        if (!box || !currentTarget.hasPointerCapture(pointerId)) return;
        set(100 * (orientation === "vertical" ? (clientX - box.x) / box.width : (clientY - box.y) / box.height));
      }}
    />
  );
}
