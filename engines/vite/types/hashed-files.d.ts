/** @param {(string | Buffer)[]} parts */
export function hash(...parts: (string | Buffer)[]): string;
/**
 * Reads an atlas's files, and renames them and every mention of them.
 *
 * A page has a hash of its own. Manifests may name each other, so they share one.
 * @param {string[]} paths
 * @param {string} stem What their names start with. No sprite has it in its name.
 * @param {string} name What stands in its place.
 * @returns {Promise<Map<string, HashedFile>>}
 */
export function readHashed(paths: string[], stem: string, name: string): Promise<Map<string, HashedFile>>;
export type HashedFile = {
    hashedName: string;
    bytes: Buffer;
};
