package shipping_test

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/asn1"
	"encoding/pem"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/galley/galley/cooker/internal/shipping"
)

func TestWhatGamesLoadShips(t *testing.T) {
	const loaded = ".b3d .tr .mts .conf .fs .vs .iqm .m3d .vox .xm .mod .qoa .tscn .tres .gdshader .po .svg .tmx .tsx .ldtk .fbx .pem .crt .db .pub"
	for extension := range strings.FieldsSeq(loaded) {
		if reason := shipping.ByName("a" + extension); reason != shipping.Ships {
			t.Errorf("%s is left out as %s", extension, reason)
		}
	}
}

func TestKeysByContent(t *testing.T) {
	must := func(data []byte, err error) string {
		if err != nil {
			t.Fatal(err)
		}
		return string(data)
	}
	armour := func(kind, der string) string {
		return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: []byte(der)}))
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		t.Fatal(err)
	}
	private := must(x509.MarshalPKCS8PrivateKey(key))
	public := must(x509.MarshalPKIXPublicKey(key.Public()))
	certificate := must(x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, key.Public(), key))
	armoured := armour("PRIVATE KEY", private)
	type encrypted struct {
		Cipher pkix.AlgorithmIdentifier
		Key    []byte
	}
	pbes2 := asn1.ObjectIdentifier{1, 2, 840, 113549, 1, 5, 13}
	cipher := map[string]string{"Proc-Type": "4,ENCRYPTED", "DEK-Info": "DES-EDE3-CBC,0123456789ABCDEF"}
	for name, data := range map[string]string{
		"der":           private,
		"sec1":          must(x509.MarshalECPrivateKey(key)),
		"pem":           armoured,
		"crlf":          "\ufeff" + strings.ReplaceAll(armoured, "\n", "\r\n"),
		"utf16":         must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(armoured))),
		"big-endian":    must(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(armoured))),
		"comment":       "# " + strings.ReplaceAll(armoured, "\n", "\n# "),
		"xml":           "<key>" + strings.ReplaceAll(armoured, "\n", "&#10;") + "</key>",
		"encrypted der": must(asn1.Marshal(encrypted{pkix.AlgorithmIdentifier{Algorithm: pbes2}, make([]byte, 1200)})),
		"encrypted pem": strconv.Quote(string(pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Headers: cipher, Bytes: make([]byte, 64)}))),
		"bundle":        armour("CERTIFICATE", certificate) + armoured,
		"openssh":       armour("OPENSSH PRIVATE KEY", private),
		"pgp":           armour("PGP PRIVATE KEY BLOCK", private),
		"string":        "key = " + strconv.Quote(armoured),
		"concatenated":  `key = "` + strings.ReplaceAll(armoured, "\n", "\\n\" +\n\t\""),
	} {
		if shipping.ByContent(name, []byte(data)) != shipping.Secret {
			t.Errorf("the key in %s ships", name)
		}
	}
	for name, data := range map[string]string{
		"roots.der":  certificate,
		"roots.pem":  armour("CERTIFICATE", certificate),
		"public.der": public,
		"public.key": armour("PUBLIC KEY", public),
		"pem.js":     `pem = "-----BEGIN PRIVATE KEY-----\n" + body + "\n-----END PRIVATE KEY-----"`,
	} {
		if reason := shipping.ByContent(name, []byte(data)); reason != shipping.Ships {
			t.Errorf("%s is left out as %s", name, reason)
		}
	}
}
