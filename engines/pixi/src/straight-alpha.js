// Draws pages with straight alpha, which compressed ones keep on the GPU.
//
// Pixi leaves the premultiplying of such a texture to the blend function. That applies a fading
// sprite's alpha to its colour twice, and has no answer for `multiply`. So these meshes have a
// batcher of their own, which premultiplies in the shader.

import {
  colorBit,
  colorBitGl,
  compileHighShaderGlProgram,
  compileHighShaderGpuProgram,
  DefaultBatcher,
  ExtensionType,
  generateTextureBatchBit,
  generateTextureBatchBitGl,
  getBatchSamplersUniformGroup,
  Mesh,
  roundPixelsBit,
  roundPixelsBitGl,
  Shader,
} from "pixi.js";

/** @import { BatcherOptions, BLEND_MODES, InstructionSet, Renderer, RenderLayer } from "pixi.js" */

// Pixi's types allow a `DefaultBatcher` no other name.
const NAME = /** @type {"default"} */ ("marquetry-straight-alpha");

/** By the number of textures in a batch. @type {Map<number, DefaultBatcher["shader"]>} */
const shaders = new Map();

/** Pixi's batch shader, with one more step. @param {number} maxTextures */
function createShader(maxTextures) {
  const premultiply = (/** @type {string} */ vec4) => ({
    name: NAME,
    fragment: { end: `finalColor = ${vec4}(finalColor.rgb * outColor.a, finalColor.a);` },
  });
  const gl = [colorBitGl, generateTextureBatchBitGl(maxTextures), roundPixelsBitGl];
  const gpu = [colorBit, generateTextureBatchBit(maxTextures), roundPixelsBit];
  const shader = new Shader({
    glProgram: compileHighShaderGlProgram({ name: NAME, bits: [...gl, premultiply("vec4")] }),
    gpuProgram: compileHighShaderGpuProgram({ name: NAME, bits: [...gpu, premultiply("vec4f")] }),
    resources: { batchSamplers: getBatchSamplersUniformGroup(maxTextures) },
  });
  return Object.assign(shader, { maxTextures });
}

export class StraightAlphaBatcher extends DefaultBatcher {
  /** @type {typeof DefaultBatcher.extension} */
  static extension = { type: [ExtensionType.Batcher], name: NAME };
  name = NAME;

  /** @param {BatcherOptions} options */
  constructor(options) {
    super(options);
    this._updateMaxTextures(this.maxTextures);
  }

  /** @param {number} maxTextures */
  _updateMaxTextures(maxTextures) {
    this.shader = shaders.get(maxTextures) ?? createShader(maxTextures);
    shaders.set(maxTextures, this.shader);
  }

  /** Undoes Pixi's choice of blend functions that premultiply. @param {InstructionSet} instructions */
  break(instructions) {
    const first = this.batchIndex;
    super.break(instructions);
    for (const batch of this.batches.slice(first, this.batchIndex)) {
      batch.blendMode = /** @type {BLEND_MODES} */ (batch.blendMode.replace(/-npm$/, ""));
    }
  }
}

export class StraightAlphaMesh extends Mesh {
  /**
   * Pixi's public way to name a batcher is a render pipe, which a renderer takes only as it starts.
   * This way also works for a game that imports the package later.
   * @param {InstructionSet} instructions @param {Renderer} renderer @param {RenderLayer} layer
   */
  collectRenderablesSimple(instructions, renderer, layer) {
    const pipe = renderer.renderPipes.mesh;
    // The canvas renderer has no batches.
    if (pipe["_getBatchableMesh"]) pipe["_getBatchableMesh"](this).batcherName = NAME;
    super.collectRenderablesSimple(instructions, renderer, layer);
  }
}
