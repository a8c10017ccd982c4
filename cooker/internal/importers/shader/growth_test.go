package shader

import (
	"fmt"
	"strings"
	"testing"
)

// chain writes sixty links, in which [1] is the last one's number and [2] this one's.
func chain(link string) string {
	var text strings.Builder
	for i := range 60 {
		fmt.Fprintf(&text, link+"\n", i, i+1)
	}
	return text.String()
}

func fragment(body string) string {
	return "@fragment fn main(@location(0) v: vec4f) -> @location(0) vec4f {\n" + body + "}\n"
}

func TestALongChainOfLetsCooks(t *testing.T) {
	text := fragment("let a0 = v;\n" + chain("let a%[2]d = a%[1]d + v * sin(a%[1]d);") + "var b = array(v, v); let p = &b[i32(a59.x + a59.y)];\nreturn a60 + *p;")
	bounded, err := boundGrowth(text)
	if err != nil || strings.Count(bounded, "var a") != 5 || !strings.Contains(bounded, "let p") || strings.ReplaceAll(bounded, "var a", "let a") != text {
		t.Fatalf("%v:\n%s", err, bounded)
	}
	if cooked := mustCook(t, text); cooked.Find("main") == nil {
		t.Error("the entry point is missing")
	}
}

func TestOtherDoublingChainsAreRefusedAtTheirLine(t *testing.T) {
	for want, text := range map[string]string{
		"2: at most 12 swizzles":                      fragment("return (v" + strings.Repeat(".wzyx", 7) + ")" + strings.Repeat(".wzyx", 6) + ";"),
		"18: written out in full, a const may use at": fragment("const a0 = 1.0;\n" + chain("const a%[2]d = a%[1]d + a%[1]d;") + "return v * a60;"),
		"1: written out in full, a struct may use at": chain("struct S%[1]d { a: S%[2]d, b: S%[2]d }") + "struct S60 { a: f32 }" + fragment("return v;"),
	} {
		if _, err := cook(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
