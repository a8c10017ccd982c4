// Package gpu is the only package that touches SDL. It gives the renderer
// buffers, textures, pipelines and passes of draws, on Vulkan or on Metal, and
// gives a game a window.
//
// A process has one Device at a time, which belongs to the goroutine that
// opened it. On macOS that must be the main goroutine.
package gpu

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"sync"
	"unsafe"

	"github.com/Zyko0/go-sdl3/sdl"
	puregogen "github.com/Zyko0/purego-gen"
	"github.com/ebitengine/purego"
)

// DebugVariable names the environment variable that, set to 1, turns on the
// driver's validation.
const DebugVariable = "GALLEY_GPU_DEBUG"

// ErrNoDriver is wrapped by the error for a machine that cannot draw.
var ErrNoDriver = errors.New("no GPU driver was found")

var advice = map[string]string{
	"linux":   "install a Vulkan driver: on Debian and Ubuntu `apt install mesa-vulkan-drivers`, which also draws without a GPU",
	"windows": "install the graphics card maker's current driver, which has Vulkan 1.1",
	"darwin":  "drawing needs a Mac with Metal",
}

// exclusive is held while SDL is loaded.
var exclusive sync.Mutex

// Device is a GPU.
type Device struct {
	device  *sdl.GPUDevice
	library library
	// staging has a buffer for uploads of each power of two.
	staging  [keptStaging]*sdl.GPUTransferBuffer
	samplers map[Sampler]*sdl.GPUSampler
}

// Open opens a device that draws off screen, and needs no display.
func Open() (*Device, error) {
	d, err := load()
	if err != nil {
		return nil, err
	}
	if runtime.GOOS == "linux" {
		_ = sdl.SetHintWithPriority("SDL_VIDEO_DRIVER", "offscreen", sdl.HINT_OVERRIDE)
	}
	if err = sdl.Init(sdl.INIT_VIDEO); err == nil {
		err = d.create()
	}
	if err != nil {
		d.Close()
		return nil, err
	}
	return d, nil
}

func debugging() bool { return os.Getenv(DebugVariable) == "1" }

func load() (*Device, error) {
	exclusive.Lock()
	runtime.LockOSThread() // SDL keeps its errors and its command pools by thread.
	library, err := unpack()
	if err != nil {
		runtime.UnlockOSThread()
		exclusive.Unlock()
		return nil, err
	}
	d := &Device{library: library, samplers: map[Sampler]*sdl.GPUSampler{}}
	_ = sdl.SetHint("SDL_NO_SIGNAL_HANDLERS", "1")
	_ = sdl.SetHint("SDL_LOGGING", "*=error")
	if debugging() {
		_ = sdl.SetHint("SDL_LOGGING", "gpu=info,*=error")
	}
	return d, nil
}

func (d *Device) create() error {
	properties, err := sdl.NewProperties(map[string]any{
		sdl.PROP_GPU_DEVICE_CREATE_SHADERS_SPIRV_BOOLEAN: true,
		sdl.PROP_GPU_DEVICE_CREATE_SHADERS_MSL_BOOLEAN:   true,
		sdl.PROP_GPU_DEVICE_CREATE_DEBUGMODE_BOOLEAN:     debugging(),
	})
	if err != nil {
		return err
	}
	defer properties.Destroy()
	if runtime.GOOS != "darwin" {
		if err := askForVulkan(properties); err != nil {
			return err
		}
	}
	if d.device, err = sdl.CreateGPUDeviceWithProperties(properties); d.device == nil {
		return fmt.Errorf("%w (%w)\n  %s", ErrNoDriver, err, advice[runtime.GOOS])
	}
	return nil
}

// vulkanFeatures is a VkPhysicalDeviceFeatures. Its first field is
// robustBufferAccess, which keeps a shader's reads inside its buffers.
var vulkanFeatures = [55]uint32{0: 1}

// vulkanOptions is an SDL_GPUVulkanOptions. SPIR-V 1.3 needs Vulkan 1.1.
var vulkanOptions = struct {
	apiVersion uint32
	_          uintptr
	features   *[55]uint32
	_          [4]uintptr
}{apiVersion: 1<<22 | 1<<12, features: &vulkanFeatures}

// askForVulkan calls SDL_SetPointerProperty itself, since the binding's panics.
func askForVulkan(properties sdl.PropertiesID) error {
	library, err := puregogen.OpenLibrary(sdl.Path()) // This finds the copy that is loaded.
	if err != nil {
		return err
	}
	var set func(sdl.PropertiesID, string, unsafe.Pointer) bool
	purego.RegisterLibFunc(&set, library, "SDL_SetPointerProperty")
	set(properties, "SDL.gpu.device.create.vulkan.options", unsafe.Pointer(&vulkanOptions))
	return puregogen.CloseLibrary(library)
}

// Close frees the device. Release all that was made on it first.
func (d *Device) Close() {
	if d.device != nil {
		for _, buffer := range d.staging {
			d.device.ReleaseTransferBuffer(buffer) // SDL ignores nil.
		}
		for _, sampler := range d.samplers {
			d.device.ReleaseSampler(sampler)
		}
		d.device.Destroy()
	}
	sdl.Quit()
	d.library.Unload()
	runtime.UnlockOSThread()
	exclusive.Unlock()
}
