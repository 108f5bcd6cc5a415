// The kinds of number that settings are.
import * as z from './zod.js';

export const whole = (min: number, max: number): z.ZodInt => z.int().min(min).max(max);
export const between = (min: number, max: number): z.ZodNumber => z.number().min(min).max(max);
export const positive = (max: number): z.ZodNumber => z.number().positive().max(max);
