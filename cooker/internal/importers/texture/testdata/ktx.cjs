// Usage: node ktx.cjs VK_FORMAT WIDTH HEIGHT [FACES] < FILE.ktx2
//
// Checks the file, and prints its levels' bytes, largest first.
const assert = require("node:assert");
const ktx = require("ktx-parse");

const [name, width, height, faces = 1] = process.argv.slice(2);
const file = ktx.read(new Uint8Array(require("node:fs").readFileSync(0)));
const descriptor = file.dataFormatDescriptor[0];
const model = name.startsWith("BC") ? name.slice(0, 3) : "RGBSDA";

assert.equal(file.vkFormat, ktx["VK_FORMAT_" + name]);
assert.deepEqual([file.pixelWidth, file.pixelHeight, file.pixelDepth, file.faceCount], [width, height, 0, faces]);
assert.equal(descriptor.colorModel, ktx["KHR_DF_MODEL_" + model] ?? { BC1: 128, BC2: 129, BC3: 130, BC4: 131, BC5: 132, BC6: 133, BC7: 134 }[model]);
assert.equal(descriptor.transferFunction, name.includes("SRGB") ? ktx.KHR_DF_TRANSFER_SRGB : ktx.KHR_DF_TRANSFER_LINEAR);
assert.equal(descriptor.samples.reduce((bits, sample) => bits + sample.bitLength + 1, 0), 8 * descriptor.bytesPlane[0]);
assert.equal(file.keyValue.KTXwriter, "Galley");
assert.equal(file.keyValue["galley.loss"].length, 16);
for (const level of file.levels) process.stdout.write(level.levelData);
