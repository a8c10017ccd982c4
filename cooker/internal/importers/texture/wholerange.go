package texture

// hasWholeRangeZ reports whether a texel is a unit normal if its blue runs from
// 0 to 1, and not from -1, as 3ds Max and some older tools write it. A steep
// slope then has little blue, but its Z is the one that X and Y imply, so
// keeping only those loses nothing.
func hasWholeRangeZ(texel [4]byte) bool {
	const one = 255 * 255
	x, y, z := 2*int(texel[0])-255, 2*int(texel[1])-255, int(texel[2])
	length := x*x + y*y + z*z
	return length > one*9/10 && length < one*11/10
}
