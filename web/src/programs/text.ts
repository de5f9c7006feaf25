// A file's text is kept with its own line ends and byte-order mark. The editor sees it without them.

export interface Difference {
  from: number;
  to: number;
  insert: string;
}

/** The one change that turns `old` into `text`. */
export function difference(old: string, text: string): Difference {
  let [from, tail] = [0, 0];
  const shorter = Math.min(old.length, text.length);
  while (from < shorter && old[from] === text[from]) from++;
  while (tail < shorter - from && old.at(-1 - tail) === text.at(-1 - tail)) tail++;
  return { from, to: old.length - tail, insert: text.slice(from, text.length - tail) };
}

export function applied(text: string, { from, to, insert }: Difference): string {
  return text.slice(0, from) + insert + text.slice(to);
}

/** As the editor has it. */
export function plain(kept: string): string {
  return kept.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n");
}

/** The first line's end, which new lines get. */
export function lineEndOf(kept: string): string {
  return /\r\n?|\n/.exec(kept)?.[0] ?? "\n";
}

/** `kept`, changed so that the editor would see `text`. What lies outside the change stays as it is. */
export function edited(kept: string, text: string): string {
  const [mark, lineEnd] = [kept.startsWith("\ufeff") ? "\ufeff" : "", lineEndOf(kept)];
  const offsetOf = (plainOffset: number): number => {
    let offset = mark.length;
    for (let count = 0; count < plainOffset; count++) offset += kept.startsWith("\r\n", offset) ? 2 : 1;
    return offset;
  };
  const { from, to, insert } = difference(plain(kept), text);
  const result = applied(kept, { from: offsetOf(from), to: offsetOf(to), insert: insert.replaceAll("\n", lineEnd) });
  // Among mixed line ends, a CR and an LF may have met and become one.
  return plain(result) === text ? result : mark + text.replaceAll("\n", lineEnd);
}
