const MAX_ROWS = 12;

interface Labelled {
  label: string;
  hint?: string;
}

interface TextProps extends Labelled {
  value: string;
  onInput: (value: string) => void;
  placeholder?: string;
}

function Caption({ label, hint }: Labelled) {
  return (
    <span>
      {label} {hint && <small>{hint}</small>}
    </span>
  );
}

export function TextField({ value, onInput, placeholder, ...caption }: TextProps) {
  return (
    <label class="field">
      <Caption {...caption} />
      <input
        {...{ value, placeholder }}
        spellcheck={false}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
}

export function LinesField({ value, onInput, placeholder, ...caption }: TextProps) {
  return (
    <label class="field">
      <Caption {...caption} />
      <textarea
        {...{ value, placeholder }}
        rows={Math.min(MAX_ROWS, value.split('\n').length + 1)}
        spellcheck={false}
        onInput={({ currentTarget }) => onInput(currentTarget.value)}
      />
    </label>
  );
}

interface SelectProps extends Labelled {
  value: string | undefined;
  options: [value: string, label: string][];
  onChange: (value: string) => void;
}

export function SelectField({ value, options, onChange, ...caption }: SelectProps) {
  return (
    <label class="field">
      <Caption {...caption} />
      <select value={value} onChange={({ currentTarget }) => onChange(currentTarget.value)}>
        {options.map(([each, label]) => (
          <option key={each} value={each}>
            {label}
          </option>
        ))}
      </select>
    </label>
  );
}

interface CheckProps extends Labelled {
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

export function Check({ isOn, onChange, ...caption }: CheckProps) {
  return (
    <label class="choice">
      <input type="checkbox" checked={isOn} onChange={() => onChange(!isOn)} />
      <Caption {...caption} />
    </label>
  );
}
