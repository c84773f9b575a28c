// The manifest, version 1. Coordinates are in pixels from the top left, y down.

/** @typedef {[x: number, y: number]} Pair */
/** @typedef {[x: number, y: number, width: number, height: number]} Rect */

/**
 * @typedef {object} Manifest
 * @property {"marquetry"} format
 * @property {number} version
 * @property {"straight" | "premultiplied"} [alpha]
 * @property {number} [scale] The atlas's pixels for each pixel of the sources.
 * @property {Page[]} [pages]
 * @property {Sprite[]} [sprites]
 * @property {Animation[]} [animations]
 */

/**
 * A page's files in one encoding, by the name of their map.
 * @typedef {{ images: Record<string, string>, encodings?: Record<string, string> }} ImageSet
 */

/** @typedef {ImageSet & { size: Pair, mips?: number, alternatives?: ImageSet[] }} Page */

/**
 * @typedef {object} Sprite
 * @property {string} name
 * @property {Pair} size
 * @property {Pair} [pivot]
 * @property {{ left: number, top: number, right: number, bottom: number }} [borders]
 * @property {Piece[]} [pieces]
 * @property {string} [hit_mask]
 */

/**
 * @typedef {object} Piece
 * @property {number} page
 * @property {Rect} canvas
 * @property {Rect} texels
 * @property {number} [turns]
 * @property {boolean} [mirrored]
 * @property {Mesh} [mesh]
 */

/** @typedef {{ vertices: Pair[], triangles: [number, number, number][] }} Mesh */

/**
 * @typedef {object} Animation
 * @property {string} name
 * @property {"forward" | "reverse" | "pingpong" | "pingpong_reverse"} [direction]
 * @property {number} [repeat]
 * @property {Frame[]} [frames]
 */

/**
 * @typedef {object} Frame
 * @property {string} sprite
 * @property {number} ms
 * @property {FrameEvent[]} [events]
 * @property {{ name: string, rect: Rect }[]} [boxes]
 * @property {{ name: string, at: Pair }[]} [points]
 */

/** @typedef {{ name: string, argument?: string }} FrameEvent */

export {};
