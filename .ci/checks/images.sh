#!/bin/sh
# Compares our decoders with Pillow, on the corpus's images and on the
# kinds of JPEG, TGA and PNG that Pillow, libjpeg and zlib can write. Pillow must also
# read the PNG files that we write. OpenImageIO judges Radiance and OpenEXR.
set -eu
/usr/bin/python3 -c 'import PIL' 2>/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq python3-pil
command -v cjpeg >/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq libjpeg-turbo-progs
command -v oiiotool >/dev/null || apt-get -o DPkg::Lock::Timeout=300 install -y -qq openimageio-tools
PYTHON=/usr/bin/python3 go test -tags ci -count=1 -run 'AgainstPillow|AgainstOpenImageIO' -v ./cooker/internal/texture/decode ./internal/export/png
