export class StraightAlphaBatcher extends DefaultBatcher {
}
export class StraightAlphaMesh extends Mesh<import("pixi.js").MeshGeometry, import("pixi.js").TextureShader> {
    constructor(options: import("pixi.js").MeshOptions<import("pixi.js").MeshGeometry, import("pixi.js").TextureShader>);
    constructor(geometry: import("pixi.js").MeshGeometry, shader: import("pixi.js").TextureShader, state?: import("pixi.js").State, drawMode?: import("pixi.js").Topology);
}
import { DefaultBatcher } from "pixi.js";
import { Mesh } from "pixi.js";
