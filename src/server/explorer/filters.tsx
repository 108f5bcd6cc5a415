import type { JSX } from 'preact';
import { useCallback, useRef, useState } from 'preact/hooks';
import type { QueryOptions } from '../../model/query-options.js';
import type { Api } from './api.js';
import { Picker } from './picker.js';
import { counted, spelled } from './wording.js';

interface Clause {
  column: string;
  value: string;
  name: string;
}

export interface Filters {
  clauses: Clause[];
  eligibleOnly: boolean;
}

export function optionsOf({ clauses, eligibleOnly }: Filters): QueryOptions {
  const columns = new Map<string, string[]>();
  for (const { column, value } of clauses) columns.set(column, [...(columns.get(column) ?? []), value]);
  return { where: Object.fromEntries(columns), eligibleOnly };
}

interface Props {
  api: Api;
  columns: string[];
  filters: Filters;
  onChange: (filters: Filters) => void;
}

export function FilterPanel({ api, columns, filters, onChange }: Props): JSX.Element {
  const [column, setColumn] = useState(columns[0]);
  const chooser = useRef<HTMLSelectElement>(null);
  const without = ({ column, value }: Clause): Clause[] =>
    filters.clauses.filter((other) => other.column !== column || other.value !== value);
  const add = (clause: Clause): void => onChange({ ...filters, clauses: [...without(clause), clause] });
  const remove = (clause: Clause): void => {
    onChange({ ...filters, clauses: without(clause) });
    chooser.current?.focus(); // the button that had the focus is going
  };
  return (
    <section>
      <div class="heading">
        <h2>Filters</h2>
      </div>
      <div class="filter">
        <select
          ref={chooser}
          aria-label="Attribute"
          onChange={(event) => setColumn(event.currentTarget.value)}
        >
          {columns.map((name) => (
            <option value={name}>{spelled(name)}</option>
          ))}
        </select>
        <Picker
          label="Choose a value"
          search={useCallback((text: string) => api.values(column, text), [api, column])}
          describe={({ name, courses }) => [name, counted(courses, 'course')]}
          onPick={({ value, name }) => add({ column, value, name })}
        />
      </div>
      <ul class="chips" aria-label="Filters">
        {filters.clauses.map((clause) => (
          <li>
            <small>{spelled(clause.column)}</small>
            <bdi>{clause.name}</bdi>
            <button
              class="icon"
              aria-label={`Remove the filter ${clause.name}`}
              onClick={() => remove(clause)}
            >
              ×
            </button>
          </li>
        ))}
      </ul>
      {columns.includes('prerequisite') && (
        <label class="check">
          <input
            type="checkbox"
            checked={filters.eligibleOnly}
            onChange={(event) => onChange({ ...filters, eligibleOnly: event.currentTarget.checked })}
          />
          Only with prerequisites met
        </label>
      )}
    </section>
  );
}
