// Reads a list of sources and their exports on standard input. Each export of
// a valid source must pass Khronos's validator, and as three.js loads the two,
// they must draw the same things in the same places, and say the same of them.
const fs = require('fs');
const path = require('path');
const { pathToFileURL } = require('url');
const validator = require('gltf-validator');
const kept = require('./kept.cjs');

const MAX_ERROR = 0.00025;
const FRAMES_PER_MODEL = 240;
let THREE, GLTFLoader, MeshoptDecoder, dracoLoader;

async function importThree() {
  globalThis.self = globalThis;
  globalThis.ProgressEvent = class {};
  const from = (name) => import(pathToFileURL(path.join(process.env.NODE_PATH, 'three', name)));
  THREE = await from('build/three.module.js');
  ({ GLTFLoader } = await from('examples/jsm/loaders/GLTFLoader.js'));
  ({ MeshoptDecoder } = await from('examples/jsm/libs/meshopt_decoder.module.js'));
  dracoLoader = await require('./draco.cjs').newLoader(THREE);
  console.warn = () => {};
}

const beside = (file, uri) => fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));

async function errorsIn(file) {
  const report = await validator.validateBytes(new Uint8Array(fs.readFileSync(file)), {
    externalResourceFunction: async (uri) => new Uint8Array(beside(file, uri)),
  });
  return report.issues.messages.filter((m) => m.severity === 0).map((m) => `${m.code} at ${m.pointer}`);
}

async function load(file) {
  const manager = new THREE.LoadingManager();
  manager.setURLModifier((uri) => (uri.startsWith('data:') ? uri : 'data:application/octet-stream;base64,' + beside(file, uri).toString('base64')));
  const loader = new GLTFLoader(manager).setMeshoptDecoder(MeshoptDecoder).setDRACOLoader(dracoLoader);
  // Samplers and transforms are applied to a blank texture, since Node decodes no images.
  loader.register((parser) => {
    parser.loadImageSource = async () => new THREE.Texture();
    return { name: 'blank_images' };
  });
  const gltf = await loader.parseAsync(new Uint8Array(fs.readFileSync(file)).buffer, '');
  const number = (object) => gltf.parser.associations.get(object)?.nodes ?? 0;
  gltf.scene.children.sort((a, b) => number(a) - number(b));
  // Keys stored in 8 bits are far from unit length, and three.js would scale by them.
  for (const track of gltf.animations.flatMap((clip) => clip.tracks)) {
    if (track.ValueTypeName !== 'quaternion' || track.getValueSize() !== 4) continue;
    for (let i = 0; i < track.values.length; i += 4) new THREE.Quaternion().fromArray(track.values, i).normalize().toArray(track.values, i);
  }
  gltf.draws = [];
  gltf.lights = [];
  gltf.scene.traverse((object) => {
    if (object.geometry?.attributes.position) gltf.draws.push(object);
    if (object.isLight) gltf.lights.push(object);
  });
  gltf.update = () => {
    gltf.scene.updateMatrixWorld(true);
    gltf.draws.forEach((draw) => draw.skeleton?.update());
  };
  gltf.update();
  return gltf;
}

// elementsOf lists the corners of each point, line or triangle.
function elementsOf(draw) {
  const { index, attributes } = draw.geometry;
  const list = Array.from({ length: (index ?? attributes.position).count }, (_, i) => (index ? index.getX(i) : i));
  if (draw.isLine && !draw.isLineSegments) {
    if (draw.isLineLoop) list.push(list[0]);
    return list.slice(1).map((end, i) => [list[i], end]);
  }
  const size = draw.isMesh ? 3 : draw.isLine ? 2 : 1;
  return Array.from({ length: Math.floor(list.length / size) }, (_, i) => list.slice(i * size, (i + 1) * size));
}

function placed(draw, vertex, instance, target) {
  if (draw.isMesh) draw.getVertexPosition(vertex, target);
  else THREE.Mesh.prototype.getVertexPosition.call(draw, vertex, target);
  if (draw.isInstancedMesh) target.applyMatrix4(new THREE.Matrix4().fromArray(draw.instanceMatrix.array, 16 * instance));
  return target.applyMatrix4(draw.matrixWorld);
}

const copiesOf = (draw) => (draw.isInstancedMesh ? draw.count : 1);
const pointsOf = (draw) => Array.from({ length: draw.geometry.attributes.position.count }, (_, i) => placed(draw, i, 0, new THREE.Vector3()));

// alike returns a test of whether two vertices agree in all that the source has, but position.
function alike(source, cooked) {
  const tests = [];
  const vector = (attribute, i) => new THREE.Vector3().fromBufferAttribute(attribute, i);
  const within = (a, b, tolerance) => (i, j) => {
    for (let lane = 0; lane < a.itemSize; lane++) if (!(Math.abs(a.getComponent(i, lane) - b.getComponent(j, lane)) <= tolerance)) return false;
    return true;
  };
  for (const [name, a] of Object.entries(source.attributes)) {
    const b = cooked.attributes[name];
    if (name === 'position' || name.startsWith('_') || (name === 'tangent' && !source.attributes.normal)) continue;
    if (!b) throw new Error(`${name} is missing`);
    if (name === 'normal') {
      tests.push((i, j) => vector(a, i).lengthSq() === 0 || vector(a, i).angleTo(vector(b, j)) < 2e-4);
    } else if (name === 'tangent') {
      const flat = (i) => vector(a, i).projectOnPlane(vector(source.attributes.normal, i));
      tests.push((i, j) => a.getW(i) === b.getW(j) && (flat(i).length() < 0.1 || flat(i).angleTo(vector(b, j)) < 2e-3));
    } else if (name === 'skinIndex') {
      tests.push((i, j) => [0, 1, 2, 3].every((lane) => cooked.attributes.skinWeight.getComponent(j, lane) === 0 || a.getComponent(i, lane) === b.getComponent(j, lane)));
    } else if (name === 'skinWeight') {
      // three.js draws with four influences, and scales their weights up to a sum of one.
      const further = Object.keys(source.attributes).filter((other) => other.startsWith('weights_')).map((other) => source.attributes[other]);
      const share = (i) => further.reduce((left, w) => left - w.getX(i) - w.getY(i) - w.getZ(i) - w.getW(i), 1);
      tests.push((i, j) => within(a, b, (further.length > 0 ? 5 / share(i) : 1) / 255)(i, j));
    } else {
      tests.push(within(a, b, name.startsWith('weights_') ? 1 / 255 : 8 / 65535));
    }
  }
  for (const [name, targets] of Object.entries(source.morphAttributes)) {
    const zero = { getComponent: () => 0 };
    // three.js fills a target that lacks an attribute with the attribute itself.
    targets.forEach((a, t) => a !== source.attributes[name] && tests.push(within(a, cooked.morphAttributes[name]?.[t] ?? zero, name === 'position' ? 1e-7 : 1e-4)));
  }
  return (i, j) => tests.every((test) => test(i, j));
}

// match finds each element of either draw in the other, with the same winding,
// and returns the pairs of vertices.
function match(source, cooked, tolerance) {
  const from = pointsOf(source), to = pointsOf(cooked), same = alike(source.geometry, cooked.geometry);
  const cell = (x) => Math.floor(x / (8 * tolerance));
  const key = (x, y, z) => (Math.imul(x, 73856093) ^ Math.imul(y, 19349663) ^ Math.imul(z, 83492791)) >> 2;
  const centre = (points, corners) => corners.reduce((sum, i) => sum.addScaledVector(points[i], 1 / corners.length), new THREE.Vector3());
  const cells = new Map(), unmatched = new Set(elementsOf(cooked)), pairs = new Map();
  for (const corners of unmatched) {
    const at = key(...centre(to, corners).toArray().map(cell));
    cells.has(at) ? cells.get(at).push(corners) : cells.set(at, [corners]);
  }
  for (const corners of elementsOf(source)) {
    const [xs, ys, zs] = centre(from, corners).toArray().map((x) => [...new Set([cell(x - tolerance), cell(x + tolerance)])]);
    let found = corners.some((i, k) => k > 0 && from[i].equals(from[corners[k - 1]])) || (corners.length === 3 && from[corners[0]].equals(from[corners[2]]));
    for (const x of xs) for (const y of ys) for (const z of zs) for (const other of cells.get(key(x, y, z)) ?? []) {
      for (let turn = 0; turn < corners.length; turn++) {
        const partner = (k) => other[(k + turn) % other.length];
        if (!corners.every((i, k) => from[i].distanceTo(to[partner(k)]) <= tolerance && same(i, partner(k)))) continue;
        corners.forEach((i, k) => {
          if (!pairs.has(i) || from[i].distanceTo(to[partner(k)]) < from[i].distanceTo(to[pairs.get(i)])) pairs.set(i, partner(k));
        });
        unmatched.delete(other);
        found = true;
      }
    }
    if (!found) throw new Error(`${source.name}: the element at ${centre(from, corners).toArray()} is not in the export`);
  }
  if (unmatched.size > 0) throw new Error(`${source.name}: ${unmatched.size} elements are not in the source`);
  return [...pairs];
}

function farthest(matches) {
  const a = new THREE.Vector3(), b = new THREE.Vector3();
  let worst = 0;
  for (const { source, cooked, pairs } of matches) {
    for (let copy = 0; copy < copiesOf(source); copy++) {
      for (const [i, j] of pairs) worst = Math.max(worst, placed(source, i, copy, a).distanceTo(placed(cooked, j, copy, b)));
    }
  }
  return worst;
}

function describeMaterial(material) {
  const round = (x) => +Number(x).toPrecision(5);
  const maps = ['map', 'normalMap', 'aoMap', 'emissiveMap', 'roughnessMap'].map((name) => {
    const t = material[name];
    return t && [t.channel, t.wrapS, t.wrapT, t.magFilter, t.minFilter, ...t.offset, ...t.repeat, t.rotation].map(round);
  });
  const { color, emissive, opacity, metalness, roughness, emissiveIntensity, aoMapIntensity, alphaTest, side, transparent, normalScale } = material;
  const numbers = [...color, ...(emissive ?? []), opacity, metalness, roughness, emissiveIntensity, aoMapIntensity, alphaTest, side, transparent, normalScale?.x];
  return JSON.stringify([numbers.map(round), maps]);
}

const describeLight = (l) => JSON.stringify([l.type, ...[...l.color, l.intensity, l.distance, l.angle, l.penumbra, ...l.matrixWorld.elements].map((x) => Math.round(x * 1e3))]);

function mustEqual(what, source, cooked) {
  if (source !== cooked) throw new Error(`${what}: ${source} became ${cooked}`);
}

function compareAtRest(source, cooked, { reported, bounds }, worst) {
  mustEqual('draws', source.draws.length, cooked.draws.length);
  mustEqual('lights', source.lights.map(describeLight).join(), cooked.lights.map(describeLight).join());
  const box = new THREE.Box3(), point = new THREE.Vector3();
  for (const draw of source.draws) {
    for (const i of new Set(elementsOf(draw).flat())) for (let copy = 0; copy < copiesOf(draw); copy++) box.expandByPoint(placed(draw, i, copy, point));
  }
  const extent = Math.max(...box.getSize(point));
  // The cooker's transforms are in single precision.
  const noise = box.isEmpty() ? 0 : 4e-7 * Math.max(box.min.length(), box.max.length());
  const budget = Math.min(MAX_ERROR, extent / 2048);
  const near = (corner, stated) => corner.toArray().every((x, axis) => Math.abs(x - stated[axis]) <= budget + noise);
  if (!box.isEmpty() && !(near(box.min, bounds.Min) && near(box.max, bounds.Max))) throw new Error(`the bounds are ${JSON.stringify(box)}, not ${JSON.stringify(bounds)}`);
  const pairs = {};
  const matches = source.draws.map((draw, i) => {
    mustEqual('instances', copiesOf(draw), copiesOf(cooked.draws[i]));
    // three.js does not read specular-glossiness.
    if (!source.parser.json.extensionsUsed?.includes('KHR_materials_pbrSpecularGlossiness')) {
      mustEqual('material', describeMaterial(draw.material), describeMaterial(cooked.draws[i].material));
    }
    const geometries = `${draw.geometry.id} ${cooked.draws[i].geometry.id}`;
    pairs[geometries] ??= match(draw, cooked.draws[i], budget + noise);
    return { source: draw, cooked: cooked.draws[i], pairs: pairs[geometries] };
  });
  const moved = farthest(matches);
  if (!(moved <= Math.min(budget, reported) + noise)) throw new Error(`a vertex moved ${moved} m; the budget is ${budget} and the blob reports ${reported}`);
  worst.rest = Math.max(worst.rest, moved / budget || 0);
  return { matches, extent };
}

function comparePosed(source, cooked, { matches, extent }, worst) {
  mustEqual('clips', source.animations.length, cooked.animations.length);
  source.animations.forEach((clip, number) => {
    const players = [source, cooked].map((gltf) => {
      const mixer = new THREE.AnimationMixer(gltf.scene);
      const action = mixer.clipAction(gltf.animations[number]).setLoop(THREE.LoopOnce);
      action.clampWhenFinished = true;
      return { gltf, mixer, action };
    });
    const last = Math.floor(clip.duration * 60 + 1e-3), step = Math.ceil(((last + 1) * source.animations.length) / FRAMES_PER_MODEL);
    for (let frame = last; frame >= 0; frame -= step) {
      for (const { gltf, mixer, action } of players) {
        action.reset().play();
        mixer.setTime(Math.fround(frame / 60));
        gltf.update();
      }
      const share = farthest(matches) / extent || 0;
      if (share > 1 / 1000) throw new Error(`clip ${clip.name}, frame ${frame}: a vertex is off by 1/${Math.round(1 / share)} of the extent`);
      worst.posed = Math.max(worst.posed, share * 1000);
      worst.frames++;
    }
    players.forEach(({ mixer }) => mixer.stopAllAction());
  });
}

async function check(model, worst) {
  for (const file of [model.export, model.coarsest].filter(Boolean)) {
    const errors = await errorsIn(file);
    if (errors.length > 0 && (await errorsIn(model.source)).length === 0) throw new Error(`the export is not valid: ${errors.slice(0, 3)}`);
    if (errors.length > 0) console.log(`${model.source} is not valid, and nor is its export: ${errors[0]}`);
  }
  const source = await load(model.source), cooked = await load(model.export);
  const said = kept(cooked.parser.json);
  kept(source.parser.json).forEach((line, i) => mustEqual('extensions, cameras or extras', line, said[i]));
  comparePosed(source, cooked, compareAtRest(source, cooked, model, worst), worst);
}

(async () => {
  await importThree();
  const models = JSON.parse(fs.readFileSync(0, 'utf8')), worst = { rest: 0, posed: 0, frames: 0 };
  let failed = 0;
  for (const model of models) {
    await check(model, worst).catch((error) => {
      console.log(`${model.source}: ${error.message}`);
      failed++;
    });
  }
  console.log(`${models.length} models, ${failed} failed. Worst share of the budget: ${worst.rest.toFixed(3)} at rest, ${worst.posed.toFixed(3)} in ${worst.frames} posed frames.`);
  process.exit(failed > 0 ? 1 : 0);
})();
