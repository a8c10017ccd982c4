// Prints, as a line of JSON each, the triangle primitives of the glTF files that
// it is given, with the tangents that npm's mikktspace makes for their corners.
const fs = require("node:fs");
const path = require("node:path");
const { generateTangents } = require("mikktspace");

const arrays = { 5121: Uint8Array, 5123: Uint16Array, 5125: Uint32Array, 5126: Float32Array };
const widths = { SCALAR: 1, VEC2: 2, VEC3: 3 };
const base64 = (array) => Buffer.from(array.buffer).toString("base64");

for (const file of process.argv.slice(2)) {
  const data = fs.readFileSync(file);
  const jsonEnd = file.endsWith(".glb") ? 20 + data.readUInt32LE(12) : 0;
  const doc = JSON.parse(jsonEnd ? data.subarray(20, jsonEnd) : data);
  const buffers = doc.buffers.map((b) => (b.uri ? fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(b.uri))) : data.subarray(jsonEnd + 8)));
  const read = (index) => {
    const accessor = doc.accessors[index], view = doc.bufferViews[accessor.bufferView];
    const Type = arrays[accessor.componentType], size = widths[accessor.type] * Type.BYTES_PER_ELEMENT;
    const bytes = new Uint8Array(size * accessor.count);
    for (let i = 0; i < accessor.count; i++) {
      const at = (view.byteOffset ?? 0) + (accessor.byteOffset ?? 0) + i * (view.byteStride ?? size);
      buffers[view.buffer].copy(bytes, i * size, at, at + size);
    }
    return new Type(bytes.buffer);
  };
  for (const primitive of doc.meshes.flatMap((mesh) => mesh.primitives)) {
    const used = ["POSITION", "NORMAL", "TEXCOORD_0"].map((name) => primitive.attributes[name]);
    if ((primitive.mode ?? 4) != 4 || primitive.indices == null || used.some((i) => doc.accessors[i]?.componentType != 5126)) continue;
    const indices = Uint32Array.from(read(primitive.indices));
    const [positions, normals, uvs] = used.map(read);
    const corners = (values, width) => {
      const expanded = new Float32Array(width * indices.length);
      indices.forEach((v, i) => expanded.set(values.subarray(v * width, (v + 1) * width), i * width));
      return expanded;
    };
    const tangents = generateTangents(corners(positions, 3), corners(normals, 3), corners(uvs, 2));
    const encoded = Object.entries({ indices, positions, normals, uvs, tangents }).map(([name, array]) => [name, base64(array)]);
    console.log(JSON.stringify({ file: path.basename(file), ...Object.fromEntries(encoded) }));
  }
}
