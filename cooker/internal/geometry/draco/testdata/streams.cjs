// Prints Draco streams as lines of JSON, each with digests of what Google's
// decoder makes of it. With no arguments they are meshes that are encoded here.
// With "--samples" they are the few that samples.jsonl holds. Otherwise the
// arguments are .gltf, .glb and .drc files.
const crypto = require('crypto');
const fs = require('fs');
const path = require('path');
const { shapes } = require('./shapes.cjs');

// The build for glTF has no point clouds, so those are left to the full one.
let forMeshes, forClouds;

const digest = (array) => crypto.createHash('sha256').update(array).digest('hex').slice(0, 16);

function print(name, source) {
  const isCloud = source[7] === 0;
  const { decoding } = isCloud ? forClouds : forMeshes;
  const decoder = new decoding.Decoder();
  const mesh = isCloud ? new decoding.PointCloud() : new decoding.Mesh();
  const status = decoder[isCloud ? 'DecodeArrayToPointCloud' : 'DecodeArrayToMesh'](source, source.length, mesh);
  const copy = (size, fill) => {
    const pointer = decoding._malloc(size);
    fill(size, pointer);
    const result = digest(decoding.HEAPU8.subarray(pointer, pointer + size));
    decoding._free(pointer);
    return result;
  };
  // Want is null if Google's decoder refuses the stream.
  let want = null;
  if (status.ok()) {
    want = { indices: isCloud ? digest('') : copy(12 * mesh.num_faces(), (size, to) => decoder.GetTrianglesUInt32Array(mesh, size, to)) };
    for (let i = 0; i < mesh.num_attributes(); i++) {
      const attribute = decoder.GetAttribute(mesh, i);
      const type = attribute.data_type();
      const [Values, code] = {
        1: [Int8Array, 'INT8'], 2: [Uint8Array, 'UINT8'], 3: [Int16Array, 'INT16'], 4: [Uint16Array, 'UINT16'],
        5: [Int32Array, 'INT32'], 6: [Uint32Array, 'UINT32'], 9: [Float32Array, 'FLOAT32'],
      }[type];
      const count = mesh.num_points() * attribute.num_components();
      const pointer = decoding._malloc(4 * count);
      decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, decoding['DT_' + code], count * Values.BYTES_PER_ELEMENT, pointer);
      const label = `${attribute.unique_id()} ${type} ${attribute.num_components()} ${Boolean(attribute.normalized())}`;
      want[label] = digest(Float32Array.from(new Values(decoding.HEAPU8.buffer, pointer, count)));
      decoding._free(pointer);
    }
  }
  decoding.destroy(mesh);
  decoding.destroy(decoder);
  console.log(JSON.stringify({ name, source: Buffer.from(source).toString('base64'), want }));
}

// encode quantizes floats to a number of bits, or not at all if that is 0.
function encode(name, { speed, bits, metadata }) {
  const shape = shapes[name]();
  const isCloud = !shape.indices;
  const { encoding } = isCloud ? forClouds : forMeshes;
  const builder = isCloud ? new encoding.PointCloudBuilder() : new encoding.MeshBuilder();
  const mesh = isCloud ? new encoding.PointCloud() : new encoding.Mesh();
  if (!isCloud) builder.AddFacesToMesh(mesh, shape.indices.length / 3, Uint32Array.from(shape.indices));
  for (const { kind, type, values } of shape.attributes) {
    const array = globalThis[type.replace('Float', 'Float32').replace('UInt', 'Uint') + 'Array'].from(values.flat());
    const id = builder[`Add${type}Attribute`](mesh, encoding[kind], values.length, values[0].length, array);
    if (kind === 'COLOR') builder.SetNormalizedFlagForAttribute(mesh, id, true);
    if (metadata) builder.SetMetadataForAttribute(mesh, id, note(encoding));
  }
  if (metadata) builder.AddMetadata(mesh, note(encoding));
  const encoder = new encoding.Encoder();
  encoder.SetSpeedOptions(speed, speed);
  if (bits) for (const kind of ['POSITION', 'NORMAL', 'TEX_COORD', 'COLOR', 'GENERIC']) encoder.SetAttributeQuantization(encoding[kind], bits);
  const output = new encoding.DracoInt8Array();
  const length = isCloud ? encoder.EncodePointCloudToDracoBuffer(mesh, false, output) : encoder.EncodeMeshToDracoBuffer(mesh, output);
  if (length <= 0) throw new Error(`${name} cannot be encoded at speed ${speed} with ${bits} bits`);
  print(`${name}, speed ${speed}, ${bits} bits`, Int8Array.from({ length }, (_, i) => output.GetValue(i)));
  for (const object of [builder, mesh, encoder, output]) encoding.destroy(object);
}

function note(encoding) {
  const metadata = new encoding.Metadata();
  new encoding.MetadataBuilder().AddStringEntry(metadata, 'note', 'long '.repeat(30));
  return metadata;
}

function printFile(file) {
  const data = fs.readFileSync(file);
  if (file.endsWith('.drc')) return print(file, data);
  const end = data.toString('latin1', 0, 4) === 'glTF' ? 20 + data.readUInt32LE(12) : 0;
  const gltf = JSON.parse(end ? data.subarray(20, end) : data);
  const read = ({ uri }) => {
    if (!uri) return data.subarray(end + 8);
    return uri.startsWith('data:') ? Buffer.from(uri.split(',')[1], 'base64') : fs.readFileSync(path.join(path.dirname(file), decodeURIComponent(uri)));
  };
  const buffers = [];
  for (const primitive of gltf.meshes.flatMap((mesh) => mesh.primitives)) {
    const index = primitive.extensions?.KHR_draco_mesh_compression?.bufferView;
    if (index === undefined) continue;
    const { buffer, byteOffset = 0, byteLength } = gltf.bufferViews[index];
    buffers[buffer] ??= read(gltf.buffers[buffer]);
    print(`${file}, view ${index}`, buffers[buffer].subarray(byteOffset, byteOffset + byteLength));
  }
}

async function main(args) {
  const load = async (draco) => ({ encoding: await draco.createEncoderModule(), decoding: await draco.createDecoderModule() });
  forMeshes = await load(require('draco3dgltf'));
  forClouds = await load(require('draco3d'));
  if (args[0] === '--samples') {
    for (const speed of [0, 3, 5, 7, 10]) encode('small character', { speed, bits: 8, metadata: speed === 5 });
    encode('small tangle', { speed: 5, bits: 0 });
    encode('small tangle', { speed: 1, bits: 20 });
    encode('bare sieve', { speed: 0, bits: 5 });
    for (const speed of [0, 7, 9, 10]) encode('small cloud', { speed, bits: 6 });
  } else if (args.length > 0) {
    args.forEach(printFile);
  } else {
    for (const name of Object.keys(shapes)) {
      const large = name.startsWith('large');
      for (const speed of large ? [0, 3, 7, 10] : Array(11).keys()) {
        for (const bits of large ? [16] : [0, 2, 7, 12, 20]) encode(name, { speed, bits, metadata: bits === 7 });
      }
    }
  }
}

main(process.argv.slice(2));
