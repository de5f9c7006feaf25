// The program's output, with its input typed in place.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { ask } from "../machine/connection";
import type { View } from "../machine/protocol";
import { count } from "../numbers";
import { downloadFile } from "../programs/disk";
import { answerDialog, sendInput } from "../run/commands";
import { halfTyped, isLowerTall, isMoving, isStale, pane, view } from "../run/state";
import { transcript } from "../run/transcript";
import { Icon } from "../ui/Icon";
import { MessageText } from "../ui/MessageText";
import { sendKey, sendTyped, useKeys } from "./keys";

type KeyEvent = KeyboardEvent & { currentTarget: HTMLInputElement };

/** It stays while the program runs, so that what is typed between two reads is kept for the second. */
function Input({ waitsFor, pollsKeys }: View): JSX.Element {
  const field = useRef<HTMLInputElement>(null);
  const isWaiting = waitsFor !== null;
  const send = (input: HTMLInputElement, ending: string): void => {
    const text = input.value + ending;
    input.value = halfTyped.value = "";
    sendInput(text);
  };
  // The display has a field of its own for keys.
  const isOnDisplay = pane.value === "display";
  const hasRead = useRef(false);
  hasRead.current ||= isWaiting || pollsKeys;
  useLayoutEffect(() => {
    const [input, editor] = [field.current, document.activeElement?.closest<HTMLElement>(".cm-content")];
    if (!input) return;
    input.value = halfTyped.value;
    // Keys that are typed before the first read must not change the source.
    if (editor) input.focus({ preventScroll: true });
    return () => {
      if (document.activeElement === input && !hasRead.current) editor?.focus({ preventScroll: true });
    };
  }, []);
  useLayoutEffect(() => {
    if (isWaiting && !(waitsFor.isOneKey && isOnDisplay)) field.current?.focus();
    if (waitsFor?.isOneKey && field.current?.value) send(field.current, "");
  }, [isWaiting]);
  useKeys(field, pollsKeys && !isOnDisplay);
  useLayoutEffect(() => {
    if (!pollsKeys || isWaiting || !field.current) return;
    sendTyped(field.current);
    halfTyped.value = "";
  }, [pollsKeys]);

  const onKeyDown = (event: KeyEvent): void => {
    if (!waitsFor && pollsKeys && sendKey(event)) return;
    if (event.key === "Enter" && !event.isComposing) send(event.currentTarget, "\n");
    else if (event.key === "d" && event.ctrlKey) sendInput(null);
    else return;
    event.preventDefault();
  };
  return (
    <input
      ref={field}
      class={isWaiting ? "waiting" : undefined}
      aria-label="Input to the program"
      placeholder={waitsFor ? `type ${waitsFor.what}` : ""}
      spellcheck={false}
      autocomplete="off"
      autocapitalize="off"
      onKeyDown={onKeyDown}
      onInput={({ currentTarget }) => {
        halfTyped.value = currentTarget.value;
        if (waitsFor?.isOneKey && currentTarget.value) send(currentTarget, "");
      }}
      onPaste={(event) => {
        const text = event.clipboardData?.getData("text").replace(/\r\n?/g, "\n") ?? "";
        if (!text.includes("\n")) return;
        event.preventDefault();
        send(event.currentTarget, text.replace(/\n?$/, "\n"));
      }}
    />
  );
}

/** Not modal, so that Reset is in reach of someone whose program asks for ever. */
function Question({ kind, message }: NonNullable<View["dialog"]>): JSX.Element {
  const [typed, setTyped] = useState("");
  const form = useRef<HTMLFormElement>(null);
  useLayoutEffect(() => form.current?.querySelector<HTMLElement>("input, .primary")?.focus(), []);
  const answer = (name: string, text: string | null) => (
    <button type="button" onClick={() => answerDialog(text)}>
      {name}
    </button>
  );
  return (
    <div class="question" role="dialog" aria-label="The program's dialog">
      <form
        ref={form}
        onKeyDown={({ key }) => key === "Escape" && answerDialog(null)}
        onSubmit={(event) => {
          event.preventDefault();
          answerDialog(kind === "confirm" ? "yes" : typed);
        }}
      >
        <p tabIndex={0}>{message}</p>
        {kind === "ask" && <input aria-label="Answer" onInput={(event) => setTyped(event.currentTarget.value)} />}
        <div class="dialog-buttons">
          {kind !== "tell" && answer("Cancel", null)}
          {kind === "confirm" && answer("No", "no")}
          <button class="primary">{kind === "confirm" ? "Yes" : "OK"}</button>
        </div>
      </form>
    </div>
  );
}

function Written({ name, size }: View["written"][number]): JSX.Element {
  const download = async () => downloadFile({ name, base64: await ask("written", { name }) });
  return (
    <button class="written" title="The program wrote this file" onClick={() => void download()}>
      <Icon name="download" /> {name} <span class="muted">{count(size, "byte")}</span>
    </button>
  );
}

export function Console(): JSX.Element {
  const [{ pieces, isCut }, last, stale] = [transcript.value, view.value, isStale.value];
  const [shown, isTall] = [stale ? null : last, isLowerTall.value];
  const [scroller, followsEnd] = [useRef<HTMLDivElement>(null), useRef(true)];
  useLayoutEffect(() => {
    if (pieces.length === 0) followsEnd.current = true;
    if (scroller.current && followsEnd.current) scroller.current.scrollTop = scroller.current.scrollHeight;
  }, [pieces, shown?.status, isTall]);
  useLayoutEffect(() => {
    // A game's board is of no use if only its last rows show when it asks for a move.
    const latest = scroller.current?.querySelector<HTMLElement>("samp > .output:last-child");
    if (shown?.waitsFor && latest && latest.offsetHeight > (scroller.current?.clientHeight ?? 0))
      isLowerTall.value = true;
  }, [shown?.waitsFor && shown.steps]);

  const takesInput = shown?.status === "running" || (shown?.status === "waiting" && !shown.dialog);
  const hasEnded = shown?.status === "ended" || shown?.status === "faulted";
  return (
    <div
      ref={scroller}
      class="console"
      role="tabpanel"
      aria-label="Console"
      tabIndex={0}
      onScroll={({ currentTarget: it }) => (followsEnd.current = it.scrollHeight - it.scrollTop - it.clientHeight < 24)}
      onClick={({ currentTarget }) => {
        if (getSelection()?.isCollapsed) currentTarget.querySelector<HTMLElement>("pre input")?.focus();
      }}
    >
      {isCut && <p class="note">Earlier output is no longer shown.</p>}
      <pre>
        <samp role="log" aria-live={isMoving(shown) ? "off" : "polite"}>
          {pieces.map(({ kind, text }) => (
            <span class={kind}>{text}</span>
          ))}
        </samp>
        {takesInput && <Input {...shown} />}
      </pre>
      {pieces.length === 0 && !hasEnded && !takesInput && <p class="note">What the program prints appears here.</p>}
      {shown?.messages.map((message) => message.places.length === 0 && <MessageText message={message} />)}
      {hasEnded && <p class={`note ending ${shown.status}`}>{shown.note}</p>}
      {shown?.written.map((file) => (
        <Written {...file} />
      ))}
      {shown?.dialog && <Question key={shown.steps} {...shown.dialog} />}
    </div>
  );
}
