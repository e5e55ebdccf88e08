import type { ComponentChildren, TargetedSubmitEvent, VNode } from "preact";
import { useId } from "preact/hooks";

/** A form's fields by name, trimmed. Empty ones are left out. */
export type Values = Record<string, string | undefined>;

export const submitted =
  (handle: (values: Values) => unknown) =>
  (event: TargetedSubmitEvent<HTMLFormElement>): void => {
    event.preventDefault();
    const entries = [...new FormData(event.currentTarget)].map(([name, value]) => [name, `${value}`.trim()]);
    handle(Object.fromEntries(entries.filter(([, value]) => value)));
  };

/** What the API takes as the name of a tenant or a credential. */
export const NAME_INPUT = { required: true, pattern: "[\\w\\-]{1,64}", autocomplete: "off" };
export const NAME_HINT = "Up to 64 letters, digits, hyphens and underscores.";

export const listIn = (text?: string): string[] | undefined => text?.split(/[\s,]+/).filter(Boolean);

export const Field = (props: { label: string; hint?: string; children: ComponentChildren }): VNode => (
  <div class="field">
    {/* biome-ignore lint/a11y/noLabelWithoutControl: the control is the child */}
    <label>
      <span>{props.label}</span>
      {props.children}
    </label>
    {props.hint && <small>{props.hint}</small>}
  </div>
);

export const optionsOf = (labels: Record<string, string>): VNode[] =>
  Object.entries(labels).map(([value, label]) => (
    <option key={value} value={value}>
      {label}
    </option>
  ));

interface ChoiceProps<Value extends string> {
  label: string;
  options: Record<Value, string>;
  value: Value;
  onChange(value: NoInfer<Value>): void;
}

/** Radio buttons, drawn as one control. */
export function Choice<Value extends string>({ label, options, value, onChange }: ChoiceProps<Value>): VNode {
  const name = useId();
  return (
    <div class="choice" role="radiogroup" aria-label={label}>
      {(Object.keys(options) as Value[]).map((option) => (
        <label key={option}>
          <input type="radio" name={name} checked={option === value} onChange={() => onChange(option)} />
          {options[option]}
        </label>
      ))}
    </div>
  );
}
