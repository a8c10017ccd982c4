// Seeded meshes with what is hard for Edgebreaker and for the predictions.
function generator(seed) {
  return () => (seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}

// grid lists triangles whose corners are places (u, v) in a square of n cells.
function grid(n, keep = () => true) {
  const triangles = [];
  for (let i = 0; i < n * n; i++) {
    const [u, v] = [i % n, Math.floor(i / n)];
    const [a, b, c, d] = [[u, v], [u + 1, v], [u + 1, v + 1], [u, v + 1]];
    triangles.push(...((u * 7 + v * 3) % 5 < 2 ? [[a, b, c], [a, c, d]] : [[a, b, d], [b, c, d]]).filter(keep));
  }
  return triangles;
}

function ring(n, [u, v]) {
  const [around, across] = [u, v].map((x) => (2 * Math.PI * (x % n)) / n);
  const normal = [Math.cos(around) * Math.cos(across), Math.sin(across), Math.sin(around) * Math.cos(across)];
  return { position: [3 * Math.cos(around) + normal[0], normal[1], 3 * Math.sin(around) + normal[2]], normal };
}

// Each of these makes an attribute's value from a corner and its triangle.
const position = ['POSITION', 'Float', ({ n, at }) => ring(n, at).position];
const normal = ['NORMAL', 'Float', ({ n, at, first }) => ring(n, first[0] < n / 3 ? first : at).normal];
const uv = ['TEX_COORD', 'Float', ({ n, at }) => at.map((x) => x / n)];
const islands = ['TEX_COORD', 'Float', ({ n, at, first }) => [((first[1] & 2 ? -1 : 1) * at[0]) / n, at[1] / n + (first[0] >> 2)]];
const slits = ['TEX_COORD', 'UInt16', ({ at, first }) => [at[0] * 99 + (at[0] % 3 === 1 && at[1] % 3 === 1 && first[0] < at[0]), at[1] * 50]];
const color = ['COLOR', 'UInt8', ({ n, at, first }) => [at[0] % n, (first[1] >> 2) * 60, 0, 255]];
const joints = ['GENERIC', 'UInt16', ({ n, at }) => [(at[0] % n) >> 1, 300, 0, 0]];
const weights = ['GENERIC', 'Float', ({ n, at }) => [(at[1] % n) / n, 1 - (at[1] % n) / n, 0, 0]];
const signed = ['Int8', 'Int16', 'Int32', 'UInt32'].map((type) => ['GENERIC', type, ({ at }) => [(at[0] * 11 - at[1] * 1009) * 37 + (type === 'UInt32' ? 1e8 : 0)]]);
const character = [position, normal, uv, islands, color, joints, weights];

// mesh gives every corner a point of its own, and leaves it to the encoder to join them.
function mesh(n, triangles, attributes) {
  const corners = triangles.flatMap((triangle) => triangle.map((at) => ({ n, at, first: triangle[0] })));
  return {
    indices: corners.map((_, i) => i),
    attributes: attributes.map(([kind, type, value]) => ({ kind, type, values: corners.map(value) })),
  };
}

function holed(n, share, attributes) {
  const random = generator(n);
  return mesh(n, grid(n, () => random() >= share), attributes);
}

// tangle has fins, doubled and reversed triangles, pinched vertices and triangles of no area.
function tangle(n, count, attributes) {
  const random = generator(count);
  const place = () => [Math.floor(random() * n), Math.floor(random() * n)];
  const triangles = grid(n, () => random() > 0.1);
  for (let i = 0; i < count; i++) {
    const [a, b, c] = triangles[Math.floor(random() * triangles.length)];
    triangles.push([[a, b, place()], [c, b, a], [a, b, c], [a, place(), place()], [a, a, b]][i % 5]);
  }
  return mesh(n, triangles, attributes);
}

const cloud = ({ attributes }) => ({ attributes });

exports.shapes = {
  triangle: () => mesh(4, grid(4).slice(0, 1), character),
  'small character': () => holed(7, 0.05, character),
  'small tangle': () => tangle(4, 15, [position, normal, uv, slits, ...signed]),
  'bare ring': () => holed(24, 0, [position]),
  'bare sieve': () => holed(24, 0.08, [position]),
  'bare tangle': () => tangle(22, 500, [position]),
  'positions last': () => holed(12, 0.02, [uv, normal, slits, position]),
  'whole positions': () => holed(12, 0.02, [['POSITION', 'Int16', (corner) => position[2](corner).map((x) => x * 999)], normal, uv]),
  character: () => holed(24, 0, character),
  crumbs: () => holed(36, 0.5, [position, normal, islands]),
  slits: () => holed(24, 0.01, [position, slits, normal, ...signed]),
  tangle: () => tangle(22, 500, character),
  'small cloud': () => cloud(holed(4, 0.1, [position, signed[0], color])),
  'bare cloud': () => cloud(holed(24, 0.5, [position])),
  cloud: () => cloud(holed(24, 0.5, [position, ...signed, normal, color])),
  'large ring': () => holed(200, 0.002, [position, normal, uv]),
};
