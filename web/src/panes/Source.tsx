// The files' tabs, and the editor under them.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import { count } from "../numbers";
import { fromBase64 } from "../programs/base64";
import { addFiles, chooseFiles, downloadFile } from "../programs/disk";
import { freeName } from "../programs/program";
import { activeFile, addFile, change, deleteFile, renameFile, workspace } from "../programs/workspace";
import { analysis, goTo } from "../run/state";
import { Tabs } from "../ui/choices";
import { AskName, AskToDelete, dialog } from "../ui/Dialog";
import { Icon, IconButton } from "../ui/Icon";
import { Item, Menu } from "../ui/Menu";

/** A compiler's output can have far more than a menu can hold. */
const MOST_LABELS = 1000;

function refusalOf(name: string, own?: string): string | undefined {
  const isTaken = name !== own && workspace.value.program.files.some((file) => file.name === name);
  return isTaken ? "Another file has that name." : undefined;
}

function askForFile(): void {
  const usual = freeName(analysis.value.isa === "mips" ? "library.asm" : "other.mas", workspace.value.program.files);
  const onName = (name: string): void => {
    addFile({ name, text: "" });
    setTimeout(() => goTo({ file: name, line: 1, column: 1, length: 0 }));
  };
  dialog.value = <AskName title="New file" verb="Create" name={usual} check={refusalOf} onName={onName} />;
}

function FileCommands(): JSX.Element {
  const [{ program }, name] = [workspace.value, activeFile.value];
  const file = program.files.find((it) => it.name === name);
  const rename = (): void => {
    const props = { name, check: (to: string) => refusalOf(to, name), onName: (to: string) => renameFile(name, to) };
    dialog.value = <AskName title="Rename the file" verb="Rename" {...props} />;
  };
  return (
    <>
      <h2>{name}</h2>
      <Item
        disabled={name === program.main || !file || !("text" in file)}
        onClick={() => change((it) => ({ ...it, main: name }))}
      >
        Make it the main file
      </Item>
      <Item onClick={rename}>Rename…</Item>
      <Item onClick={() => file && downloadFile(file)}>Download</Item>
      <Item
        disabled={name === program.main}
        onClick={() => (dialog.value = <AskToDelete name={name} onDelete={() => deleteFile(name)} />)}
      >
        Delete…
      </Item>
      <hr />
      <Item onClick={() => chooseFiles(addFiles)}>Add files…</Item>
    </>
  );
}

function Labels(): JSX.Element {
  const { labels } = analysis.value;
  if (labels.length === 0) return <p class="empty">The program has no labels yet.</p>;
  return (
    <>
      {labels.slice(0, MOST_LABELS).map(({ name, definition }) => (
        <Item detail={`${definition.file}:${definition.line}`} onClick={() => goTo(definition)}>
          {name}
        </Item>
      ))}
    </>
  );
}

export function Source(): JSX.Element {
  const [{ program }, active, { messages }] = [workspace.value, activeFile.value, analysis.value];
  const holder = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (holder.current) new Editor(holder.current);
  }, []);

  const file = program.files.find(({ name }) => name === active);
  const data = file && "base64" in file ? file.base64 : undefined;
  const tabs = program.files.map(({ name }): [string, JSX.Element] => [
    name,
    <>
      {name === program.main && program.files.length > 1 && (
        <span class="main-file" title="The main file">
          <Icon name="run" />
        </span>
      )}
      {name}
      {messages.some((it) => it.severity === "error" && it.places[0]?.place.file === name) && (
        <span class="error-dot" role="img" aria-label="has errors" />
      )}
    </>,
  ]);
  const labelsButton = (
    <>
      Labels <Icon name="down" />
    </>
  );
  return (
    <section class="source" aria-label="Source">
      <div class="bar">
        <Tabs label="Files" options={tabs} value={active} onChange={(name) => (activeFile.value = name)} />
        <IconButton icon="plus" label="New file" onClick={askForFile} />
        <span class="spacer" />
        <Menu label="Labels: go to one" button={labelsButton}>
          {() => <Labels />}
        </Menu>
        <Menu label="This file" class="quiet square" button={<Icon name="more" />}>
          {() => <FileCommands />}
        </Menu>
      </div>
      <div class="editor" ref={holder} hidden={data !== undefined} />
      {data !== undefined && (
        <p class="empty">
          {count(fromBase64(data).length, "byte")} of data, which the program can open with syscall 13.
        </p>
      )}
    </section>
  );
}
