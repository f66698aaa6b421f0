package game

import (
	"os"
	"os/signal"
	"runtime"
	"unsafe"

	"golang.org/x/sys/windows"
)

// windowClass is WNDCLASSW.
type windowClass struct {
	style                              uint32
	procedure                          uintptr
	classExtra, windowExtra            int32
	instance, icon, cursor, background windows.Handle
	menu, name                         *uint16
}

// listenForStop takes a server's Ctrl+C or Ctrl+Break, or gives a client a
// hidden window of Unity's class that can be closed.
func listenForStop(stop chan os.Signal, dedicated bool) {
	if dedicated {
		signal.Notify(stop, os.Interrupt)
		return
	}
	created := make(chan struct{})
	go runWindow(stop, created)
	<-created
}

func runWindow(stop chan<- os.Signal, created chan<- struct{}) {
	const wmClose, overlappedWindow = 0x10, 0xcf0000
	runtime.LockOSThread() // a window's messages go to the thread that made it
	user := windows.NewLazySystemDLL("user32.dll")
	class := windowClass{name: windows.StringToUTF16Ptr("UnityWndClass")}
	_ = windows.GetModuleHandleEx(0, nil, &class.instance) // that of the executable cannot fail
	class.procedure = windows.NewCallback(func(window, message, w, l uintptr) (result uintptr) {
		if uint32(message) == wmClose {
			stop <- os.Interrupt
		} else {
			result, _, _ = user.NewProc("DefWindowProcW").Call(window, message, w, l)
		}
		return result
	})
	// Without a desktop there is no window, and the game can only be killed.
	_, _, _ = user.NewProc("RegisterClassW").Call(uintptr(unsafe.Pointer(&class)))
	_, _, _ = user.NewProc("CreateWindowExW").Call(0, uintptr(unsafe.Pointer(class.name)), uintptr(unsafe.Pointer(windows.StringToUTF16Ptr("Valheim"))),
		overlappedWindow, 0, 0, 640, 360, 0, 0, uintptr(class.instance), 0)
	close(created)
	var message [8]uintptr // room for a MSG
	for {
		if more, _, _ := user.NewProc("GetMessageW").Call(uintptr(unsafe.Pointer(&message)), 0, 0, 0); int32(more) <= 0 {
			return
		}
		_, _, _ = user.NewProc("DispatchMessageW").Call(uintptr(unsafe.Pointer(&message)))
	}
}
