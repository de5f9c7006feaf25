// One CodeMirror for all the files of the open program, each with its own undo history and breakpoints.

import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
import { Annotation, Compartment, EditorState, Transaction } from "@codemirror/state";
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
import { idOf } from "../programs/program";
import { difference, plain } from "../programs/text";
import { activeFile, fileNamed, setText, workspace } from "../programs/workspace";
import { breakpoints, setBreakpoints } from "../run/breakpoints";
import { analysis, destination, isBlur, isLowerTall, isStale, speed, view } from "../run/state";
import { assistance, diagnosticsIn } from "./assistance";
import { breakpointLines, margin } from "./breakpoints";
import { indentation } from "./indentation";
import { colours, LANGUAGES } from "./languages";
import { rangeOf } from "./places";
import { marks, marksOf, setMarks } from "./run-marks";

const language = new Compartment();
/** On a change that comes from the workspace, and so need not go back there. */
const fromOutside = Annotation.define<true>();

function stateOf(fileId: string, doc: string): EditorState {
  return EditorState.create({
    doc,
    extensions: [
      margin(breakpoints.value.get(fileId) ?? []),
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
      indentation,
      keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
      EditorView.contentAttributes.of(() => ({
        "aria-label": `Source of ${activeFile.value}. Escape and then Tab leaves it.`,
        tabindex: "0",
      })),
      // The page opens a dropped file; CodeMirror would paste it.
      EditorView.domEventHandlers({ drop: (event) => (event.dataTransfer?.files.length ?? 0) > 0 }),
      EditorView.updateListener.of(({ state, docChanged, transactions }) => {
        if (docChanged && !transactions.some((it) => it.annotation(fromOutside))) setText(fileId, state.doc.toString());
        setBreakpoints(fileId, breakpointLines(state));
      }),
    ],
  });
}

export class Editor {
  readonly #editor = new EditorView();
  /** Of the files that are not showing, by their ids. */
  readonly #states = new Map<string, { state: EditorState; scroll: ReturnType<EditorView["scrollSnapshot"]> }>();
  #showing = { id: "", fileId: "", name: "" };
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
    const file = fileNamed(name);
    const [fileId, text] = [file ? idOf(file) : name, file && "text" in file ? plain(file.text) : ""];
    const old = this.#showing;
    this.#showing = { id, fileId, name };
    const isOther = id !== old.id || fileId !== old.fileId;
    if (isOther) {
      this.#states.set(old.fileId, { state: editor.state, scroll: editor.scrollSnapshot() });
      for (const kept of this.#states.keys()) {
        if (id !== old.id || !program.files.some((it) => idOf(it) === kept)) this.#states.delete(kept);
      }
      const kept = this.#states.get(fileId);
      editor.setState(kept?.state ?? stateOf(fileId, text));
      editor.dispatch({ effects: kept?.scroll ?? EditorView.scrollIntoView(0) });
    }
    if (editor.state.doc.toString() !== text) {
      // One change, so that the cursor and the breakpoints outside it stay.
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
