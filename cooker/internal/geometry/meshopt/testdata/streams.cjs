// Prints, as JSON, streams that npm's meshoptimizer encodes and what it decodes them to.
const { pathToFileURL } = require("node:url");

let state = 1;
const random = () => (state = (state * 48271) % 2147483647) / 2147483647;
const bytes = (array) => new Uint8Array(array.buffer);
const fill = (Type, length, value) => Type.from({ length }, (_, i) => value(i));

function unitVectors(count, size) {
  const values = fill(Float32Array, 4 * count, () => 2 * random() - 1);
  for (let i = 0; i < values.length; i += 4) {
    const length = Math.hypot(...values.subarray(i, i + size));
    for (let j = 0; j < size; j++) values[i + j] /= length;
  }
  return values;
}

function gridTriangles(count) {
  return fill(Uint32Array, 3 * count, (i) => {
    const quad = Math.floor(i / 6);
    return random() < 0.05 ? Math.floor(random() * count) : quad + [0, 1, 20, 20, 1, 21][i % 6];
  });
}

import(pathToFileURL(require.resolve("meshoptimizer"))).then(async ({ MeshoptEncoder: encoder, MeshoptDecoder: decoder }) => {
  await Promise.all([encoder.ready, decoder.ready]);
  const streams = [];
  const add = (Mode, Filter, Count, Stride, source) => {
    const want = new Uint8Array(Count * Stride);
    decoder.decodeGltfBuffer(want, Count, Stride, source, Mode, Filter);
    streams.push({ Mode, Filter, Count, Stride, Source: Buffer.from(source).toString("base64"), Want: Buffer.from(want).toString("base64") });
  };
  for (const count of [1, 15, 16, 17, 256, 257, 1000]) {
    const attributes = (filter, stride, data) => {
      for (const [level, version] of [[0, 0], [0, 1], [2, 1], [3, 1]]) {
        add("ATTRIBUTES", filter, count, stride, encoder.encodeVertexBufferLevel(data, count, stride, level, version));
      }
    };
    for (const stride of [4, 12, 36, 256]) {
      const words = (count * stride) / 4;
      attributes("NONE", stride, fill(Uint8Array, 4 * words, (i) => random() ** 4 * 2 ** (i % 9)));
      attributes("NONE", stride, bytes(fill(Uint16Array, 2 * words, (i) => (i * 300) / stride + random() * 9)));
      attributes("NONE", stride, bytes(fill(Uint32Array, words, (i) => (random() * 256) << (3 + (i % (stride / 4)) % 20))));
      attributes("EXPONENTIAL", stride, encoder.encodeFilterExp(fill(Float32Array, words, () => (random() - 0.5) * 10 ** (random() * 12 - 6)), count, stride, 15));
    }
    for (const [stride, bits] of [[4, 5], [4, 8], [8, 10], [8, 16]]) {
      attributes("OCTAHEDRAL", stride, encoder.encodeFilterOct(unitVectors(count, 3), count, stride, bits));
      attributes("COLOR", stride, encoder.encodeFilterColor(fill(Float32Array, 4 * count, random), count, stride, bits));
      attributes("QUATERNION", 8, encoder.encodeFilterQuat(unitVectors(count, 4), count, 8, bits));
    }
    const ordered = gridTriangles(count);
    encoder.reorderMesh(ordered, true, false);
    for (const indices of [gridTriangles(count), ordered, Uint32Array.from([...ordered, ...ordered])]) {
      for (const stride of [2, 4]) {
        add("TRIANGLES", "NONE", indices.length, stride, encoder.encodeIndexBuffer(bytes(indices), indices.length, 4));
        add("INDICES", "NONE", indices.length, stride, encoder.encodeIndexSequence(bytes(indices), indices.length, 4));
      }
    }
  }
  console.log(JSON.stringify(streams));
});
