/**
 * Parses a KTX2 file. The parser is fetched on first use, so that other games do not pay for it.
 * @param {Bytes} bytes
 * @returns {Promise<KTX2Container>}
 */
export function parseKtx2(bytes: Bytes): Promise<KTX2Container>;
/**
 * @param {Bytes} bytes
 * @param {BlockFormat | undefined} blocks The page's block format, or none for Basis.
 * @returns {Promise<Levels>}
 */
export function readLevels(bytes: Bytes, blocks: BlockFormat | undefined): Promise<Levels>;
/** @param {unknown} [cause] */
export function damaged(cause?: unknown): Error;
/**
 * What the GPU is given. `resource` holds the levels, the largest first.
 */
export type Levels = {
    format: TEXTURE_FORMATS;
    width: number;
    height: number;
    resource: Uint8Array[];
};
export type Bytes = Uint8Array<ArrayBuffer>;
import type { KTX2Container } from "ktx-parse";
import type { BlockFormat } from "./encodings.js";
import type { TEXTURE_FORMATS } from "pixi.js";
