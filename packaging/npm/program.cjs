// Finds the program, which is in a package of its own for each system.

/**
 * The path of the `marquetry` program for this system. It throws if that package is not installed.
 * @returns {string}
 */
exports.programPath = function programPath() {
  const system = `${process.platform}-${process.arch}`;
  const program = process.platform === "win32" ? "marquetry.exe" : "marquetry";
  try {
    return require.resolve(`@marquetry/${system}/${program}`);
  } catch (cause) {
    const remedy = `install the release's marquetry-${system} tarball beside this package`;
    throw new Error(`Marquetry's program for ${system} is not installed; ${remedy}`, { cause });
  }
};
