// MIPS's registers: the integer unit and both coprocessors.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Register } from "../machine/protocol";
import { Choice } from "../ui/choices";
import { Values } from "../ui/Value";
import { DoubleValue, FormatChoice, useFormat, WordValue, type UpperProps } from "./shared";

type Group = Register["group"] | "double";

const GROUPS: [Group, string][] = [
  ["integer", "Integer"],
  ["float", "Single"],
  ["double", "Double"],
  ["control", "Control"],
];

/** These hold addresses, even when a mistake has led them out of memory. */
const POINTERS = ["$gp", "$sp", "$ra"];

export function Registers({ heading, ...machine }: UpperProps): JSX.Element {
  const [group, setGroup] = useState<Group>("integer");
  const chosen = useFormat(machine.program);
  const registers = machine.view.registers.filter((it) => it.group === (group === "double" ? "float" : group));
  const usual = { integer: "auto", float: "float", double: "float", control: "hex" } as const;
  return (
    <>
      <div class="bar">
        {heading}
        <span class="spacer" />
        <Choice label="Which registers" options={GROUPS} value={group} onChange={setGroup} />
        <FormatChoice program={machine.program} />
      </div>
      <Values label="Registers" class="registers">
        {registers.map((register, index) => {
          const [{ name, bits }, high] = [register, registers[index + 1]];
          if (group === "double" && index % 2 === 1) return null;
          const format = name.startsWith("flag") ? "decimal" : chosen === "auto" ? usual[group] : chosen;
          return (
            <div key={name} class="register" data-name={name}>
              <span>{name}</span>
              {group === "double" && high ? (
                <DoubleValue view={machine.view} low={{ at: name, bits }} high={{ at: high.name, bits: high.bits }} />
              ) : (
                <WordValue
                  {...machine}
                  at={name}
                  bits={bits}
                  format={name === "pc" || (format === "auto" && bits > 0 && POINTERS.includes(name)) ? "hex" : format}
                />
              )}
            </div>
          );
        })}
      </Values>
    </>
  );
}
