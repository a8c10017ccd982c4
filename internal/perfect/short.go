package perfect

// IsShort reports whether a name has from 16 bytes to too few to fill the 40 of a slot.
func IsShort(name []byte) bool { return len(name) >= 16 && len(name) < 40 }

// StartsShort reports whether a name of 16 to 40 bytes starts text.
//
// A comparison of strings is a call, which the short way of a look-up avoids. One
// of 16 bytes is a few instructions, and three of those cover any such name: its
// first 16 bytes, its last 16, which may overlap them, and past 32 those between.
func StartsShort(text *[40]byte, name []byte) bool {
	n := len(name)
	return same((*[16]byte)(name), (*[16]byte)(text[:])) && same((*[16]byte)(name[n-16:]), (*[16]byte)(text[n-16:n])) &&
		(n <= 32 || same((*[16]byte)(name[16:]), (*[16]byte)(text[16:])))
}

// same takes pointers, since the compiler copies arrays that it converts.
func same(a, b *[16]byte) bool { return *a == *b }
