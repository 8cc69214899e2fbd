//go:build cuda && linux

package cuda

import (
	"cmp"
	_ "embed"
	"fmt"
	"runtime"
	"strings"
	"sync"

	"golang.org/x/sys/unix"

	"github.com/facetclust/facet/internal/backend"
)

//go:embed kernels.cu
var kernelSource string

// The shapes of blocks of threads.
const (
	warp         = 32
	stripCols    = 16
	stripRows    = 16
	blockThreads = stripCols * stripRows
)

// macros are the constants that the kernels share with Go.
var macros = map[string]any{
	"WARP": warp, "STRIP_COLS": stripCols, "STRIP_ROWS": stripRows,
	"FILL": backend.Fill, "AFFINE": backend.Affine, "EXP": backend.Exp, "LOG": backend.Log, "SQRT": backend.Sqrt,
	"ADD": backend.Add, "SUB": backend.Sub, "MUL": backend.Mul, "DIV": backend.Div, "MAX": backend.Max,
	"NORM_EPSILON": backend.NormEpsilon, "NORM_MOMENTUM": backend.NormMomentum,
	"ADAM_BETA1": backend.AdamBeta1, "ADAM_BETA2": backend.AdamBeta2, "ADAM_EPSILON": backend.AdamEpsilon,
}

// gpu is the first visible card, with the kernels loaded. All devices share it.
type gpu struct {
	// lock keeps one device's calls, some of which wait for the whole card, out of another's capture.
	lock            sync.Mutex
	context, module handle
}

var openGPU = sync.OnceValues(func() (*gpu, error) {
	g := &gpu{}
	var version, card, major, minor int32
	var image []byte
	return g, inOrder(
		loadDriver,
		func() error { return cu.Init(0).to("start") },
		func() error { return cu.DriverGetVersion(&version).to("start") },
		func() error { return loadBLAS(version) },
		func() error { return loadRTC(version) },
		func() error { return cu.DeviceGet(&card, 0).to("start") },
		func() error { return cu.DeviceGetAttribute(&major, capabilityMajor, card).to("name its kind") },
		func() error { return cu.DeviceGetAttribute(&minor, capabilityMinor, card).to("name its kind") },
		func() error { return cu.DevicePrimaryCtxRetain(&g.context, card).to("make a context") },
		func() (err error) {
			image, err = compileKernels(fmt.Sprintf("sm_%d%d", major, minor))
			return err
		},
		func() error {
			return g.do(func() error { return cu.ModuleLoadData(&g.module, &image[0]).to("load its kernels") })
		},
	)
})

// do runs steps in the card's context, which CUDA ties to a thread.
func (g *gpu) do(steps ...func() error) error {
	g.lock.Lock()
	defer g.lock.Unlock()
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	if err := cu.CtxSetCurrent(g.context).to("enter its context"); err != nil {
		return err
	}
	return inOrder(steps...)
}

// compileKernels returns machine code, which unlike PTX loads on a driver of an earlier minor release.
func compileKernels(architecture string) (image []byte, err error) {
	options := []*byte{cString("--gpu-architecture=" + architecture), cString("--ftz=true")}
	for name, value := range macros {
		options = append(options, cString(fmt.Sprintf("-D%s=%v", name, value)))
	}
	var program handle
	if err := nvrtc.CreateProgram(&program, kernelSource, "kernels.cu", 0, nil, nil).err(); err != nil {
		return nil, err
	}
	defer func() { err = cmp.Or(err, nvrtc.DestroyProgram(&program).err()) }()
	read := func(getSize func(handle, *uint64) rtcStatus, get func(handle, *byte) rtcStatus) ([]byte, error) {
		var size uint64
		if err := getSize(program, &size).err(); err != nil {
			return nil, err
		}
		content := make([]byte, size+1)
		return content, get(program, &content[0]).err()
	}
	if status := nvrtc.CompileProgram(program, int32(len(options)), &options[0]); status != 0 {
		log, err := read(nvrtc.GetProgramLogSize, nvrtc.GetProgramLog)
		firstLine, _, _ := strings.Cut(unix.ByteSliceToString(log), "\n")
		return nil, cmp.Or(err, failure(compiling, nvrtc.GetErrorString(status)+": "+firstLine))
	}
	return read(nvrtc.GetCUBINSize, nvrtc.GetCUBIN)
}

func cString(text string) *byte { return &append([]byte(text), 0)[0] }
