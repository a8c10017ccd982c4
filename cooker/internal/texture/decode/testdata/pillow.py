"""Usage: pillow.py CORPUS OUT

Adds images to OUT, and beside each image there the RGBA bytes that Pillow decodes.
"""
import hashlib
import pathlib
import sys

from PIL import Image

corpus, out = map(pathlib.Path, sys.argv[1:])

for folder in "gltf", "kits", "sprites", "textures/formats", "textures/game", "textures/pngsuite":
    paths = [path for path in sorted((corpus / folder).rglob("*")) if path.suffix.lower() in (".png", ".jpg", ".jpeg", ".tga")]
    if not paths:
        sys.exit(f"the corpus has no image in {folder}")
    for path in paths:
        data = path.read_bytes()
        (out / f"{hashlib.sha1(data).hexdigest()[:8]}{path.suffix}").write_bytes(data)

# Pillow leaves white in a PSD's soft edges, so only an opaque one is compared.
for path in sorted((corpus / "images").rglob("*")):
    if path.suffix in (".webp", ".bmp", ".gif", ".tif") or path.name == "clipping.psd":
        (out / path.name).write_bytes(path.read_bytes())

photo = Image.open(corpus / "textures/formats/video-001.jpeg").convert("RGB")
for width, height in (1, 1), (7, 19), (17, 8), photo.size:
    picture = photo.crop((0, 0, width, height))
    for progressive in False, True:
        stem = f"{width}x{height}-progressive{progressive}"
        for subsampling in 0, 1, 2:
            for quality in 20, 100:
                picture.save(out / f"{stem}-{subsampling}-{quality}.jpg", progressive=progressive, subsampling=subsampling, quality=quality)
        for mode in "L", "CMYK":
            picture.convert(mode).save(out / f"{stem}-{mode}.jpg", progressive=progressive)

cut_out = Image.open(corpus / "textures/formats/shrub_reference.png")
for mode in "L", "LA", "P", "RGB", "RGBA":
    picture = cut_out.convert(mode) if mode != "P" else cut_out.convert("RGB").quantize()
    picture.save(out / f"{mode}.png", optimize=True)
    for rle in False, True:
        for orientation in 1, -1:
            picture.save(out / f"{mode}-rle{rle}{orientation}.tga", rle=rle, orientation=orientation)

for path in list(out.iterdir()):
    data = path.read_bytes()
    # Pillow clips 16-bit grey, and compares a colour key at 8 bits whatever
    # the depth. The Go tests check those files against image/png.
    if data.startswith(b"\x89PNG") and data[25] in (0, 2) and data[24] != 8 and (b"tRNS" in data or data[24:26] == b"\x10\0"):
        path.unlink()
    else:
        path.with_name(path.name + ".rgba").write_bytes(Image.open(path).convert("RGBA").tobytes())
