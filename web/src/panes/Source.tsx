// The files' tabs, and the editor under them.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { Editor } from "../editor/editor";
import { count } from "../numbers";
import { fromBase64 } from "../programs/base64";
import { chooseFiles, downloadFile, readFiles } from "../programs/disk";
import { ENCODINGS, misfit } from "../programs/encoding";
import { freeName } from "../programs/program";
import { NAMES } from "../programs/settings";
import {
  activeFile,
  addFile,
  change,
  deleteFile,
  fileNamed,
  renameFile,
  replaceFile,
  setSettings,
  workspace,
} from "../programs/workspace";
import { analysis, goTo, messagesAbout } from "../run/state";
import { Tabs } from "../ui/choices";
import { AskName, AskToDelete, AskToReplace, dialog } from "../ui/Dialog";
import { Icon, IconButton } from "../ui/Icon";
import { Item, Menu } from "../ui/Menu";

/** A compiler's output can have far more than a menu can hold. */
const MOST_LABELS = 1000;

function refusalOf(name: string, own?: string): string | undefined {
  if (name === own) return undefined;
  // `./main.asm` would be a second name for main.asm.
  if (name.split(/[\\/]/).some((part) => /^\.{0,2}$/.test(part))) return "No part of a name can be empty, . or ..";
  return fileNamed(name) ? "Another file has that name." : undefined;
}

async function addFiles(chosen: File[]): Promise<void> {
  const files = await readFiles(chosen);
  const taken = files.map(({ name }) => name).filter(fileNamed);
  const add = (replaces: boolean): void => files.forEach(replaces ? replaceFile : addFile);
  if (taken.length > 0) dialog.value = <AskToReplace names={taken} onAnswer={add} />;
  else add(false);
}

function makeMain(name: string): void {
  change((program) => ({ ...program, main: name }));
}

/** What one should know about the open file before typing in it. */
function Remarks(): JSX.Element {
  const [{ program }, name, { isa, unused }] = [workspace.value, activeFile.value, analysis.value];
  const file = fileNamed(name);
  const text = file && "text" in file ? file : undefined;
  const character = text && misfit(text);
  return (
    <>
      {unused.some((it) => it.name === name) && (
        <p class="advice">
          Run starts {program.main}, which does not include this file.{" "}
          <button class="link" onClick={() => makeMain(name)}>
            Make it the main file
          </button>{" "}
          {isa === "mips" && !("--project" in program.settings) && (
            <button class="link" onClick={() => setSettings({ "--project": true })}>
              {NAMES["--project"]}
            </button>
          )}
        </p>
      )}
      {character && text.encoding && (
        <p class="advice">
          {ENCODINGS[text.encoding]} has no “{character}”, so the file is in UTF-8 while it holds that.
        </p>
      )}
    </>
  );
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
  const file = fileNamed(name);
  const rename = (): void => {
    const props = { name, check: (to: string) => refusalOf(to, name), onName: (to: string) => renameFile(name, to) };
    dialog.value = <AskName title="Rename the file" verb="Rename" {...props} />;
  };
  return (
    <>
      <h2>{name}</h2>
      <Item disabled={name === program.main || !file || !("text" in file)} onClick={() => makeMain(name)}>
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
  const [{ program }, active] = [workspace.value, activeFile.value];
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
      {messagesAbout(name).some((it) => it.severity === "error" && it.places[0]?.place.file === name) && (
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
      <Remarks />
      <div class="editor" ref={holder} hidden={data !== undefined} />
      {data !== undefined && (
        <p class="empty">
          {count(fromBase64(data).length, "byte")} of data, which the program can open with syscall 13.
        </p>
      )}
    </section>
  );
}
