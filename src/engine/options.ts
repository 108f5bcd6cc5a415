// Options that several groups share.
import { oneOf } from '../core/options.js';
import { THREAD_COUNT } from './addon.js';

export const threads = { ...THREAD_COUNT, description: 'Threads to use', otherwise: 'all cores' };
export const device = { ...oneOf(['cpu', 'cuda']), description: 'Where to search', default: 'cpu' as const };
