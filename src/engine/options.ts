// Options that several groups share.
import { oneOf, whole } from '../core/options.js';
import { MAX_THREADS } from './addon.js';

export const threads = { ...whole(1, MAX_THREADS), description: 'Threads to use', otherwise: 'all cores' };
export const device = { ...oneOf(['cpu', 'cuda']), description: 'Where to search', default: 'cpu' as const };
