// Fetches views of the machine: one after each command, and more while it runs or a note rings.

import { exchange } from "../machine/connection";
import type { View } from "../machine/protocol";
import * as speaker from "./speaker";
import { isBlur, isMoving, loaded, pane, picture, speed, view, wanted } from "./state";
import * as transcript from "./transcript";

/** Milliseconds between polls of a fast run that has no display in sight, and between redrawings of its numbers. */
const POLL = 60;
const REDRAW = 250;

let [frame, lastDrawn] = [0, 0];
let timer: ReturnType<typeof setTimeout> | undefined;

function cancel(): void {
  cancelAnimationFrame(frame);
  clearTimeout(timer);
}

/** What must show at once, however fast the numbers change. */
function outline(shown: View | null): string {
  return JSON.stringify([shown?.status, shown?.pollsKeys, shown?.lab, shown?.bitmap, shown?.findings.length]);
}

export function refresh(): Promise<void> {
  return fetchView(true);
}

/** `isAskedFor` is false for the polls that the page makes by itself. */
async function fetchView(isAskedFor: boolean): Promise<void> {
  cancel();
  const { answer, pixels, samples } = await exchange("view", {
    wanted: wanted.value,
    samples: speaker.samplesWanted(),
  });
  // Until the open program is loaded, the worker still holds the one before it.
  if (!loaded.value) return;
  speaker.play(samples);
  if (answer) transcript.append("output", answer.output, answer.dropped > 0);
  if (!answer?.bitmap) picture.value = null;
  else if (pixels.byteLength > 0) {
    picture.value = new ImageData(new Uint8ClampedArray(pixels), answer.bitmap.width / answer.bitmap.unitWidth);
  }

  // Drawing numbers that nobody can read would only take the processor from the program.
  const isFast = isBlur(answer, speed.value);
  if (isAskedFor || !isFast || performance.now() > lastDrawn + REDRAW || outline(answer) !== outline(view.value)) {
    lastDrawn = performance.now();
    view.value = answer;
  }
  if (!isMoving(answer) && !answer?.isRinging) return;
  cancel();
  const isWatched = !isFast || pane.value === "display" || pane.value === "lab" || answer?.isRinging;
  const poll = () => (frame = requestAnimationFrame(() => void fetchView(false)));
  if (isWatched || isAskedFor) poll();
  else timer = setTimeout(poll, POLL);
}
