// Says what a glTF document holds beside geometry, in a form that does not depend
// on how its lists are numbered, so that a source and its export can be compared.

// These say how a file is packed, or are converted to what glTF has without them.
const CONSUMED = /meshopt|quantization|pbrSpecularGlossiness|animation_pointer/;

// The defaults of the KHR_materials extensions that are not zero, from their schemas.
const DEFAULTS = {
  specularFactor: 1, specularColorFactor: [1, 1, 1], ior: 1.5, attenuationColor: [1, 1, 1], sheenColorFactor: [0, 0, 0], emissiveStrength: 1,
  iridescenceIor: 1.3, iridescenceThicknessMinimum: 100, iridescenceThicknessMaximum: 400, diffuseTransmissionColorFactor: [1, 1, 1],
};

const single = (value) => JSON.stringify(value, (_, x) => (typeof x === 'number' ? Math.fround(x) : x));
const sorted = (object) => Object.entries(object ?? {}).sort(([a], [b]) => (a < b ? -1 : 1));

function extrasOf(owner) {
  const { targetNames, ...rest } = owner.extras ?? {};
  return Object.keys(rest).length > 0 ? JSON.stringify(owner.extras) : undefined;
}

function textureOf(json, use) {
  const sampler = json.samplers?.[json.textures[use.index].sampler] ?? {};
  const moved = use.extensions?.KHR_texture_transform ?? {};
  const place = [moved.texCoord ?? use.texCoord ?? 0, moved.offset ?? [0, 0], moved.rotation ?? 0, moved.scale ?? [1, 1]];
  return [use.scale ?? 1, place, sampler.wrapS ?? 10497, sampler.wrapT ?? 10497];
}

function materialOf(json, index) {
  const material = json.materials?.[index] ?? {};
  const extensions = sorted(material.extensions).filter(([name]) => !CONSUMED.test(name)).map(([name, fields]) => {
    const given = sorted(fields).filter(([key, value]) => single(value) !== single(DEFAULTS[key] ?? 0));
    return [name, ...given.map(([key, value]) => [key, key.endsWith('Texture') ? textureOf(json, value) : value])];
  });
  return [material.name || undefined, extrasOf(material), extensions.filter((fields) => single(fields) !== '["KHR_materials_emissive_strength"]')];
}

function primitiveOf(json, primitive) {
  const mappings = primitive.extensions?.KHR_materials_variants?.mappings ?? [];
  const variants = json.extensions?.KHR_materials_variants?.variants.map(({ name }, i) => {
    return [name, materialOf(json, mappings.find((m) => m.variants.includes(i))?.material ?? primitive.material)];
  });
  return [extrasOf(primitive), materialOf(json, primitive.material), variants];
}

function nodeOf(json, index) {
  const node = json.nodes[index], mesh = json.meshes?.[node.mesh], camera = json.cameras?.[node.camera];
  const own = [
    extrasOf(node), node.extensions?.KHR_node_visibility?.visible === false || undefined,
    mesh?.primitives.some((p) => p.attributes.POSITION !== undefined) && [extrasOf(mesh), mesh.primitives.map((p) => primitiveOf(json, p))],
    camera && [camera.name || undefined, extrasOf(camera), camera.type, sorted(camera[camera.type])],
  ];
  const below = (node.children ?? []).flatMap((child) => nodeOf(json, child));
  return own.some(Boolean) ? [single([node.name || undefined, ...own]), ...below] : below;
}

module.exports = function kept(json) {
  const scenes = [...(json.scenes ?? [])];
  scenes.unshift(...scenes.splice(json.scene ?? 0, 1));
  const packet = json.extensions?.KHR_xmp_json_ld?.packets[json.asset.extensions?.KHR_xmp_json_ld?.packet];
  return [
    single([json.asset.copyright || undefined, extrasOf(json), extrasOf(json.asset), packet]),
    single((json.animations ?? []).map(extrasOf)),
    ...scenes.flatMap((scene) => [single([scene.name || undefined, extrasOf(scene)]), ...(scene.nodes ?? []).flatMap((root) => nodeOf(json, root)).sort()]),
  ];
};
