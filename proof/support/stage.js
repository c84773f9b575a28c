// What the tests and the pages in the browser agree on.

export const STAGE = { width: 640, height: 512 };

/** What sprites are drawn over. */
export const BACKDROP = [10, 20, 60];

/** A sprite's name, and where its pivot goes. @typedef {{ name: string, x: number, y: number }} Place */
