// Stands in for three.js's DRACOLoader, which needs a browser's workers.
exports.newLoader = async (THREE) => {
  const draco = await require('draco3dgltf').createDecoderModule();
  const copy = (Values, count, fill) => {
    const size = count * Values.BYTES_PER_ELEMENT;
    const pointer = draco._malloc(size);
    fill(size, pointer);
    const values = new Values(draco.HEAPU8.buffer, pointer, count).slice();
    draco._free(pointer);
    return values;
  };
  return {
    preload() {},
    decodeDracoFile(data, done, ids, arrays) {
      const decoder = new draco.Decoder();
      const mesh = new draco.Mesh();
      decoder.DecodeArrayToMesh(new Int8Array(data), data.byteLength, mesh);
      const geometry = new THREE.BufferGeometry();
      const indices = copy(Uint32Array, 3 * mesh.num_faces(), (size, to) => decoder.GetTrianglesUInt32Array(mesh, size, to));
      geometry.setIndex(new THREE.BufferAttribute(indices, 1));
      for (const [name, id] of Object.entries(ids)) {
        const attribute = decoder.GetAttributeByUniqueId(mesh, id);
        const type = draco['DT_' + arrays[name].replace('Array', '').toUpperCase()];
        const fill = (size, to) => decoder.GetAttributeDataArrayForAllPoints(mesh, attribute, type, size, to);
        const values = copy(globalThis[arrays[name]], mesh.num_points() * attribute.num_components(), fill);
        geometry.setAttribute(name, new THREE.BufferAttribute(values, attribute.num_components()));
      }
      draco.destroy(mesh);
      draco.destroy(decoder);
      done(geometry);
    },
  };
};
