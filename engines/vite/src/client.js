// Runs in the game, in development. An import stays the same object, however often its art changes.

/**
 * @typedef {object} Described
 * @property {string[]} sprites
 * @property {string[]} animations
 */

/**
 * @param {{ data: { atlas?: Described, listeners?: (() => void)[] } } | undefined} hot
 * @param {Described} latest
 */
export function follow(hot, latest) {
  if (!hot) return latest;
  const { atlas, listeners = [] } = hot.data;
  if (!atlas) {
    const onChange = (/** @type {() => void} */ listener) => void listeners.push(listener);
    return Object.assign(hot.data, { atlas: { ...latest, onChange }, listeners }).atlas;
  }

  const hasLostName =
    !within(atlas.sprites, latest.sprites) || !within(atlas.animations, latest.animations);
  if (listeners.length === 0 || hasLostName) {
    globalThis.location?.reload();
  } else {
    Object.assign(atlas, latest);
    for (const listener of listeners) listener();
  }
  return atlas;
}

/** @param {string[]} some @param {string[]} all */
function within(some, all) {
  const known = new Set(all);
  return some.every((name) => known.has(name));
}
