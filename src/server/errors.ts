// Every failure is answered as { statusCode, error, message }, and only our own are logged.
import { STATUS_CODES } from 'node:http';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { InputError } from '../core/errors.js';
import { UnknownIdError } from '../model/queries.js';

export class HttpError extends Error {
  constructor(
    readonly statusCode: number,
    message: string,
    readonly headers: Record<string, string> = {},
  ) {
    super(message);
  }
}

export function overloaded(): HttpError {
  return new HttpError(503, 'The server has more requests than it can hold.', { 'retry-after': '1' });
}

export interface Problem {
  statusCode: number;
  error?: string;
  message: string;
}

function statusOf(error: Error & { statusCode?: number }): number {
  if (error instanceof InputError) return error instanceof UnknownIdError ? 404 : 400;
  return error.statusCode ?? 500;
}

export function problemOf(error: Error): Problem {
  const statusCode = statusOf(error);
  const message = statusCode === 500 ? 'The server failed. Its log says where.' : error.message;
  return { statusCode, error: STATUS_CODES[statusCode], message };
}

/** An error's message may quote an id or a history, so the log gets only its kind and its place. */
function withoutMessage({ name, message, stack = '', code }: NodeJS.ErrnoException): object {
  const frames = stack.replace(message, '').match(/(?<=^ +at ).*/gm);
  return { name, code, frames };
}

export function answerError(error: Error, request: FastifyRequest, reply: FastifyReply): void {
  const problem = problemOf(error);
  if (problem.statusCode === 500) {
    request.log.error({ route: request.routeOptions.url, fault: withoutMessage(error) }, 'A request failed.');
  }
  if (error instanceof HttpError) reply.headers(error.headers);
  reply.code(problem.statusCode).send(problem);
}
