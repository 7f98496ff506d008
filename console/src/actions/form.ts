import { useState } from 'preact/hooks';

/** The texts of a form. `bind` gives a text field its value, and what changes it. */
export function useForm<Name extends string>(initial: Record<Name, string>) {
  const [form, setForm] = useState(initial);
  const set = (name: Name) => (value: string) => setForm((last) => ({ ...last, [name]: value }));
  return { form, set, bind: (name: Name) => ({ value: form[name], onInput: set(name) }) };
}

export function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
}

/** Throws an error that names the field. It quotes nothing, as a line may hold a password. */
export function pairsOf(items: string[], field: string): Record<string, string> {
  const pairs = items.map((item, index) => {
    const [, key, value = ''] = /^([^=\s]+)\s*=\s*(.*)$/.exec(item) ?? [];
    if (key === undefined) throw new Error(`${field}: entry ${index + 1} is not key=value.`);
    return [key, value] as const;
  });
  return Object.fromEntries(pairs);
}
