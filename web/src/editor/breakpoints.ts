// The breakpoints in the margin. They move with their lines as the text is edited.

import { RangeSet, StateEffect, StateField, type EditorState, type Extension, type Text } from "@codemirror/state";
import { EditorView, gutter, GutterMarker, keymap, lineNumbers, type BlockInfo } from "@codemirror/view";

class Dot extends GutterMarker {
  override elementClass = "cm-breakpoint";
}

const dot = new Dot();
const setLines = StateEffect.define<number[]>();

function dotsAt(doc: Text, lines: number[]): RangeSet<GutterMarker> {
  const ranges = [...new Set(lines)].filter((line) => line <= doc.lines).map((line) => dot.range(doc.line(line).from));
  return RangeSet.of(ranges, true);
}

const dots = StateField.define<RangeSet<GutterMarker>>({
  create: () => RangeSet.empty as RangeSet<GutterMarker>,
  update(old, { changes, effects, docChanged, newDoc }) {
    const chosen = effects.find((effect) => effect.is(setLines))?.value;
    if (!chosen && !docChanged) return old;
    const lines = chosen ?? offsets(old).map((offset) => newDoc.lineAt(changes.mapPos(offset, 1)).number);
    return dotsAt(newDoc, lines);
  },
});

function offsets(set: RangeSet<GutterMarker>): number[] {
  const all: number[] = [];
  set.between(0, Number.MAX_SAFE_INTEGER, (from) => void all.push(from));
  return all;
}

export function breakpointLines(state: EditorState): number[] {
  return offsets(state.field(dots)).map((offset) => state.doc.lineAt(offset).number);
}

function toggle(editor: EditorView, offset: number): boolean {
  const [lines, line] = [breakpointLines(editor.state), editor.state.doc.lineAt(offset).number];
  editor.dispatch({
    effects: setLines.of(lines.includes(line) ? lines.filter((it) => it !== line) : [...lines, line]),
  });
  return true;
}

const domEventHandlers = { click: (editor: EditorView, line: BlockInfo) => toggle(editor, line.from) };

export function margin(lines: number[]): Extension {
  return [
    dots.init(({ doc }) => dotsAt(doc, lines)),
    gutter({
      class: "cm-breakpoints",
      markers: (editor) => editor.state.field(dots),
      renderEmptyElements: true,
      domEventHandlers,
    }),
    lineNumbers({ domEventHandlers }),
    keymap.of([{ key: "F9", run: (editor) => toggle(editor, editor.state.selection.main.head) }]),
  ];
}
