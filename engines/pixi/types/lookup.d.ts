/**
 * Wraps a function so that it runs once for each object, and keeps no object alive.
 * @template {object} Key
 * @template Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
export function memoize<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value;
/**
 * @template {{ name: string }} Item
 * @param {Item[] | undefined} items
 * @param {string} name
 * @param {string} kind What to call an item in the error.
 */
export function named<Item extends {
    name: string;
}>(items: Item[] | undefined, name: string, kind: string): Item;
/**
 * The index of the first item that passes, or the length. Those that pass must all come last.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} passes
 */
export function bisect<Item>(items: Item[], passes: (item: Item) => boolean): number;
