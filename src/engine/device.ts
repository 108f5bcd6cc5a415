import { operation } from './addon.js';

export type Device = 'cpu' | 'cuda';

export interface OnDevice {
  /** The CPU by default. Nothing falls back: what cannot run on the device named throws. */
  device?: Device;
}

export interface CudaStatus {
  built: boolean;
  devices: number;
  /** Of the first GPU, which is the one used. */
  name?: string;
  /** Why there is none to use. */
  problem?: string;
}

const status = operation<object, CudaStatus>('cudaStatus');

export function cudaStatus(): CudaStatus {
  return status({});
}
