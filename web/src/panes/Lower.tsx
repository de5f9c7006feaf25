// The pane under the editor: the console, or what is wrong with the source.

import type { JSX } from "preact";
import { useEffect } from "preact/hooks";
import { count } from "../numbers";
import { activeFile, workspace } from "../programs/workspace";
import { analysis, isLowerTall, isStale, lowerPane, messagesAbout, view } from "../run/state";
import { clear } from "../run/transcript";
import { Tabs } from "../ui/choices";
import { IconButton } from "../ui/Icon";
import { MessageText, nameOfPlace, Prose } from "../ui/MessageText";
import { Console } from "./Console";

export function Lower(): JSX.Element {
  const [chosen, { unused }] = [lowerPane.value, analysis.value];
  const messages = [...messagesAbout(activeFile.value), ...(isStale.value ? [] : (view.value?.findings ?? []))];
  const isTall = isLowerTall.value;
  const isWaiting = view.value?.status === "waiting";
  useEffect(() => {
    if (isWaiting) lowerPane.value = "console";
  }, [isWaiting]);

  const worst = messages.find((message) => message.severity === "error") ?? messages[0];
  const problems = <>Problems{worst && <span class={`tally ${worst.severity}`}>{messages.length}</span>}</>;
  return (
    <section class="panel" aria-label="Console and problems">
      <div class="bar">
        <Tabs
          label="Console and problems"
          options={[
            ["console", "Console"],
            ["problems", problems],
          ]}
          value={chosen}
          onChange={(value) => (lowerPane.value = value)}
        />
        {chosen === "console" && worst && (
          <button class={`link first-problem ${worst.severity}`} onClick={() => (lowerPane.value = "problems")}>
            <span class="clipped">
              {worst.places[0] && `${nameOfPlace(worst.places[0].place)}: `}
              <Prose text={worst.title} />
            </span>
          </button>
        )}
        <span class="spacer" />
        {chosen === "console" && (
          <button class="quiet" onClick={clear}>
            Clear
          </button>
        )}
        <IconButton
          icon={isTall ? "down" : "up"}
          label={isTall ? "Make this pane shorter" : "Make this pane taller"}
          onClick={() => (isLowerTall.value = !isTall)}
        />
      </div>
      {chosen === "console" ? (
        <Console />
      ) : (
        <div class="problems" role="tabpanel" aria-label="Problems" tabIndex={0}>
          {messages.map((message) => (
            <MessageText message={message} withPlace />
          ))}
          {unused.map(({ name, messages }) => (
            <p class="message muted">
              {name} is no part of the program, since {workspace.value.program.main} does not include it.
              {messages.length > 0 && ` It has ${count(messages.length, "problem")} of its own.`}
            </p>
          ))}
          {!worst && unused.length === 0 && <p class="empty">Nothing is wrong with the source.</p>}
        </div>
      )}
    </section>
  );
}
