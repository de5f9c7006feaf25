// The right of the screen: the registers, and beneath them one view of memory or one device.

import type { JSX } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Isa } from "../machine/protocol";
import { analysis, isStale, loaded, pane, view, wanted, type Pane } from "../run/state";
import { Tabs } from "../ui/choices";
import { IconButton } from "../ui/Icon";
import { Cache } from "./Cache";
import { Code } from "./Code";
import { DataPath } from "./DataPath";
import { Display } from "./Display";
import { Lab } from "./Lab";
import { Memory } from "./Memory";
import { Reference } from "./Reference";
import { Registers } from "./Registers";
import { Stack } from "./Stack";

const NAMES: Record<Pane, string> = {
  memory: "Memory",
  stack: "Stack",
  code: "Code",
  display: "Display",
  lab: "Lab",
  cache: "Cache",
  reference: "Reference",
};

const PANES: Record<Isa, Pane[]> = {
  mips: ["memory", "stack", "code", "display", "lab", "cache", "reference"],
  marie: ["memory", "stack", "code", "display", "reference"],
};

const VIEWS = { memory: Memory, stack: Stack, code: Code, display: Display, lab: Lab, cache: Cache };

export function Inspector(): JSX.Element {
  const [shown, program, stale] = [view.value, loaded.value, isStale.value];
  const [{ isa: written }, last] = [analysis.value, pane.value];
  const [isFolded, setFolded] = useState(false);
  const isa = program?.isa ?? written;
  const chosen = PANES[isa].includes(last) ? last : "memory";
  useLayoutEffect(() => {
    if (chosen !== "memory" && chosen !== "code") {
      wanted.value = { pane: chosen === "lab" || chosen === "reference" ? "none" : chosen };
    }
  }, [chosen]);

  const machine = shown && program && { view: shown, program };
  const [Upper, Chosen] = [isa === "mips" ? Registers : DataPath, chosen === "reference" ? null : VIEWS[chosen]];
  const heading = (
    <>
      <IconButton
        icon={isFolded ? "right" : "down"}
        label={isFolded ? "Show the registers" : "Hide the registers"}
        onClick={() => setFolded(!isFolded)}
      />
      <h2>{isa === "mips" ? "Registers" : "Data path"}</h2>
    </>
  );
  return (
    <div class={stale && (shown?.steps ?? 0) > 0 ? "inspector stale" : "inspector"} data-folded={isFolded || !machine}>
      <section class="panel upper" aria-label="Registers">
        {machine && !isFolded ? <Upper heading={heading} {...machine} /> : <div class="bar">{heading}</div>}
      </section>
      <section class="panel" aria-label="Memory and devices">
        <div class="bar">
          <Tabs
            label="Memory and devices"
            options={PANES[isa].map((it) => [it, NAMES[it]])}
            value={chosen}
            onChange={(value) => (pane.value = value)}
          />
        </div>
        <div class="pane" role="tabpanel" aria-label={NAMES[chosen]}>
          {!Chosen ? (
            <Reference />
          ) : machine ? (
            <Chosen {...machine} />
          ) : (
            <p class="empty">The machine appears here once the program assembles.</p>
          )}
        </div>
      </section>
    </div>
  );
}
