package render

import (
	"fmt"

	"github.com/galley/galley/formats/asset"
	"github.com/galley/galley/formats/blob"
	"github.com/galley/galley/formats/ktx2"
	"github.com/galley/galley/runtime/load"
	"github.com/galley/galley/runtime/render/gpu"
	"github.com/galley/galley/vfs"
)

// uploaded is an asset on the GPU. It holds no view of the bytes that it came from.
type uploaded interface {
	release(*gpu.Device)
}

// cache keeps the last good version of each asset of one kind.
type cache[Key load.Key, Value uploaded] map[Key]*cached[Value]

type cached[Value uploaded] struct {
	value *Value
	// version is that which was last tried, whether it was good or not, in checked.
	version asset.Hash
	checked *vfs.Snapshot
}

// get returns the asset's last good version, or nil if there has been none.
func (c *cache[Key, Value]) get(r *Renderer, key Key, find func(Key) (vfs.Entry, error), upload func(vfs.Entry, *Value) (*Value, error)) *Value {
	slot := (*c)[key]
	if slot == nil {
		slot = new(cached[Value])
		if *c == nil {
			*c = cache[Key, Value]{}
		}
		(*c)[key] = slot
	}
	if slot.checked == r.assets {
		return slot.value
	}
	entry, err := find(key)
	version := versionOf(entry, err)
	slot.checked = r.assets
	if version == slot.version {
		return slot.value
	}
	slot.version = version
	var fresh *Value
	if err == nil {
		fresh, err = upload(entry, slot.value)
	}
	if err != nil {
		r.warn(err)
		return slot.value
	}
	if slot.value != nil {
		(*slot.value).release(r.device)
	}
	slot.value = fresh
	return fresh
}

// versionOf identifies an asset's bytes and references, or the reason that it has none.
func versionOf(entry vfs.Entry, err error) asset.Hash {
	if err != nil {
		return asset.Sum([]byte(err.Error()))
	}
	item, _ := entry.Item() // Reading the bytes reports the same error.
	return asset.Sum(append(item.Hash[:], blob.Bytes(item.Refs)...))
}

func (c cache[Key, Value]) release(device *gpu.Device) {
	for _, slot := range c {
		if slot.value != nil {
			(*slot.value).release(device)
		}
	}
}

func (r *Renderer) findID(id asset.ID) (vfs.Entry, error) { return load.Entry(r.assets, id) }

// about names the asset that an error is about.
func about(entry vfs.Entry, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s: %w", entry.Layer().Name, entry.Path(), err)
}

type texture struct {
	gpu.Texture
	format ktx2.Format
}

func (t texture) release(device *gpu.Device) { device.ReleaseTexture(&t.Texture) }

func (r *Renderer) texture(ref asset.Ref) *texture {
	find := func(ref asset.Ref) (vfs.Entry, error) { return load.Entry(r.assets, ref) }
	return r.textures.get(r, ref, find, func(entry vfs.Entry, _ *texture) (*texture, error) {
		cooked, err := load.Texture(r.assets, ref)
		if err != nil {
			return nil, err
		}
		made, err := r.device.NewTexture(cooked)
		return &texture{made, cooked.Format}, about(entry, err)
	})
}

// slotTexture returns what a reference slot points to, or nil.
func (r *Renderer) slotTexture(refs []asset.Ref, slot int32) *gpu.Texture {
	if slot < 0 || int(slot) >= len(refs) || refs[slot].ID.IsZero() {
		return nil
	}
	if t := r.texture(refs[slot]); t != nil {
		return &t.Texture
	}
	return nil
}
