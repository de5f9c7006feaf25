// Something that went wrong outside the program, shown above the page until it is dismissed or out of date.

import { signal } from "@preact/signals";

/** A notice about the program lasts until another is opened, and one about the run only until the next command. */
type Subject = "program" | "run";

export const notice = signal<{ subject: Subject; text: string } | null>(null);

export function notify(subject: Subject, text: string): void {
  notice.value = { subject, text };
}

export function clearNotice(subject?: Subject): void {
  if (subject === undefined || notice.value?.subject === subject) notice.value = null;
}
