// What the console shows. Only its end is kept, so that endless output takes no more room than a little does.

import { signal } from "@preact/signals";

export interface Piece {
  kind: "output" | "input" | "note";
  text: string;
}

export interface Transcript {
  pieces: Piece[];
  isCut: boolean;
}

const MOST_CHARACTERS = 100_000;
const MOST_LINES = 2000;
const CLEAR_SCREEN = "\f";

export const transcript = signal<Transcript>({ pieces: [], isCut: false });

export function clear(): void {
  transcript.value = { pieces: [], isCut: false };
}

export function append(kind: Piece["kind"], text: string, followsGap = false): void {
  if (!text) return;
  const cleared = kind === "output" ? text.lastIndexOf(CLEAR_SCREEN) : -1;
  const pieces = followsGap || cleared >= 0 ? [] : [...transcript.value.pieces];
  const earlier = kind === "output" && pieces.at(-1)?.kind === kind ? (pieces.pop()?.text ?? "") : "";
  pieces.push({ kind, text: earlier + text.slice(cleared + 1) });

  const kept: Piece[] = [];
  let [characters, lines] = [MOST_CHARACTERS, MOST_LINES];
  let isCut = cleared < 0 && (followsGap || transcript.value.isCut);
  for (const piece of pieces.reverse()) {
    let start = piece.text.length;
    for (; start > 0 && characters > 0 && lines > 0; characters--) if (piece.text[--start] === "\n") lines--;
    kept.push({ kind: piece.kind, text: piece.text.slice(start) });
    if (start > 0) {
      isCut = true;
      break;
    }
  }
  transcript.value = { pieces: kept.reverse(), isCut };
}
