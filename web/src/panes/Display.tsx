// The bitmap display, its settings, and the keyboard that goes with it.

import type { JSX } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Bitmap } from "../machine/protocol";
import { hex } from "../numbers";
import { isMuted } from "../preferences";
import { setSettings, workspace } from "../programs/workspace";
import { isStale, isUnderWay, picture, speed } from "../run/state";
import { Select } from "../ui/choices";
import { MARS_SPEED } from "../ui/Controls";
import { IconButton } from "../ui/Icon";
import { Advice } from "../ui/MessageText";
import { sendKey, sendTyped, useKeys } from "./keys";
import type { PaneProps } from "./shared";

const sizes = (...all: number[]): [string, string][] => all.map((size) => [String(size), String(size)]);
const [SIDES, UNITS] = [sizes(64, 128, 256, 512, 1024), sizes(1, 2, 4, 8, 16, 32)];

const BASES: [string, string][] = [
  ["0x10000000", "0x10000000 (global data)"],
  ["0x10008000", "0x10008000 ($gp)"],
  ["0x10010000", "0x10010000 (static data)"],
  ["0x10040000", "0x10040000 (heap)"],
  ["0xffff0000", "0xffff0000 (devices)"],
];

const AUTOMATIC = { "--display-size": undefined, "--display-unit": undefined, "--display-base": undefined };

function Shape({ bitmap }: { bitmap: Bitmap }): JSX.Element {
  const set = (changes: Partial<Bitmap>): void => {
    const { width, height, unitWidth, unitHeight, base } = { ...bitmap, ...changes };
    const [size, unit] = [`${width}x${height}`, `${unitWidth}x${unitHeight}`];
    setSettings({ "--display-size": size, "--display-unit": unit, "--display-base": `0x${hex(base, 8)}` });
  };
  const bound = (key: keyof Bitmap) => ({
    value: String(bitmap[key]),
    onChange: (value: string) => set({ [key]: Number(value) }),
  });
  return (
    <div class="tools fields display-shape">
      <Select label="Width" options={SIDES} {...bound("width")} />
      <Select label="Height" options={SIDES} {...bound("height")} />
      <Select label="Unit width" options={UNITS} {...bound("unitWidth")} />
      <Select label="Unit height" options={UNITS} {...bound("unitHeight")} />
      <Select label="Base address" options={BASES} {...bound("base")} value={`0x${hex(bitmap.base, 8)}`} />
    </div>
  );
}

function Screen({ bitmap }: { bitmap: Bitmap }): JSX.Element {
  const [canvas, image] = [useRef<HTMLCanvasElement>(null), picture.value];
  useLayoutEffect(() => {
    if (image) canvas.current?.getContext("2d")?.putImageData(image, 0, 0);
  }, [image]);
  const style = { "--ratio": bitmap.width / bitmap.height };
  return (
    <canvas
      ref={canvas}
      role="img"
      aria-label="The display"
      width={image?.width}
      height={image?.height}
      style={style}
    />
  );
}

export function Display({ view, program }: PaneProps): JSX.Element {
  const [{ bitmap, displayError }, isMips] = [view, program.isa === "mips"];
  const [{ program: source }, muted, steps] = [workspace.value, isMuted.value, speed.value];
  const [showsShape, setShowsShape] = useState(false);
  const [keys, whole] = [useRef<HTMLInputElement>(null), useRef<HTMLDivElement>(null)];
  const needsConsole = view.dialog !== null || view.waitsFor?.isOneKey === false;
  const mayReadKeys = program.hasDisplay || view.pollsKeys || view.waitsFor !== null;
  useKeys(keys, mayReadKeys && isUnderWay(view) && !needsConsole && !isStale.value);
  useLayoutEffect(() => {
    if ((needsConsole || view.messages.length > 0) && document.fullscreenElement) void document.exitFullscreen();
  }, [needsConsole, view.messages.length]);

  const isByHand = Object.keys(AUTOMATIC).some((flag) => flag in source.settings);
  const automatic = isByHand && (
    <button class="link" onClick={() => setSettings(AUTOMATIC)}>
      {bitmap ? "undo" : "Undo the settings made by hand"}
    </button>
  );
  if (!bitmap) {
    return (
      <p class="empty">
        <Advice text={`There is no display: ${displayError ?? ""}.`} /> {automatic}
      </p>
    );
  }
  return (
    <div class="display" ref={whole}>
      {showsShape && isMips && <Shape bitmap={bitmap} />}
      <div class="screen" onClick={() => keys.current?.focus()}>
        <Screen bitmap={bitmap} />
      </div>
      {view.strayDrawing !== null && (
        <p class="advice">
          <Advice text={`${view.strayDrawing}.`} />{" "}
          <button class="link" onClick={() => setShowsShape(true)}>
            Show the settings
          </button>
        </p>
      )}
      {view.waitsByCounting && steps === null && (
        <p class="advice">
          This program waits by counting, so it may be too fast.{" "}
          <button class="link" onClick={() => (speed.value = MARS_SPEED)}>
            Run it at MARS's speed
          </button>
        </p>
      )}
      <div class="tools">
        {isMips && (
          <input
            ref={keys}
            class="keyboard"
            aria-label="Keyboard: keys typed here go to the program"
            placeholder="Type keys here"
            autocomplete="off"
            autocapitalize="off"
            onKeyDown={sendKey}
            // A tablet's keyboard gives text, and no keys.
            onInput={({ currentTarget }) => sendTyped(currentTarget)}
          />
        )}
        <span class="muted clipped" title={bitmap.source}>
          {isMips
            ? `${bitmap.width}×${bitmap.height}, ${isByHand ? "set by hand" : bitmap.source}`
            : "F00 to FFF, with five bits each of red, green and blue"}
        </span>
        {automatic}
        <span class="spacer" />
        {isMips && (
          <>
            <IconButton
              icon={muted ? "muted" : "sound"}
              label={muted ? "Turn sound on" : "Mute"}
              onClick={() => (isMuted.value = !muted)}
            />
            <IconButton icon="settings" label="Display settings" onClick={() => setShowsShape(!showsShape)} />
          </>
        )}
        {document.fullscreenEnabled && (
          <IconButton
            icon="expand"
            label="Full screen"
            onClick={() => {
              void (document.fullscreenElement ? document.exitFullscreen() : whole.current?.requestFullscreen());
              keys.current?.focus();
            }}
          />
        )}
      </div>
    </div>
  );
}
