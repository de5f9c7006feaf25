// The dialogs behind the buttons for sharing, settings and help.

import type { JSX } from "preact";
import { useMemo, useState } from "preact/hooks";
import { theme } from "../preferences";
import { linkTo } from "../programs/link";
import { NAMES } from "../programs/settings";
import { change, setSettings, workspace } from "../programs/workspace";
import { analysis } from "../run/state";
import { Choice, Select } from "./choices";
import { STEPS } from "./Controls";
import { Dialog } from "./Dialog";

export function Share(): JSX.Element {
  const link = useMemo(() => linkTo(workspace.value.program, location.href.replace(/#.*/, "")), []);
  const [outcome, setOutcome] = useState("");
  const copy = async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(link ?? "");
      setOutcome("Copied.");
    } catch {
      setOutcome("The browser would not copy it. Select the link, and copy it yourself.");
    }
  };
  return (
    <Dialog title="Share this program" onSubmit={() => void copy()}>
      {link ? (
        <>
          <p>The link holds a copy of the files and settings as they are now. Nothing is uploaded.</p>
          <div class="row">
            <input
              autofocus
              readOnly
              aria-label="Link"
              value={link}
              onFocus={(event) => event.currentTarget.select()}
            />
            <button class="primary">Copy</button>
          </div>
          <p class="muted outcome" role="status">
            {outcome}
          </p>
        </>
      ) : (
        <p>This program is too large for a link. Download it, and send the files.</p>
      )}
    </Dialog>
  );
}

const STRICT = ["--strict", "Stop at mistakes that happen to work, such as an unset register"] as const;

const MIPS_SWITCHES = [
  ["--project", "Not only those that the main file includes"],
  ["--start-at-main", "If .globl names it"],
  ["--delayed-branching", "The instruction after a branch runs first"],
  ["--self-modifying", "Text can be read and written"],
  ["--no-pseudo", "Only what the hardware has"],
  ["--spim", "Its syntax, its start and its services"],
  ["--gnu", "What gcc -S and clang -S write, beside your own"],
  ["--keyboard", "The four words from 0xffff0000"],
] as const;

const IO_MODES: [string, string][] = [
  ["", "As the program says, or decimal"],
  ["dec", "Decimal"],
  ["hex", "Hexadecimal"],
  ["oct", "Octal"],
  ["bin", "Binary"],
  ["char", "Characters"],
];

const LAYOUTS: [string, string][] = [
  ["", "Default"],
  ["compact-data", "Compact, data at 0"],
  ["compact-text", "Compact, text at 0"],
];

export function Settings(): JSX.Element {
  const [{ program }, { isa }, colours] = [workspace.value, analysis.value, theme.value];
  const bound = (flag: keyof typeof NAMES) => ({
    label: NAMES[flag],
    value: String(program.settings[flag] ?? ""),
    onChange: (value: string) => setSettings({ [flag]: value }),
  });
  return (
    <Dialog title="Settings">
      <h3>This program</h3>
      <div class="switches">
        {[STRICT, ...(isa === "mips" ? MIPS_SWITCHES : [])].map(([flag, about]) => (
          <label class="switch">
            <input
              type="checkbox"
              checked={flag in program.settings}
              onChange={(event) => setSettings({ [flag]: event.currentTarget.checked || undefined })}
            />
            <span>
              {NAMES[flag]}
              <small>{about}</small>
            </span>
          </label>
        ))}
      </div>
      <div class="fields">
        {isa === "mips" ? (
          <>
            <Select options={LAYOUTS} {...bound("--memory-config")} />
            <label class="field">
              <span>Program arguments</span>
              <input
                spellcheck={false}
                value={program.arguments}
                onInput={({ currentTarget: { value } }) => change((it) => ({ ...it, arguments: value }))}
              />
            </label>
          </>
        ) : (
          <>
            <Select options={IO_MODES} {...bound("--input")} />
            <Select options={IO_MODES} {...bound("--output")} />
          </>
        )}
      </div>
      <h3>Colours</h3>
      <Choice
        label="Colours"
        options={[
          ["system", "As the system"],
          ["light", "Light"],
          ["dark", "Dark"],
        ]}
        value={colours}
        onChange={(value) => (theme.value = value)}
      />
    </Dialog>
  );
}

const KEYS = [
  ["Ctrl+Enter", "Run or pause"],
  ["Ctrl+Shift+Enter", "Reset"],
  ["Ctrl+S", "Save the program as a file"],
  ...STEPS.map(({ key, about }) => [key, about]),
  ["F9", "Set or clear a breakpoint, as a click in the margin does"],
  ["F1", "Explain the word at the cursor, as hovering does"],
  ["F2", "Go to the label at the cursor, as Ctrl+click does"],
  ["Ctrl+Space", "Complete a name, or list the syscalls after li $v0,"],
  ["Ctrl+F", "Find and replace"],
  ["Ctrl+/", "Turn lines into comments, or back"],
  ["Esc, Tab", "Leave the editor"],
];

export function Help(): JSX.Element {
  return (
    <Dialog title="How it works">
      <p>
        mariner runs MIPS as MARS 4.5 does, and MARIE as MARIE.js does. Your program is assembled as you type, and is
        saved in this browser only, so download what you must keep. Click any register or word of memory to change it.
      </p>
      <p>
        The Reference tab, beside Memory, explains every instruction, directive and syscall. Search it by name, or by
        what you want done.
      </p>
      <dl class="keys">
        {KEYS.map(([key, effect]) => (
          <div>
            <dt>
              <kbd>{key}</kbd>
            </dt>
            <dd>{effect}</dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
