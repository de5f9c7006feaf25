// The menus that open, make and put away whole programs.

import type { JSX } from "preact";
import { notify } from "../notice";
import { mayLeave, openExample, openUsual } from "../programs/address";
import { chooseFiles, downloadProgram, openFiles } from "../programs/disk";
import { emptyProgram, EXAMPLES } from "../programs/examples";
import * as library from "../programs/library";
import { change, openNew, openSaved, workspace } from "../programs/workspace";
import { goTo } from "../run/state";
import { AskName, AskToDelete, dialog } from "./Dialog";
import { Icon } from "./Icon";
import { Item, Menu } from "./Menu";

const leaving = (work: () => void) => (): void => {
  if (mayLeave()) work();
};

function start(isa: "mips" | "marie"): void {
  const program = emptyProgram(isa);
  openNew(program);
  goTo({ file: program.main, line: 1, column: 1, length: 0 });
}

function open(id: string): void {
  try {
    openSaved(id);
  } catch (error) {
    notify("program", `That program cannot be opened, because ${(error as Error).message}. It is left as it is.`);
  }
}

export function ProgramMenu(): JSX.Element {
  const { id, program, revisions } = workspace.value;
  const rename = (): void => {
    const onName = (name: string) => change((it) => ({ ...it, name }));
    dialog.value = <AskName title="Rename the program" verb="Rename" name={program.name} onName={onName} />;
  };
  const remove = (): void => {
    const onDelete = (): void => {
      library.remove(id);
      openUsual();
    };
    dialog.value = <AskToDelete name={program.name} onDelete={onDelete} />;
  };
  const button = (
    <>
      <span class="clipped">{program.name}</span>
      <Icon name="down" />
    </>
  );
  return (
    <Menu label={`Programs: ${program.name}`} class="quiet program-name" button={button}>
      {() => {
        const saved = library.list();
        return (
          <>
            <Item onClick={leaving(() => start("mips"))}>New MIPS program</Item>
            <Item onClick={leaving(() => start("marie"))}>New MARIE program</Item>
            <Item onClick={leaving(() => chooseFiles(openFiles))}>Open files…</Item>
            <hr />
            <Item onClick={() => downloadProgram(program)}>Download</Item>
            <Item onClick={rename}>Rename…</Item>
            <Item onClick={remove} disabled={revisions.length === 0}>
              Delete…
            </Item>
            {saved.length > 0 && (
              <>
                <hr />
                <h2>Saved in this browser</h2>
              </>
            )}
            {saved.map((it) => (
              <Item key={it.id} isCurrent={it.id === id} onClick={leaving(() => open(it.id))}>
                {it.name}
              </Item>
            ))}
          </>
        );
      }}
    </Menu>
  );
}

export function ExampleMenu(): JSX.Element {
  const button = (
    <>
      <Icon name="examples" /> <span class="when-wide">Examples</span>
    </>
  );
  return (
    <Menu label="Examples" button={button}>
      {() => (
        <div class="examples">
          {[...new Set(EXAMPLES.map(({ group }) => group))].map((group) => (
            <div>
              <h2>{group}</h2>
              {EXAMPLES.filter((example) => example.group === group).map((example) => (
                <Item detail={example.about} onClick={leaving(() => openExample(example))}>
                  {example.name}
                </Item>
              ))}
            </div>
          ))}
        </div>
      )}
    </Menu>
  );
}
