// Khronos's glTF validator.

// @ts-expect-error The package has no types.
import validator from "gltf-validator";

/** @import { Model } from "./model.js" */

/**
 * The validator's errors, and the texels of all the images as it measured them.
 * @param {Model} model
 */
export async function validate(model) {
  // The validator ignores where a pooled Buffer starts, so it gets copies.
  const { issues, info } = await validator.validateBytes(new Uint8Array(model.bytes), {
    externalResourceFunction: async (/** @type {string} */ uri) =>
      new Uint8Array(model.resource(uri)),
    maxIssues: 0,
  });
  /** @type {{ severity: number, code: string, pointer: string, message: string }[]} */
  const messages = issues.messages;
  /** @type {{ image?: { width: number, height: number } }[]} */
  const resources = info?.resources ?? [];
  return {
    errors: messages.filter(({ severity }) => severity === 0),
    texels: resources.reduce((sum, { image }) => sum + (image ? image.width * image.height : 0), 0),
  };
}
