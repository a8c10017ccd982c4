package shipping

import (
	"path"
	"strings"
)

// These lists hold only what games do not load. A file that is wrongly shipped
// costs a download, and one that is wrongly left out breaks the game. Secrets are
// the exception, since a leak cannot be taken back.
//
// So the files of level editors and trackers (.tmx, .ldtk, .vox, .xm) and of
// interchange (.fbx, .dae, .svg) are not here.
var (
	byExtension = index(map[Reason]string{
		Authoring: `.blend .blend@ .max .ma .mb .c4d .lxo .hip .hiplc .hipnc .ztl .zpr .skp .3dm .wings .bbmodel .spp .sbs .tbscene
			.psd .psb .kra .krz .xcf .ora .pdn .sai .sai2 .procreate .afphoto .afdesign .afpub .ai .cdr .sketch .indd
			.aseprite .ase .pxo .pyxel .fla .xfl .spine .tps .sfd .glyphs .tiled-project
			.flp .als .rpp .rpp-bak .aup .aup3 .cpr .ptx .sesx .aep .prproj .drp .kdenlive`,
		ToolFile: `.import .uid .unwrap_cache .tiled-session .swatches .xmp .sfk .asd .pkf .reapeaks .lnk .rej`,
		Office: `.doc .docx .docm .dotx .xls .xlsx .xlsm .xlsb .ppt .pptx .pptm .odt .ods .odp .odg .pages .numbers
			.gdoc .gsheet .gslides .vsdx .pdf .rtf`,
		Secret: `.p12 .pfx .jks .jceks .bks .keystore .keychain .keychain-db .kdbx .ppk .p8 .pk8 .pvk .snk .pepk .env`,
	})
	// byName is for folders as well as files.
	byName = index(map[Reason]string{
		ToolFile: `__pycache__ $recycle.bin @eadir ehthumbs.db`,
		// Godot, Gradle and Flutter keep a keystore's password in the last four.
		Secret: `id_rsa id_dsa id_ecdsa id_ed25519 export_presets.cfg export_credentials.cfg keystore.properties key.properties`,
	})
)

func index(lists map[Reason]string) map[string]Reason {
	reasons := map[string]Reason{}
	for reason, list := range lists {
		for name := range strings.FieldsSeq(list) {
			reasons[name] = reason
		}
	}
	return reasons
}

// ByFolderName returns why all that a folder with a folded name holds is left out, if it is.
func ByFolderName(folded string) Reason { return byName[folded] }

// ByName returns why a file with a folded name is left out, if it is.
func ByName(folded string) Reason {
	extension := path.Ext(folded)
	// Blender numbers its backups: .blend1, .blend2.
	if strings.TrimRight(extension, "0123456789") == ".blend" {
		return Authoring
	}
	// A folder's icon on macOS, and the mark of a download that Windows leaves on Linux.
	if folded == "icon\r" || strings.HasSuffix(folded, ":zone.identifier") {
		return ToolFile
	}
	return max(byName[folded], byExtension[extension])
}
