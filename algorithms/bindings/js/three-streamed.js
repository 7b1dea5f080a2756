// Trails that stay in a texture, and that the shaders of a MeshBasicMaterial build. MIT licence.

import {
  BufferGeometry, DynamicDrawUsage, GLSL3, InstancedBufferGeometry, InterleavedBuffer, InterleavedBufferAttribute, Matrix4,
  NearestFilter, NoBlending, Points, RawShaderMaterial, RGBAIntegerFormat, Sphere, UnsignedIntType, Vector4, WebGLRenderTarget,
} from "three";
import glsl from "./glsl.js";
import { markChanged, renderAside, viewportOf } from "./three-uploads.js";

const SHARED = `
  uniform mat4 trailClip, trailUnproject;
  uniform vec4 trailEye, trailPixels;
  uniform float trailSmooth;
  centroid varying vec4 trailUs;
  centroid varying vec3 trailEdges;
  flat varying uvec3 trailQuad;
  #define TRAIL_CAMERA TrailCamera(trailClip, trailEye, trailPixels, vec3(0.0), trailSmooth)
  void main() {`;
const PROJECT = `
  TrailVertex built = trail_vertex(uint(gl_InstanceID), uint(gl_VertexID), TRAIL_CAMERA);
  gl_Position = built.clip;
  trailUs = built.us;
  trailEdges = built.edges;
  trailQuad = built.quad;
  vec4 mvPosition = trailUnproject * built.clip;`;
const SHADE = `
  TrailPoint shaded = trail_fragment(TrailVertex(gl_FragCoord, trailUs, trailEdges, trailQuad), TRAIL_CAMERA);
  if (shaded.coverage == 0.0) discard;
  vec3 srgb = shaded.colour.rgb;
  diffuseColor *= vec4(mix(pow((srgb + 0.055) / 1.055, vec3(2.4)), srgb / 12.92, step(srgb, vec3(0.04045))), shaded.colour.a * shaded.coverage);
  #ifdef USE_MAP
    mat2 mapScale = mat2(mapTransform);
    diffuseColor *= textureGrad(map, (mapTransform * vec3(shaded.uv, 1.0)).xy, mapScale * shaded.along_x.xy, mapScale * shaded.along_y.xy);
  #endif`;

const modelView = new Matrix4();

export class Streamed {
  geometry = Object.assign(new InstancedBufferGeometry(), { boundingSphere: new Sphere() });
  #pool;
  #box;
  #isUsed = false;
  #isPossible = true;
  /** The `properties` of the renderer whose texture the waiting writes bring up to date. A lost context gets new ones. @type {unknown} */
  #context;
  #target = new WebGLRenderTarget(1, 1, {
    format: RGBAIntegerFormat, internalFormat: "RGBA32UI", type: UnsignedIntType, minFilter: NearestFilter, magFilter: NearestFilter, depthBuffer: false,
  });
  #size = new Uint32Array(4);
  #writes = new InterleavedBuffer(new Uint32Array(0), 5);
  #waiting = 0;
  #scatter = new Points(new BufferGeometry(), new RawShaderMaterial({
    glslVersion: GLSL3, vertexShader: glsl["scatter.vert.glsl"], fragmentShader: glsl["scatter.frag.glsl"],
    uniforms: { scatter_size: { value: this.#size } }, blending: NoBlending, depthTest: false,
  }));
  #uniforms = {
    trail_texels: { value: this.#target.texture }, trailClip: { value: new Matrix4() }, trailUnproject: { value: new Matrix4() },
    trailEye: { value: new Vector4() }, trailPixels: { value: new Vector4() }, trailSmooth: { value: 0 },
  };

  /** @param {import("./trailbench.js").Pool} pool @param {import("three").MeshBasicMaterial} material @param {import("three").Box3} box It is kept round the trails. */
  constructor(pool, material, box) {
    this.#pool = pool;
    this.#box = box;
    this.material = material;
    this.#scatter.frustumCulled = false;
    material.vertexColors = true;
    material.customProgramCacheKey = () => `trailbench ${this.#isUsed}`;
    material.onBeforeCompile = (shader) => {
      Object.assign(shader.uniforms, this.#uniforms);
      if (!this.#isUsed) return;
      shader.vertexShader = glsl["trail.vert.glsl"] + shader.vertexShader.replace("void main() {", SHARED).replace("#include <project_vertex>", PROJECT);
      shader.fragmentShader = `${glsl["trail.frag.glsl"]}uniform mat3 mapTransform;\n${shader.fragmentShader.replace("void main() {", SHARED).replace("#include <map_fragment>", SHADE)}`;
    };
  }

  /** Sets the material for streamed trails or for a mesh, and says whether it is the first. @param {boolean} isWanted */
  use(isWanted) {
    if (this.#isUsed !== (isWanted && this.#isPossible)) {
      this.#isUsed = !this.#isUsed;
      Object.assign(this.material, { vertexColors: !this.#isUsed, needsUpdate: true });
    }
    return this.#isUsed;
  }

  update() {
    const { bounds } = this.#take(false);
    this.#box.min.fromArray(bounds);
    this.#box.max.fromArray(bounds, 3);
    return this.geometry;
  }

  /** Brings the texture up to date, and turns the trails to this camera. @param {import("three").WebGLRenderer} renderer @param {import("three").Camera} camera @param {Matrix4} matrixWorld */
  prepare(renderer, camera, matrixWorld) {
    if (!("isWebGLRenderer" in renderer) || !renderer.capabilities.isWebGL2 || this.#size[0] > renderer.capabilities.maxTextureSize) {
      this.#isPossible = false;
      this.geometry.instanceCount = 0;
      return;
    }
    if (renderer.properties !== this.#context) this.#take(true);
    this.#context = renderer.properties;
    if (this.#waiting > 0) {
      markChanged(this.#writes, this.#waiting);
      this.#scatter.geometry.setDrawRange(0, this.#waiting / 5);
      this.#waiting = 0;
      renderAside(renderer, camera, this.#scatter, this.#target);
    }

    const [target, viewport] = [renderer.getRenderTarget(), viewportOf(renderer, camera)];
    const { trailClip, trailUnproject, trailEye, trailPixels, trailSmooth } = this.#uniforms;
    trailClip.value.multiplyMatrices(camera.projectionMatrix, modelView.multiplyMatrices(camera.matrixWorldInverse, matrixWorld));
    trailUnproject.value.copy(camera.projectionMatrixInverse);
    const isParallel = Number("isOrthographicCamera" in camera);
    trailEye.value.set(0, 0, isParallel, 1 - isParallel).applyMatrix4(modelView.invert());
    trailPixels.value.set(2 / viewport.z, 2 / viewport.w, -1 - (2 * viewport.x) / viewport.z, -1 - (2 * viewport.y) / viewport.w);
    trailSmooth.value = Number(target ? target.samples > 0 : renderer.getContextAttributes()?.antialias);
  }

  dispose() {
    [this.geometry, this.material, this.#target, this.#scatter.geometry, this.#scatter.material].forEach((own) => own.dispose());
  }

  /** Adds a frame's writes to those that wait. @param {boolean} isWhole */
  #take(isWhole) {
    const stream = this.#pool.stream(isWhole);
    const { writes, textureWidth, textureHeight } = stream;
    if (isWhole || textureWidth !== this.#size[0] || textureHeight !== this.#size[1]) {
      this.#size.set([textureWidth, textureHeight]);
      this.#target.setSize(textureWidth, textureHeight);
      this.#waiting = 0;
    }
    if (this.#waiting + writes.length > this.#writes.array.length) {
      // Nothing has drawn them for a while, so it is cheaper to send everything when something does.
      if (this.#waiting > 0) this.#context = undefined;
      this.#waiting = 0;
      if (writes.length > this.#writes.array.length / 4) this.#grow(4 * writes.length);
    }
    this.#writes.array.set(writes, this.#waiting);
    this.#waiting += writes.length;
    this.geometry.instanceCount = stream.instanceCount;
    this.geometry.setDrawRange(0, stream.verticesPerInstance);
    return stream;
  }

  /** @param {number} words */
  #grow(words) {
    this.#scatter.geometry.dispose();
    this.#writes = new InterleavedBuffer(new Uint32Array(words), 5).setUsage(DynamicDrawUsage);
    this.#scatter.geometry = Object.assign(new BufferGeometry(), { boundingSphere: new Sphere() })
      .setAttribute("_p2vs_location0", new InterleavedBufferAttribute(this.#writes, 1, 0))
      .setAttribute("_p2vs_location1", new InterleavedBufferAttribute(this.#writes, 4, 1));
  }
}
