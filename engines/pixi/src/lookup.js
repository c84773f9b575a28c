/**
 * Wraps a function so that it runs once for each object, and keeps no object alive.
 * @template {object} Key
 * @template Value
 * @param {(key: Key) => Value} compute
 * @returns {(key: Key) => Value}
 */
export function memoize(compute) {
  const values = new WeakMap();
  return (key) => {
    if (!values.has(key)) values.set(key, compute(key));
    return values.get(key);
  };
}

const byName = memoize(
  (/** @type {{ name: string }[]} */ items) => new Map(items.map((item) => [item.name, item])),
);

/**
 * @template {{ name: string }} Item
 * @param {Item[] | undefined} items
 * @param {string} name
 * @param {string} kind What to call an item in the error.
 */
export function named(items, name, kind) {
  const item = items && byName(items).get(name);
  if (!item) throw new Error(`The atlas has no ${kind} named ${JSON.stringify(name)}`);
  return /** @type {Item} */ (item);
}

/**
 * The index of the first item that passes, or the length. Those that pass must all come last.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => boolean} passes
 */
export function bisect(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(/** @type {Item} */ (items[middle]))) high = middle;
    else low = middle + 1;
  }
  return low;
}
