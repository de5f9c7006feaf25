// Shows the open file's encoding and line ends, and reads its bytes in another encoding.

import type { JSX } from "preact";
import { bytesOf, decodeAs, encodingOf, ENCODINGS, type Encoding } from "../programs/encoding";
import type { TextFile } from "../programs/program";
import { lineEndOf } from "../programs/text";
import { activeFile, fileNamed, replaceFile } from "../programs/workspace";
import { Item, Menu } from "./Menu";

function Choices({ file }: { file: TextFile }): JSX.Element {
  const [own, bytes] = [encodingOf(file), bytesOf(file)];
  return (
    <>
      <h2>Reopen {file.name} as</h2>
      {(Object.keys(ENCODINGS) as Encoding[]).map((encoding) => {
        const reopened = decodeAs(encoding, file.name, bytes);
        return (
          <Item isCurrent={encoding === own} disabled={!reopened} onClick={() => reopened && replaceFile(reopened)}>
            {ENCODINGS[encoding]}
          </Item>
        );
      })}
      <hr />
      <Item disabled={!file.encoding} onClick={() => replaceFile({ name: file.name, text: file.text })}>
        Convert to UTF-8
      </Item>
    </>
  );
}

export function EncodingMenu(): JSX.Element | null {
  const file = fileNamed(activeFile.value);
  if (!file || !("text" in file)) return null;
  const lineEnd = lineEndOf(file.text).replace("\r", "CR").replace("\n", "LF");
  const name = `${ENCODINGS[encodingOf(file)].replace(/.*\((.*)\)/, "$1")}, ${lineEnd}`;
  return (
    <Menu label={`Encoding: ${name}`} button={name}>
      {() => <Choices file={file} />}
    </Menu>
  );
}
