/**
 * What `marquetry build --json` says of an atlas that it has built.
 * @typedef {object} Built
 * @property {string[]} inputs
 * @property {string} path
 * @property {string[]} files
 * @property {string[]} [sprites]
 * @property {string[]} [animations]
 */
/** @typedef {{ inputs?: string[], error: string }} Failed */
/**
 * The program of the game's `marquetry` package, or else the name to look for on the path.
 * @param {string} root
 * @returns {string}
 */
export function findCommand(root: string): string;
/**
 * Runs `marquetry build --json`.
 * @param {string} command
 * @param {string[]} args
 * @param {string} cwd
 * @returns {Promise<(Built | Failed) & { notes: string[] }>}
 */
export function build(command: string, args: string[], cwd: string): Promise<(Built | Failed) & {
    notes: string[];
}>;
/**
 * What `marquetry build --json` says of an atlas that it has built.
 */
export type Built = {
    inputs: string[];
    path: string;
    files: string[];
    sprites?: string[] | undefined;
    animations?: string[] | undefined;
};
export type Failed = {
    inputs?: string[];
    error: string;
};
