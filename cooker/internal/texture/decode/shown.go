package decode

// AsShown returns a view of the image as a browser shows it: in sRGB if a PNG
// declares another gamma, and turned upright by its Exif orientation.
func (f *File) AsShown() *File {
	shown := *f
	if png, isPNG := f.codec.(*pngFile); isPNG && png.needsGamma() {
		shown.codec = rowsFunc(func() (Rows, error) { return png.rowsThrough(png.toSRGB()) })
	}
	return shown.turned(exifOrientation(f.exif))
}
