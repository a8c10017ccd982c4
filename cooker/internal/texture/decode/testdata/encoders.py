"""Usage: encoders.py CORPUS OUT

Fills OUT with the JPEGs that libjpeg's own tools write and the PNGs that zlib
does, in forms that Pillow reads and cannot write.
"""
import io
import pathlib
import struct
import subprocess
import sys
import zlib

from PIL import Image

corpus, out = map(pathlib.Path, sys.argv[1:])
photo = Image.open(corpus / "textures/formats/video-001.jpeg").convert("RGB")


def encoded(picture, kind, **options):
    file = io.BytesIO()
    picture.save(file, kind, **options)
    return file.getvalue()


def run(command, data):
    return subprocess.run(command.split(), input=data, capture_output=True, check=True, cwd=out).stdout


(out / "separate").write_text("2; 0; 1;")
(out / "paired").write_text("0; 1 2;")
forms = ["", "-progressive", "-restart 1B", "-restart 3B -progressive", "-restart 1 -scans separate", "-scans paired -optimize", "-quality 3"]
# libjpeg interpolates only these, and so agrees with us only on these.
samplings = ["1x1", "2x1", "1x2", "2x2", "2x2,2x1,1x2", "1x1,2x2,2x2"]
for size in (17, 33), photo.size:
    plain = encoded(photo.crop((0, 0, *size)), "PPM")
    for i, options in enumerate([f"-sample {s}" for s in samplings] + ["-rgb", "-grayscale -sample 2x2"]):
        for j, form in enumerate(forms):
            if "gray" not in options or "scans" not in form:
                (out / f"cjpeg-{size[0]}-{i}-{j}.jpg").write_bytes(run(f"cjpeg {options} {form}", plain))

# Colour that changes slowly looks the same however it is scaled up.
smooth = Image.merge("YCbCr", [photo.convert("L").point(lambda v: 64 + v // 2)] + [
    Image.linear_gradient("L").rotate(turn).resize(photo.size).point(lambda v: 112 + v // 8) for turn in (0, 90)]).convert("RGB")
for sampling in "4x1", "1x4", "4x2", "2x4", "3x1", "3x2", "1x3":
    for j, form in enumerate(forms):
        (out / f"cjpeg-{sampling}-{j}.jpg").write_bytes(run(f"cjpeg -sample {sampling} {form.replace('-quality 3', '')}", encoded(smooth, "PPM")))
for script in "separate", "paired":
    (out / script).unlink()

# A camera's file: an orientation, a thumbnail that is a JPEG too, and a tail.
exif = Image.Exif()
exif[0x0112] = 6
thumbnail = encoded(photo.resize((16, 16)), "JPEG")
for progressive in False, True:
    camera = encoded(photo, "JPEG", exif=exif.tobytes() + thumbnail, icc_profile=b"\xff\xd9" * 50000, progressive=progressive)
    (out / f"camera-{progressive}.jpg").write_bytes(camera[:-2] + b"\xff\xff\xff\xd9" + thumbnail + bytes(99))
inks = encoded(photo.convert("CMYK"), "JPEG")
transform = inks.index(b"Adobe") + 11
(out / "ycck.jpg").write_bytes(run("jpegtran -progressive -restart 2", inks[:transform] + b"\2" + inks[transform + 1:]))


def chunk(name, body):
    return struct.pack(">I", len(body)) + name + body + struct.pack(">I", zlib.crc32(name + body))


cut_out = Image.open(corpus / "textures/game/alpha_shrub_sorrel_01_color_1k.png").crop((300, 300, 601, 501))
whole = encoded(cut_out, "PNG")
header, stream, at = whole[:33], b"", 33
while at < len(whole):
    size, name = struct.unpack_from(">I4s", whole, at)
    stream += whole[at + 8:at + 8 + size] if name == b"IDAT" else b""
    at += 12 + size
rows = zlib.decompress(stream)
for strategy in zlib.Z_DEFAULT_STRATEGY, zlib.Z_FILTERED, zlib.Z_HUFFMAN_ONLY, zlib.Z_RLE, zlib.Z_FIXED:
    for level in range(10):
        deflate = zlib.compressobj(level, zlib.DEFLATED, 15 - level % 7, 9 - level % 9, strategy)
        flush = [zlib.Z_NO_FLUSH, zlib.Z_SYNC_FLUSH, zlib.Z_PARTIAL_FLUSH, zlib.Z_FULL_FLUSH][(level + strategy) % 4]
        stream = b"".join(deflate.compress(rows[i:i + 999]) + deflate.flush(flush) for i in range(0, len(rows), 999)) + deflate.flush()
        step = 1 if level == 9 else 7 ** (1 + level % 5)
        data = b"".join(chunk(b"IDAT", stream[i:i + step]) for i in range(0, len(stream), step))
        (out / f"zlib-{strategy}-{level}.png").write_bytes(header + chunk(b"IDAT", b"") + data + chunk(b"IEND", b"") + b"tail")
(out / "bad-text.png").write_bytes(whole[:-12] + chunk(b"tEXt", b"a\0b")[:-4] + bytes(4) + whole[-12:])
for default_image in False, True:
    cut_out.save(out / f"animated-{default_image}.png", save_all=True, append_images=[cut_out.rotate(90), cut_out.rotate(180)], default_image=default_image)
