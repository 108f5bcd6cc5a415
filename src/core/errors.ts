/** A mistake in what the caller gave. The message names the cause and, where there is one, the remedy. */
export class InputError extends Error {
  override readonly name: string = 'InputError';
}
