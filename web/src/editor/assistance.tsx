// Errors as one types, completion, help on hover, and going to a label.

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { syntaxTree } from "@codemirror/language";
import type { Diagnostic } from "@codemirror/lint";
import type { EditorState, Extension, Text } from "@codemirror/state";
import { activateHover, EditorView, hoverTooltip, keymap, type Tooltip } from "@codemirror/view";
import { render, type ComponentChild } from "preact";
import { ask } from "../machine/connection";
import type { Entry } from "../machine/protocol";
import { analysis, goTo, isStale, messagesAbout, reference } from "../run/state";
import { EntryText } from "../ui/EntryText";
import { MessageText } from "../ui/MessageText";
import { labelAt, NAME, nameAt, rangeOf } from "./places";

export function elementOf(className: string, content: ComponentChild): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className });
  render(content, element);
  return element;
}

export function diagnosticsIn(doc: Text, file: string): Diagnostic[] {
  return messagesAbout(file).flatMap((message) => {
    const place = message.places[0]?.place;
    if (place?.file !== file) return [];
    const renderMessage = () => elementOf("tip", <MessageText message={message} />);
    return [{ ...rangeOf(doc, place), severity: message.severity, message: message.title, renderMessage }];
  });
}

function isProse(state: EditorState, offset: number): boolean {
  return ["comment", "string"].includes(syntaxTree(state).resolveInner(offset, -1).name);
}

/** Whether nothing but labels come before `offset` on its line. */
function isMnemonicPlace(doc: Text, offset: number): boolean {
  const before = doc.sliceString(doc.lineAt(offset).from, offset);
  return (analysis.value.isa === "mips" ? /^\s*([^\s:]+\s*:\s*)*$/ : /^\s*([^\s,]+\s*,\s*)?$/).test(before);
}

function completionOf(entry: Entry): Completion {
  const detail = entry.kind === "register" ? "" : entry.forms[0]?.slice(entry.name.length);
  return { label: entry.name, detail, info: () => elementOf("tip", <EntryText entry={entry} />) };
}

function complete(context: CompletionContext): CompletionResult | null {
  const { state, pos, explicit } = context;
  const from = context.matchBefore(NAME)?.from ?? pos;
  if (isProse(state, pos)) return null;
  const { isa, labels } = analysis.value;
  const ofKind = (...kinds: string[]) => reference.value.filter((entry) => kinds.includes(entry.kind));

  if (/\bli\s+\$v0\s*,?\s*$/.test(state.sliceDoc(state.doc.lineAt(from).from, from)) && explicit) {
    const options = ofKind("syscall").map((entry, index) => {
      const label = entry.name.replace("syscall ", "");
      return { ...completionOf(entry), label, detail: entry.aliases.at(-1), boost: -index };
    });
    return { from, options, validFor: /^\d*$/ };
  }
  if (!explicit && (from === pos || /^\d/.test(state.sliceDoc(from, pos)))) return null;
  const options = isMnemonicPlace(state.doc, from)
    ? ofKind("instruction", "pseudo-instruction", "directive").map(completionOf)
    : [
        ...(isa === "mips" ? ofKind("register").map(completionOf) : []),
        ...labels.map(({ name, isData }) => ({ label: name, detail: isData ? "data" : "label" })),
      ];
  // Only names that begin with what was typed are offered, so that a new label is seldom interrupted.
  const typed = state.sliceDoc(from, pos).toLowerCase();
  const matching = options.filter(({ label }) => label.toLowerCase().startsWith(typed));
  const unique = [...new Map(matching.reverse().map((option) => [option.label, option])).values()];
  return { from, options: unique };
}

function entriesFor(state: EditorState, from: number, name: string): Entry[] {
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const wanted = /\bli\s+\$v0\s*,?\s*$/.test(before) ? `syscall ${name}` : name.toLowerCase();
  if (!/^(\$|syscall )/.test(wanted) && !isMnemonicPlace(state.doc, from)) return [];
  return reference.value.filter((entry) => [entry.name, ...entry.aliases].some((it) => it.toLowerCase() === wanted));
}

async function explain({ state }: EditorView, offset: number): Promise<Tooltip | null> {
  const word = nameAt(state.doc, offset);
  if (!word || isProse(state, word.to)) return null;
  const label = labelAt(state.doc, offset);
  const entries = label ? [] : entriesFor(state, word.from, word.name);
  const hasValue = !isStale.value && (label ?? word.name.startsWith("$"));
  const value = hasValue ? await ask("peek", { name: label?.name ?? word.name }) : null;
  if (!label && entries.length === 0) return null;
  const content = (
    <>
      {value !== null && <p class="tip-value">{value}</p>}
      {label && (
        <p>
          Defined on line {label.definition.line} of {label.definition.file}. <kbd>F2</kbd> goes there.
        </p>
      )}
      {entries.map((entry) => (
        <EntryText entry={entry} />
      ))}
    </>
  );
  return { pos: word.from, end: word.to, create: () => ({ dom: elementOf("tip", content) }) };
}

function goToLabel(editor: EditorView, offset: number | null): boolean {
  const label = offset === null ? undefined : labelAt(editor.state.doc, offset);
  if (label) goTo(label.definition);
  return label !== undefined;
}

function explainAtCursor(editor: EditorView): boolean {
  activateHover(editor, editor.state.selection.main.head, 1, { until: (it) => it.docChanged || !!it.selection });
  return true;
}

export const assistance: Extension = [
  // Nothing is chosen until an arrow is pressed, so Enter and Tab keep their meaning while one types.
  autocompletion({ override: [complete], icons: false, selectOnOpen: false }),
  hoverTooltip(explain, { hideOnChange: true, hoverTime: 450 }),
  keymap.of([
    { key: "F1", run: explainAtCursor },
    { key: "F2", run: (editor) => goToLabel(editor, editor.state.selection.main.head) },
  ]),
  EditorView.domEventHandlers({
    mousedown: (event, editor) => (event.ctrlKey || event.metaKey) && goToLabel(editor, editor.posAtCoords(event)),
  }),
];
