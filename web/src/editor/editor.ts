// One CodeMirror for all the files of the open program, each with its own undo history and breakpoints.

import { acceptCompletion } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentLess, indentMore } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, countColumn, EditorState, Transaction, type ChangeSpec } from "@codemirror/state";
import {
  Decoration,
  drawSelection,
  EditorView,
  highlightSpecialChars,
  keymap,
  placeholder,
  tooltips,
} from "@codemirror/view";
import type { Place } from "../machine/protocol";
import { activeFile, setText, workspace } from "../programs/workspace";
import { analysis, breakpoints, destination, isBlur, isLowerTall, isStale, speed, view } from "../run/state";
import { assistance, diagnosticsIn } from "./assistance";
import { breakpointLines, margin } from "./breakpoints";
import { colours, LANGUAGES } from "./languages";
import { rangeOf } from "./places";
import { marks, marksOf, setMarks } from "./run-marks";

const TAB = 8;
const language = new Compartment();
/** On a change that comes from the workspace, and so need not go back there. */
const fromOutside = Annotation.define<true>();

/** Goes to the next column, as assembly is laid out; or indents the lines that are selected. */
function tab(editor: EditorView): boolean {
  const { state } = editor;
  const { head, empty } = state.selection.main;
  if (!empty) return indentMore(editor);
  const column = countColumn(state.sliceDoc(state.doc.lineAt(head).from, head), TAB);
  editor.dispatch(state.replaceSelection(" ".repeat(TAB - (column % TAB))), {
    scrollIntoView: true,
    userEvent: "input",
  });
  return true;
}

/** Starts the next line under this one's mnemonic, past any label. */
function newLine(editor: EditorView): boolean {
  const { state } = editor;
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const label = analysis.value.isa === "mips" ? /^\s*([^\s:#"]+:\s+(?=\S))?/ : /^\s*([^\s,/]+,\s+(?=\S))?/;
  const indent = " ".repeat(countColumn(label.exec(before)?.[0] ?? "", TAB));
  editor.dispatch(state.replaceSelection(`\n${indent}`), { scrollIntoView: true, userEvent: "input" });
  return true;
}

function stateOf(name: string, doc: string): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      margin,
      marks,
      assistance,
      colours,
      language.of(LANGUAGES[analysis.value.isa]),
      history(),
      drawSelection(),
      highlightSpecialChars(),
      highlightSelectionMatches({ minSelectionLength: 2 }),
      search({ top: true }),
      tooltips({ tooltipSpace: (editor) => editor.dom.ownerDocument.body.getBoundingClientRect() }),
      placeholder("Write your program here, or drop a file."),
      EditorState.tabSize.of(TAB),
      indentUnit.of(" ".repeat(TAB)),
      keymap.of([
        { key: "Tab", run: (editor) => acceptCompletion(editor) || tab(editor), shift: indentLess },
        { key: "Enter", run: newLine },
        ...defaultKeymap,
        ...historyKeymap,
        ...searchKeymap,
      ]),
      EditorView.contentAttributes.of({
        "aria-label": `Source of ${name}. Escape and then Tab leaves it.`,
        tabindex: "0",
      }),
      // The page opens a dropped file; CodeMirror would paste it.
      EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
      EditorView.updateListener.of(({ state, docChanged, transactions }) => {
        if (docChanged && !transactions.some((it) => it.annotation(fromOutside))) setText(name, state.doc.toString());
        const lines = breakpointLines(state);
        if (lines.join() !== (breakpoints.value.get(name) ?? []).join()) {
          breakpoints.value = new Map(breakpoints.value).set(name, lines);
        }
      }),
    ],
  });
}

/** The one change that turns `old` into `text`, so that the cursor and the breakpoints outside it stay. */
function difference(old: string, text: string): ChangeSpec {
  let [from, tail] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export class Editor {
  readonly #editor = new EditorView();
  /** Of the files that are not showing. */
  readonly #states = new Map<string, { state: EditorState; scroll: ReturnType<EditorView["scrollSnapshot"]> }>();
  #showing = { id: "", name: "" };
  /** What the marks were last made from. */
  #marked = "";
  #stop = "";

  constructor(parent: HTMLElement) {
    parent.append(this.#editor.dom);
    // CodeMirror cannot be updated during an update, and its own edits come back here through the workspace.
    const soon = (work: () => void) => () => queueMicrotask(work);
    const showFile = soon(() => this.#showFile());
    const showRun = soon(() => this.#showRun());
    workspace.subscribe(showFile);
    activeFile.subscribe(showFile);
    view.subscribe(showRun);
    isStale.subscribe(showRun);
    analysis.subscribe(soon(() => this.#showAnalysis()));
    this.#showFile();
    destination.subscribe((place) => place && this.#goTo(place));
  }

  #showFile(): void {
    const [editor, { id, program }, name] = [this.#editor, workspace.value, activeFile.value];
    const file = program.files.find((it) => it.name === name);
    const text = file && "text" in file ? file.text.replace(/\r\n?/g, "\n") : "";
    const isOther = id !== this.#showing.id || name !== this.#showing.name;
    if (isOther) {
      this.#states.set(this.#showing.name, { state: editor.state, scroll: editor.scrollSnapshot() });
      for (const kept of this.#states.keys()) {
        if (id !== this.#showing.id || !program.files.some((it) => it.name === kept)) this.#states.delete(kept);
      }
      breakpoints.value = new Map([...this.#states].map(([kept, { state }]) => [kept, breakpointLines(state)]));
      this.#showing = { id, name };
      const kept = this.#states.get(name);
      editor.setState(kept?.state ?? stateOf(name, text));
      editor.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0) });
    }
    if (editor.state.doc.toString() !== text) {
      const annotations = [fromOutside.of(true), Transaction.addToHistory.of(false)];
      editor.dispatch({ changes: difference(editor.state.doc.toString(), text), annotations });
    }
    if (isOther) {
      this.#showAnalysis();
      this.#mark();
    }
  }

  #showAnalysis(): void {
    const [{ state }, wanted] = [this.#editor, LANGUAGES[analysis.value.isa]];
    const effects = language.get(state) === wanted ? [] : [language.reconfigure(wanted)];
    this.#editor.dispatch(setDiagnostics(state, diagnosticsIn(state.doc, this.#showing.name)), { effects });
  }

  /** The view, unless it is of other source or changes too fast to follow. */
  #followed() {
    return isStale.value || isBlur(view.value, speed.value) ? null : view.value;
  }

  #mark(): void {
    const [shown, { id, name }] = [this.#followed(), this.#showing];
    const key = JSON.stringify([id, name, shown?.status, shown?.place, shown?.macroCall, shown?.messages]);
    if (key === this.#marked) return;
    this.#marked = key;
    const decorations = shown ? marksOf(this.#editor.state.doc, name, shown) : Decoration.none;
    this.#editor.dispatch({ effects: setMarks.of(decorations) });
  }

  #showRun(): void {
    this.#mark();
    const shown = this.#followed();
    const place = shown?.messages[0]?.places[0]?.place ?? shown?.macroCall ?? shown?.place;
    const stop = JSON.stringify([shown?.steps, place]);
    if (stop === this.#stop) return;
    this.#stop = stop;
    // A machine that is loaded while one types must not move the text, and nor should a game that reads a line.
    if (!shown || !place || ["ready", "ended", "waiting"].includes(shown.status)) return;
    // A console that has made itself tall would hide the line.
    isLowerTall.value = false;
    const { from } = this.#open(place);
    const options = shown.messages.length > 0 ? { y: "start" as const, yMargin: 90 } : { yMargin: 60 };
    this.#editor.dispatch({ effects: EditorView.scrollIntoView(this.#editor.state.doc.lineAt(from).from, options) });
  }

  #open(place: Place) {
    if (workspace.value.program.files.some((file) => file.name === place.file)) activeFile.value = place.file;
    this.#showFile();
    return rangeOf(this.#editor.state.doc, place);
  }

  #goTo(place: Place): void {
    const { from } = this.#open(place);
    this.#editor.dispatch({ selection: { anchor: from }, effects: EditorView.scrollIntoView(from, { y: "center" }) });
    this.#editor.focus();
  }
}
