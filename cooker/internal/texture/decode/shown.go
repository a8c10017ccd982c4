package decode

// AsShown returns a view of the image as a browser shows it: in sRGB if a PNG
// declares another gamma or an EXR other primaries, and turned upright by its Exif orientation.
func (f *File) AsShown() *File {
	if f.primaries != nil {
		return f.inBT709()
	}
	shown := *f
	if png, isPNG := f.codec.(*pngFile); isPNG && png.needsGamma() {
		shown.codec = rowsFunc(func() (Rows, error) { return png.rowsThrough(png.toSRGB()) })
	}
	return shown.turned(exifOrientation(f.exif))
}
