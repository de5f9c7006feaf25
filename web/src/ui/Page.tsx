// The one screen.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { clearNotice, notice } from "../notice";
import { Inspector } from "../panes/Inspector";
import { Lower } from "../panes/Lower";
import { NextLine } from "../panes/NextLine";
import { Source } from "../panes/Source";
import { editorHeight, editorWidth } from "../preferences";
import { mayLeave } from "../programs/address";
import { downloadProgram, openFiles } from "../programs/disk";
import { workspace } from "../programs/workspace";
import { isLowerTall } from "../run/state";
import { Controls } from "./Controls";
import { dialog } from "./Dialog";
import { Help, Settings, Share } from "./dialogs";
import { Icon, IconButton } from "./Icon";
import { Prose } from "./MessageText";
import { ExampleMenu, ProgramMenu } from "./ProgramMenu";
import { Splitter } from "./Splitter";
import { StatusBar } from "./StatusBar";

function Notices(): JSX.Element {
  const [text, { program, failure }] = [notice.value?.text, workspace.value];
  return (
    <div role="alert">
      {failure && (
        <p class="notice">
          <span>Your work is not being saved, because {failure}.</span>
          <button onClick={() => downloadProgram(program)}>
            <Icon name="download" /> Download it
          </button>
        </p>
      )}
      {text && (
        <p class="notice">
          <span>
            <Prose text={text} />
          </span>
          <IconButton icon="close" label="Dismiss" onClick={() => clearNotice()} />
        </p>
      )}
    </div>
  );
}

function Panes(): JSX.Element {
  const height = Math.min(editorHeight.value, isLowerTall.value ? 36 : 100);
  const style = { "--editor-width": `${editorWidth.value}%`, "--editor-height": `${height}%` };
  return (
    <main style={style}>
      <div class="left">
        <div class="panel">
          <Source />
          <NextLine />
        </div>
        <Splitter label="Height of the editor" share={editorHeight} orientation="horizontal" />
        <Lower />
      </div>
      <Splitter label="Width of the editor" share={editorWidth} orientation="vertical" />
      <Inspector />
    </main>
  );
}

export function Page(): JSX.Element {
  const [isDropping, setDropping] = useState(false);
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  return (
    <div
      class={isDropping ? "page dropping" : "page"}
      onDragOver={(event) => {
        if (hasFiles(event)) event.preventDefault();
        setDropping(hasFiles(event));
      }}
      onDragLeave={() => setDropping(false)}
      onDrop={(event) => {
        setDropping(false);
        if (!hasFiles(event)) return;
        event.preventDefault();
        if (mayLeave()) void openFiles([...(event.dataTransfer?.files ?? [])]);
      }}
    >
      <header>
        <div class="identity">
          <img src="icon.svg" alt="" width={24} height={24} />
          <h1>mariner</h1>
          <ProgramMenu />
        </div>
        <Controls />
        <div class="extras">
          <ExampleMenu />
          <IconButton icon="share" label="Share" onClick={() => (dialog.value = <Share />)} />
          <IconButton icon="settings" label="Settings" onClick={() => (dialog.value = <Settings />)} />
          <IconButton icon="help" label="Help" onClick={() => (dialog.value = <Help />)} />
        </div>
      </header>
      <Notices />
      <Panes />
      <StatusBar />
      {dialog.value}
    </div>
  );
}
