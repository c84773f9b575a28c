// The renderer, the lights and the camera.

import * as THREE from "three";

export const SIZE = 512;

/** Each is a little off its axis, so that no flat model is seen edge on. */
export const SIDES = {
  front: new THREE.Vector3(0.3, 0.2, 1),
  back: new THREE.Vector3(-0.3, 0.2, -1),
  left: new THREE.Vector3(1, 0.2, -0.3),
  right: new THREE.Vector3(-1, 0.2, 0.3),
  top: new THREE.Vector3(0.1, 1, 0.3),
  bottom: new THREE.Vector3(-0.1, -1, 0.3),
};

const canvas = new OffscreenCanvas(SIZE, SIZE);
export const renderer = new THREE.WebGLRenderer({ canvas, alpha: true });
// The backdrop is black and clear, so that alpha tells which pixels the model covers.
renderer.setClearColor(0, 0);

// The lights follow the camera. The key gives highlights, and the raking light shows normal maps.
const camera = new THREE.PerspectiveCamera(30);
const key = new THREE.DirectionalLight(0xfff4e0, 1.7);
const raking = new THREE.DirectionalLight(0xd0e0ff, 0.9);
key.position.set(-0.4, 0.5, 1);
raking.position.set(1, -0.2, 0.25);
camera.add(key, key.target, raking, raking.target);

// Only indirect light shows occlusion maps.
const scene = new THREE.Scene().add(camera, new THREE.HemisphereLight(0xffffff, 0x807060, 1));

/** Every vertex, where the pose puts it. @param {THREE.Object3D} model */
export function pointsOf(model) {
  /** @type {THREE.Vector3[]} */
  const points = [];
  model.updateMatrixWorld(true);
  model.traverse((object) => {
    if (object instanceof THREE.Mesh && !(object instanceof THREE.InstancedMesh)) {
      for (let index = 0; index < object.geometry.attributes.position.count; index++) {
        const point = object.getVertexPosition(index, new THREE.Vector3());
        points.push(point.applyMatrix4(object.matrixWorld));
      }
    } else if ("geometry" in object) {
      const { min, max } = new THREE.Box3().setFromObject(object);
      for (const x of [min.x, max.x])
        for (const y of [min.y, max.y])
          for (const z of [min.z, max.z]) points.push(new THREE.Vector3(x, y, z));
    }
  });
  return points;
}

/**
 * Moves the camera as close as it can go from one side with all the points in view.
 * @param {THREE.Vector3[]} points @param {THREE.Vector3} side
 */
export function frame(points, side) {
  const bounds = new THREE.Box3().setFromPoints(points).getBoundingSphere(new THREE.Sphere());
  camera.position.copy(bounds.center).add(side.clone().normalize().multiplyScalar(bounds.radius));
  camera.lookAt(bounds.center);
  camera.updateMatrixWorld();

  const slope = 0.98 * Math.tan(THREE.MathUtils.degToRad(camera.fov / 2));
  const seen = new THREE.Vector3();
  let retreat = 0;
  for (const point of points) {
    const { x, y, z } = seen.copy(point).applyMatrix4(camera.matrixWorldInverse);
    retreat = Math.max(retreat, z + Math.max(Math.abs(x), Math.abs(y)) / slope);
  }
  camera.translateZ(retreat);
  camera.near = Math.max(retreat / 2, bounds.radius / 20);
  camera.far = retreat + 3 * bounds.radius;
  camera.updateProjectionMatrix();
}

/** The pixels as RGBA, from the bottom row up. @param {THREE.Object3D} model */
export function shoot(model) {
  renderer.render(scene.add(model), camera);
  scene.remove(model);
  const gl = renderer.getContext();
  const pixels = new Uint8Array(SIZE * SIZE * 4);
  gl.readPixels(0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
  return pixels;
}
