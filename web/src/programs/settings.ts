// Names the settings, and reads those that the page itself needs. The machine reads the rest.

import type { CacheShape } from "../machine/protocol";
import type { Settings } from "./program";

/** What the page calls each of the command's flags. */
export const NAMES = {
  "--strict": "Strict checks",
  "--project": "Assemble all files together",
  "--start-at-main": "Start at main",
  "--delayed-branching": "Delayed branching",
  "--self-modifying": "Self-modifying code",
  "--no-pseudo": "Refuse pseudo-instructions",
  "--spim": "Behave as SPIM",
  "--gnu": "Compilers' assembly",
  "--keyboard": "Keyboard and console device",
  "--memory-config": "Memory layout",
  "--input": "Input",
  "--output": "Output",
  "--display-size": "Width and Height",
  "--display-unit": "Unit width and Unit height",
  "--display-base": "Base address",
};

const VALUES: Partial<Record<string, string>> = { char: "Characters", gp: "$gp", mmio: "devices" };

/** Advice that was worded for the command, with the page's settings in place of its flags. */
export function forThePage(advice: string): string {
  return advice.replace(
    /(pass )?`(--[\w-]+)(?: ([\w-]+))?`/g,
    (whole, verb: string | undefined, flag: string, value?: string) => {
      const name = (NAMES as Partial<Record<string, string>>)[flag];
      const chosen = value ? `: ${VALUES[value] ?? value}` : "";
      return name ? `${verb ? "use " : ""}the setting “${name}${chosen}”` : whole;
    },
  );
}

/** Whether a flag can change without the run starting again. */
export function isLive(flag: string): boolean {
  return flag.startsWith("--display") || flag === "--strict";
}

/** The defaults are MARS's. */
export function cacheShape(settings: Settings): CacheShape | null {
  if (!("--cache" in settings)) return null;
  const size = (flag: string, usual: number) =>
    /^\d{1,4}$/.test(String(settings[flag])) ? Number(settings[flag]) : usual;
  const blocks = size("--cache-blocks", 8);
  return {
    blocks,
    blockWords: size("--cache-block-words", 4),
    ways: Math.min(size("--cache-ways", 1), blocks),
    isRandom: settings["--cache-replacement"] === "random",
  };
}

export function cacheSettings({ blocks, blockWords, ways, isRandom }: CacheShape): Settings {
  return {
    "--cache-blocks": String(blocks),
    "--cache-block-words": String(blockWords),
    "--cache-ways": String(ways),
    "--cache-replacement": isRandom ? "random" : "lru",
  };
}
