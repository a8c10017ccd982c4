package gpu

import (
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"

	"github.com/Zyko0/go-sdl3/sdl"

	"github.com/galley/galley/formats/vec"
	"github.com/galley/galley/runtime/input"
)

// ErrNoDisplay is wrapped by the error for a machine that cannot show a window.
var ErrNoDisplay = errors.New("there is no display to open a window on")

// Window is a device with somewhere to show what it draws.
type Window struct {
	*Device
	window *sdl.Window
}

// OpenWindow opens a window of a size in the system's own units.
func OpenWindow(title string, width, height int) (*Window, error) {
	device, err := load()
	if err != nil {
		return nil, err
	}
	w := &Window{Device: device}
	if err := w.open(title, width, height); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func (w *Window) open(title string, width, height int) (err error) {
	// With no way to reach Wayland, its library would only print errors of its own.
	if runtime.GOOS == "linux" && os.Getenv("XDG_RUNTIME_DIR")+os.Getenv("WAYLAND_DISPLAY")+os.Getenv("WAYLAND_SOCKET") == "" {
		_ = sdl.SetHint("SDL_VIDEO_DRIVER", "x11,kmsdrm") // The variable of that name still wins.
	}
	if err := sdl.Init(sdl.INIT_VIDEO); err != nil {
		return fmt.Errorf("%w (%w)", ErrNoDisplay, err)
	}
	if err := w.create(); err != nil {
		return err
	}
	// With no display, SDL falls back on drivers whose windows nobody sees.
	if driver := sdl.GetCurrentVideoDriver(); slices.Contains([]string{"offscreen", "dummy", "evdev"}, driver) && os.Getenv("SDL_VIDEO_DRIVER") != driver {
		return ErrNoDisplay
	}
	if w.window, err = sdl.CreateWindow(title, width, height, sdl.WINDOW_RESIZABLE|sdl.WINDOW_HIGH_PIXEL_DENSITY); err != nil {
		return err
	}
	return w.device.ClaimWindow(w.window)
}

// Close closes the window and its device.
func (w *Window) Close() {
	if w.window != nil {
		w.device.ReleaseWindow(w.window)
		w.window.Destroy()
	}
	w.Device.Close()
}

// Hidden reports whether nothing that is drawn would be seen. Presenting may then block.
func (w *Window) Hidden() bool {
	return w.window.Flags()&(sdl.WINDOW_HIDDEN|sdl.WINDOW_MINIMIZED|sdl.WINDOW_OCCLUDED) != 0
}

// Present shows the target that draw returns for the window's size in pixels.
// If the GPU is behind, it returns false at once.
func (w *Window) Present(draw func(width, height int) (*Texture, error)) (shown bool, err error) {
	commands, err := w.device.AcquireCommandBuffer()
	if err != nil {
		return false, err
	}
	screen, err := commands.AcquireGPUSwapchainTexture(w.window)
	if screen == nil || screen.Texture == nil {
		// Cancelling would be quicker, but only a submission frees what the GPU has finished with.
		return false, errors.Join(err, commands.Submit())
	}
	drawn, err := draw(int(screen.Width), int(screen.Height))
	if err == nil {
		commands.BlitGPUTexture(&sdl.GPUBlitInfo{
			Source:      sdl.GPUBlitRegion{Texture: drawn.texture, W: screen.Width, H: screen.Height},
			Destination: sdl.GPUBlitRegion{Texture: screen.Texture, W: screen.Width, H: screen.Height},
			LoadOp:      sdl.GPU_LOADOP_DONT_CARE,
		})
	}
	return err == nil, errors.Join(err, commands.Submit())
}

// Events yields what has happened since the last call.
func (w *Window) Events(yield func(input.Event) bool) {
	density, _ := w.window.PixelDensity()
	for event := new(sdl.Event); sdl.PollEvent(event); {
		translated := translate(event)
		translated.At = vec.Vec2{translated.At[0] * density, translated.At[1] * density}
		if translated.Kind != 0 && !yield(translated) {
			return
		}
	}
}

func translate(event *sdl.Event) (e input.Event) {
	modifiers := sdl.GetModState()
	switch event.Type {
	case sdl.EVENT_QUIT, sdl.EVENT_WINDOW_CLOSE_REQUESTED:
		e.Kind = input.Quit
	case sdl.EVENT_WINDOW_FOCUS_LOST:
		e.Kind = input.FocusLost
	case sdl.EVENT_KEY_DOWN, sdl.EVENT_KEY_UP:
		key := event.KeyboardEvent()
		e, modifiers = input.Event{Kind: input.KeyUp, Key: key.Key.KeyName(), Repeat: key.Repeat}, key.Mod
		if key.Down {
			e.Kind = input.KeyDown
		}
	case sdl.EVENT_MOUSE_BUTTON_DOWN, sdl.EVENT_MOUSE_BUTTON_UP:
		button := event.MouseButtonEvent()
		e = input.Event{Kind: input.ButtonUp, Button: input.Button(button.Button), At: vec.Vec2{button.X, button.Y}, Repeat: button.Clicks > 1}
		if button.Down {
			e.Kind = input.ButtonDown
		}
	case sdl.EVENT_MOUSE_MOTION:
		motion := event.MouseMotionEvent()
		e = input.Event{Kind: input.Motion, At: vec.Vec2{motion.X, motion.Y}}
	case sdl.EVENT_MOUSE_WHEEL:
		wheel := event.MouseWheelEvent()
		e = input.Event{Kind: input.Wheel, Notches: wheel.Y, At: vec.Vec2{wheel.MouseX, wheel.MouseY}}
	}
	e.Shift, e.Control = modifiers&sdl.KMOD_SHIFT != 0, modifiers&(sdl.KMOD_CTRL|sdl.KMOD_GUI) != 0
	return e
}
