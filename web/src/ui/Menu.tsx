// A button that opens a list of commands.

import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

interface MenuProps {
  button: ComponentChildren;
  label: string;
  class?: string;
  /** Called each time that it opens. */
  children: () => ComponentChildren;
}

export function Menu({ button, label, class: className = "quiet", children }: MenuProps): JSX.Element {
  const [id, opener] = [useId(), useRef<HTMLButtonElement>(null)];
  const [isOpen, setOpen] = useState(false);

  const place = (list: HTMLElement): void => {
    const { left = 0, top = 0, bottom = 0 } = opener.current?.getBoundingClientRect() ?? {};
    const opensUp = top > innerHeight - bottom;
    list.style.top = opensUp ? "auto" : `${bottom + 4}px`;
    list.style.bottom = opensUp ? `${innerHeight - top + 4}px` : "auto";
    list.style.left = `${Math.max(8, Math.min(left, innerWidth - list.offsetWidth - 8))}px`;
    list.style.maxHeight = `${(opensUp ? top : innerHeight - bottom) - 16}px`;
    list.querySelector<HTMLElement>("button:enabled")?.focus();
  };

  const moveFocus = (event: KeyboardEvent & { currentTarget: HTMLElement }): void => {
    const by = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const items = [...event.currentTarget.querySelectorAll<HTMLElement>("button:enabled")];
    items.at((items.findIndex((item) => item === document.activeElement) + by) % items.length)?.focus();
  };

  return (
    <>
      <button ref={opener} class={className} popovertarget={id} aria-label={label} title={label}>
        {button}
      </button>
      <div
        id={id}
        class="menu"
        popover="auto"
        onToggle={(event) => setOpen(event.newState === "open")}
        onKeyDown={moveFocus}
        onClickCapture={({ target, currentTarget }) => {
          if ((target as Element).closest("button")) currentTarget.hidePopover();
        }}
      >
        {isOpen && <Contents onShown={place}>{children()}</Contents>}
      </div>
    </>
  );
}

function Contents(props: { onShown: (list: HTMLElement) => void; children: ComponentChildren }): JSX.Element {
  const body = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (body.current?.parentElement) props.onShown(body.current.parentElement);
  }, []);
  return <div ref={body}>{props.children}</div>;
}

interface ItemProps {
  children: ComponentChildren;
  detail?: string;
  isCurrent?: boolean;
  disabled?: boolean;
  onClick: () => void;
}

export function Item({ children, detail, isCurrent, ...rest }: ItemProps): JSX.Element {
  return (
    <button class="item" aria-current={isCurrent} {...rest}>
      <span>{children}</span>
      {detail && <small>{detail}</small>}
    </button>
  );
}
