// Marks the run in the source: the next line, and beneath its line any fault or finding.

import { StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, EditorView, WidgetType, type DecorationSet } from "@codemirror/view";
import type { Message, Place, View } from "../machine/protocol";
import { goOnUnchecked, move } from "../run/commands";
import { Icon } from "../ui/Icon";
import { MessageText } from "../ui/MessageText";
import { elementOf } from "./assistance";
import { rangeOf } from "./places";

class Card extends WidgetType {
  readonly #message: Message;

  constructor(message: Message) {
    super();
    this.#message = message;
  }

  override eq(other: Card): boolean {
    return JSON.stringify(this.#message) === JSON.stringify(other.#message);
  }

  toDOM(): HTMLElement {
    const { severity } = this.#message;
    return elementOf(
      "card-holder",
      <div class={`card ${severity}`}>
        <MessageText message={this.#message} />
        <div class="card-actions">
          <button onClick={() => move("back")}>
            <Icon name="back" /> Step back
          </button>
          {severity === "warning" && (
            <>
              <button onClick={() => move("run")}>
                <Icon name="run" /> Go on
              </button>
              <button title="Until the program starts again" onClick={goOnUnchecked}>
                Go on without strict checks
              </button>
            </>
          )}
        </div>
      </div>,
    );
  }
}

export const setMarks = StateEffect.define<DecorationSet>();

export const marks = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update: (old, { changes, effects }) => effects.find((effect) => effect.is(setMarks))?.value ?? old.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

export function marksOf(doc: Text, file: string, view: View): DecorationSet {
  const lineOf = (place: Place) => doc.lineAt(rangeOf(doc, place).from);
  const mark = (place: Place | null | undefined, name: string) =>
    place?.file === file ? [Decoration.line({ class: name }).range(lineOf(place).from)] : [];
  const cards = view.messages.flatMap((message) => {
    const place = message.places[0]?.place;
    if (place?.file !== file) return [];
    // It stands before the next line, since CodeMirror can lose a line break that follows a block when it reads the DOM.
    const { to } = lineOf(place);
    const [at, side] = to < doc.length ? [to + 1, -1] : [to, 1];
    const card = Decoration.widget({ widget: new Card(message), block: true, side }).range(at);
    return [...mark(place, `cm-${message.severity}-line`), card];
  });
  const next =
    view.status === "ended" ? [] : [...mark(view.place, "cm-next-line"), ...mark(view.macroCall, "cm-next-line")];
  return Decoration.set([...next, ...cards], true);
}
