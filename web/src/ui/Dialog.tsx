// A modal dialog, and the common questions.

import { signal } from "@preact/signals";
import type { ComponentChildren, JSX } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "./Icon";

/** The page's own dialog, if one is open. */
export const dialog = signal<JSX.Element | null>(null);

export function closeDialog(): void {
  dialog.value = null;
}

interface DialogProps {
  title: string;
  onSubmit?: () => void;
  children: ComponentChildren;
}

export function Dialog({ title, onSubmit = closeDialog, children }: DialogProps): JSX.Element {
  const [id, element] = [useId(), useRef<HTMLDialogElement>(null)];
  useLayoutEffect(() => {
    const [shown, opener] = [element.current, document.activeElement as HTMLElement | null];
    shown?.showModal();
    shown?.querySelector<HTMLInputElement>("input[autofocus]")?.select();
    return () => {
      shown?.close();
      opener?.focus();
    };
  }, []);
  return (
    <dialog ref={element} aria-labelledby={id} onCancel={closeDialog}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          onSubmit();
        }}
      >
        <div class="dialog-title">
          <h2 id={id}>{title}</h2>
          <IconButton icon="close" label="Close" onClick={closeDialog} />
        </div>
        {children}
      </form>
    </dialog>
  );
}

function Buttons({ verb, kind = "primary", disabled }: { verb: string; kind?: string; disabled?: boolean }) {
  return (
    <div class="dialog-buttons">
      <button type="button" onClick={closeDialog}>
        Cancel
      </button>
      <button class={kind} disabled={disabled}>
        {verb}
      </button>
    </div>
  );
}

interface NameProps {
  title: string;
  verb: string;
  name: string;
  /** What is wrong with a name, if anything. */
  check?: (name: string) => string | undefined;
  onName: (name: string) => void;
}

export function AskName({ title, verb, name: usual, check, onName }: NameProps): JSX.Element {
  const [typed, setTyped] = useState(usual);
  const name = typed.trim();
  const problem = name ? check?.(name) : "Give it a name.";
  const submit = (): void => {
    closeDialog();
    onName(name);
  };
  return (
    <Dialog title={title} onSubmit={submit}>
      <label class="field wide">
        <span>Name</span>
        <input autofocus spellcheck={false} value={typed} onInput={(event) => setTyped(event.currentTarget.value)} />
      </label>
      <p class="refusal" role="status">
        {problem}
      </p>
      <Buttons verb={verb} disabled={problem !== undefined} />
    </Dialog>
  );
}

export function AskToDelete({ name, onDelete }: { name: string; onDelete: () => void }): JSX.Element {
  const submit = (): void => {
    closeDialog();
    onDelete();
  };
  return (
    <Dialog title={`Delete ${name}?`} onSubmit={submit}>
      <p>This cannot be undone.</p>
      <Buttons verb="Delete" kind="danger" />
    </Dialog>
  );
}

interface ReplaceProps {
  names: string[];
  onAnswer: (replaces: boolean) => void;
}

export function AskToReplace({ names, onAnswer }: ReplaceProps): JSX.Element {
  const answer = (replaces: boolean) => (): void => {
    closeDialog();
    onAnswer(replaces);
  };
  return (
    <Dialog title={`Replace ${names.join(", ")}?`} onSubmit={answer(true)}>
      <p>The program already has {names.length > 1 ? "files of these names" : "a file of this name"}.</p>
      <div class="dialog-buttons">
        <button type="button" onClick={answer(false)}>
          Keep both
        </button>
        <button class="danger">Replace</button>
      </div>
    </Dialog>
  );
}
