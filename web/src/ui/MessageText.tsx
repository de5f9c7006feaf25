// The words of an error, a fault or a finding.

import type { JSX } from "preact";
import type { Message, Place } from "../machine/protocol";
import { forThePage } from "../programs/settings";
import { workspace } from "../programs/workspace";
import { goTo } from "../run/state";

/** Sets what stands between backticks as code. */
export function Prose({ text }: { text: string }): JSX.Element {
  return <>{text.split(/`([^`]+)`/).map((piece, index) => (index % 2 ? <code>{piece}</code> : piece))}</>;
}

/** What the command would advise, as a sentence about the page. */
export function Advice({ text }: { text: string }): JSX.Element {
  return <Prose text={sentence(forThePage(text))} />;
}

/** `help` is left in lower case by the command, which prints it after a colon. */
function sentence(text: string): string {
  return text.replace(/^[a-z](?=[a-z]*( |$))/, (first) => first.toUpperCase());
}

export function nameOfPlace({ file, line }: Place): string {
  return workspace.value.program.files.length === 1 ? `line ${line}` : `${file}:${line}`;
}

export function PlaceLink({ place }: { place: Place }): JSX.Element {
  return (
    <button class="link" onClick={() => goTo(place)}>
      {nameOfPlace(place)}
    </button>
  );
}

export function MessageText({ message, withPlace }: { message: Message; withPlace?: boolean }): JSX.Element {
  const [own, ...others] = message.places;
  return (
    <div class={`message ${message.severity}`}>
      <p class="message-title">
        <span class="badge">{message.severity}</span>
        <strong>
          <Prose text={sentence(message.title)} />
        </strong>
        {withPlace && own && <PlaceLink place={own.place} />}
      </p>
      {own?.remark && (
        <p>
          <Prose text={sentence(own.remark)} />
        </p>
      )}
      {others.map(({ place, remark }) => (
        <p>
          <Prose text={sentence(remark)} />: <PlaceLink place={place} />
        </p>
      ))}
      {message.notes.map((note) => (
        <p class="muted">
          <Advice text={note} />
        </p>
      ))}
      {message.help.map((help) => (
        <p>
          <span class="hint">Hint</span> <Advice text={help} />
        </p>
      ))}
    </div>
  );
}
