// One line on the state of the run, and of the saving.

import type { JSX } from "preact";
import type { View } from "../machine/protocol";
import { count } from "../numbers";
import { isPersistent } from "../programs/library";
import { workspace } from "../programs/workspace";
import { analysis, isStale, view } from "../run/state";
import { EncodingMenu } from "./EncodingMenu";

const WORDS: Record<View["status"], string> = {
  ready: "Ready",
  running: "Running",
  rewinding: "Finding the way back…",
  waiting: "Waiting for input",
  paused: "Paused",
  ended: "Ended",
  faulted: "Stopped by a fault",
};

export function StatusBar(): JSX.Element {
  const [{ isa, messages }, { program, revisions, failure }] = [analysis.value, workspace.value];
  const [shown, stale] = [view.value, isStale.value];
  const errors = messages.filter((message) => message.severity === "error").length;
  const isEmpty = program.files.every((file) => "text" in file && !file.text.trim());

  let [kind, words]: [string, string] = ["ready", isEmpty ? "Nothing to run yet" : "Ready"];
  if (errors > 0) [kind, words] = ["faulted", count(errors, "error")];
  else if (shown && !stale) [kind, words] = [shown.status, shown.note ?? WORDS[shown.status]];
  else if (shown && shown.status !== "ready") words = "Edited: the next run starts afresh";

  const saved = `Saved in this browser${isPersistent.value ? "" : ", which may delete it. Ctrl+S saves a file"}`;
  const title = stale ? undefined : shown?.messages[0]?.title;
  return (
    <footer>
      <span class={`status ${kind}`} role="status">
        {words}
        {title && <span class="unseen">: {title}</span>}
      </span>
      {shown && shown.steps > 0 && <span class="steps">{count(shown.steps, "instruction")}</span>}
      {shown?.checkedUntil != null && (
        <span class="clipped" title="At up to 100K a second, every instruction is checked">
          Strict checks covered the first {shown.checkedUntil.toLocaleString("en")}
        </span>
      )}
      {shown?.isStrict === false && <span class="clipped">Strict checks are off</span>}
      <span class="spacer" />
      <span class={failure ? "refusal" : "clipped"}>
        {failure ? "Not saved" : revisions.length > 0 ? saved : "Edit it to keep your own copy"}
      </span>
      <EncodingMenu />
      <span class="badge">{isa.toUpperCase()}</span>
    </footer>
  );
}
