// The server's routes, by relative URLs so that the page works under any prefix.
import type { CourseEntry, LearnerEntry, ModelSummary, ValueEntry } from '../../model/directory.js';
import type { Recommendation } from '../../model/lists.js';
import type { Query } from '../../model/query-options.js';

export class TokenNeeded extends Error {}

const SUGGESTIONS = 8;

/** It keeps the token in memory alone, and sends it only as a header. */
export class Api {
  readonly #headers: Record<string, string>;

  constructor(token?: string) {
    this.#headers = token ? { authorization: `Bearer ${token}` } : {};
  }

  model(): Promise<ModelSummary> {
    return this.#ask('model');
  }

  async columns(): Promise<string[]> {
    return (await this.#ask<{ columns: string[] }>('columns')).columns;
  }

  courses(text: string): Promise<CourseEntry[]> {
    return this.#search('courses', 'courses', text);
  }

  learners(text: string): Promise<LearnerEntry[]> {
    return this.#search('users', 'users', text);
  }

  values(column: string, text: string): Promise<ValueEntry[]> {
    return this.#search(`columns/${encodeURIComponent(column)}/values`, 'values', text);
  }

  async history(user: string): Promise<CourseEntry[]> {
    return (await this.#ask<{ history: CourseEntry[] }>(`users/${encodeURIComponent(user)}/history`)).history;
  }

  async recommend(query: Query): Promise<Recommendation[]> {
    return (await this.#ask<{ recommendations: Recommendation[] }>('recommendations', query)).recommendations;
  }

  async #search<Entry>(route: string, field: string, q: string): Promise<Entry[]> {
    const parameters = new URLSearchParams({ q, limit: String(SUGGESTIONS) });
    return (await this.#ask<Record<string, Entry[]>>(`${route}?${parameters}`))[field];
  }

  async #ask<Answer>(route: string, body?: object): Promise<Answer> {
    const headers = { ...this.#headers, ...(body && { 'content-type': 'application/json' }) };
    const request = { method: body ? 'POST' : 'GET', headers, body: JSON.stringify(body) };
    const response = await fetch(`v1/${route}`, request).catch(() => {
      throw new Error('The server cannot be reached.');
    });
    if (response.ok) return response.json();
    if (response.status === 401) throw new TokenNeeded('The server did not accept the token.');
    const problem = await response
      .json()
      .catch(() => ({ message: `The server answered ${response.status}.` }));
    throw new Error(problem.message);
  }
}
