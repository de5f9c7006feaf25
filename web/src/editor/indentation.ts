// Lays assembly out in columns as it is typed.

import { acceptCompletion } from "@codemirror/autocomplete";
import { indentLess, indentMore } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { countColumn, EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap } from "@codemirror/view";
import { analysis } from "../run/state";

const TAB = 8;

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

/** Starts the next line under this one's mnemonic, past any label. After a label alone, it starts a column further in. */
function newLine(editor: EditorView): boolean {
  const { state } = editor;
  const { from } = state.selection.main;
  const before = state.sliceDoc(state.doc.lineAt(from).from, from);
  const label = analysis.value.isa === "mips" ? /^\s*([^\s:#"]+:\s+(?=\S))?/ : /^\s*([^\s,/]+,\s+(?=\S))?/;
  const isLabelAlone = /^\s*[^\s:#"/]+:\s*$/.test(before);
  const indent = " ".repeat(countColumn(label.exec(before)?.[0] ?? "", TAB) + (isLabelAlone ? TAB : 0));
  editor.dispatch(state.replaceSelection(`\n${indent}`), { scrollIntoView: true, userEvent: "input" });
  return true;
}

/** When its colon or comma is typed, a label moves left to stand under the label before it, or else in the margin. */
function endLabel(editor: EditorView, from: number, to: number, typed: string): boolean {
  const { doc } = editor.state;
  const [line, ending] = [doc.lineAt(from), analysis.value.isa === "mips" ? ":" : ","];
  const label = new RegExp(`^(\\s*)[\\p{L}_.][\\p{L}\\d_.$]*${ending}`, "u");
  const [whole, own = ""] = label.exec(doc.sliceString(line.from, from) + typed) ?? [];
  if (typed !== ending || whole?.length !== from - line.from + 1) return false;
  let indent: string | undefined;
  for (let number = line.number - 1; number > 0 && indent === undefined; number--) {
    indent = label.exec(doc.line(number).text)?.[1];
  }
  indent ??= "";
  if (countColumn(indent, TAB) >= countColumn(own, TAB)) return false;
  editor.dispatch({
    changes: [
      { from: line.from, to: line.from + own.length, insert: indent },
      { from, to, insert: typed },
    ],
    selection: { anchor: from + 1 + indent.length - own.length },
    userEvent: "input",
  });
  return true;
}

export const indentation: Extension = [
  EditorState.tabSize.of(TAB),
  indentUnit.of(" ".repeat(TAB)),
  EditorView.inputHandler.of(endLabel),
  keymap.of([
    { key: "Tab", run: (editor) => acceptCompletion(editor) || tab(editor), shift: indentLess },
    { key: "Enter", run: newLine },
  ]),
];
