"""An OpenCL host program, which pocl.py starts: it reads pickled (module, case) pairs and writes the results."""

import ctypes
import os
import pickle
import signal
import sys
from ctypes import byref, c_char_p, c_int, c_size_t, c_uint, c_uint64, c_void_p

from oracles.opencl.cases import Buffer, Image, Local, RunFailed, Sampler, Value

# From CL/cl.h.
DEVICE_TYPE_CPU, BUILD_LOG, COPY_HOST_POINTER = 2, 0x1183, 1 << 5
IMAGE_TYPES = {2: 0x10F1, 3: 0x10F2}
ORDERS = {"R": 0x10B0, "RG": 0x10B2, "RGBA": 0x10B5}
CHANNEL_TYPES = {name: 0x10D0 + index for index, name in enumerate(
    "SNORM_INT8 SNORM_INT16 UNORM_INT8 UNORM_INT16 UNORM_SHORT_565 UNORM_SHORT_555 UNORM_INT_101010 SIGNED_INT8 "
    "SIGNED_INT16 SIGNED_INT32 UNSIGNED_INT8 UNSIGNED_INT16 UNSIGNED_INT32 HALF_FLOAT FLOAT".split())}
ADDRESSING = {"NONE": 0x1130, "CLAMP_TO_EDGE": 0x1131, "CLAMP": 0x1132, "REPEAT": 0x1133, "MIRRORED_REPEAT": 0x1134}
FILTERS = {"NEAREST": 0x1140, "LINEAR": 0x1141}


def sizes(values):
    return None if values is None else (c_size_t * len(values))(*values)


class Host:
    def __init__(self, library, options):
        self.library, self.options = ctypes.CDLL(library), options.encode()
        platform, self.device = c_void_p(), c_void_p()
        self.call("GetPlatformIDs", 1, byref(platform), None)
        self.call("GetDeviceIDs", platform, c_uint64(DEVICE_TYPE_CPU), 1, byref(self.device), None)
        self.context = self.create("Context", None, 1, byref(self.device), None, None)
        self.queue = self.create("CommandQueueWithProperties", self.context, self.device, None)
        self.binary = self.program = self.refusal = None

    def call(self, name, *arguments):
        if status := getattr(self.library, "cl" + name)(*arguments):
            raise RunFailed(f"cl{name} gave {status}")

    def create(self, name, *arguments):
        function, status = getattr(self.library, "clCreate" + name), c_int()
        function.restype = c_void_p
        handle = c_void_p(function(*arguments, byref(status)))
        if status.value:
            raise RunFailed(f"clCreate{name} gave {status.value}")
        return handle

    def build(self, binary):
        if binary != self.binary:
            if isinstance(binary, str):
                self.program = self.create("ProgramWithSource", self.context, 1, byref(c_char_p(binary.encode())), None)
            else:
                self.program = self.create("ProgramWithIL", self.context, binary, c_size_t(len(binary)))
            self.binary, self.refusal = binary, None
            if self.library.clBuildProgram(self.program, 0, None, self.options, None, None):
                log = ctypes.create_string_buffer(1 << 20)
                self.call("GetProgramBuildInfo", self.program, self.device, BUILD_LOG, c_size_t(len(log)), log, None)
                self.refusal = "not built: " + " ".join(log.value.decode(errors="replace").split())[:200]
        if self.refusal:
            raise RunFailed(self.refusal)

    def make(self, argument):
        """The OpenCL object of an argument that has one."""
        match argument:
            case Buffer(data) if data is not None:
                return self.create("Buffer", self.context, c_uint64(COPY_HOST_POINTER), c_size_t(len(data)), data)
            case Image(data, order, channel_type, size):
                description = sizes([IMAGE_TYPES[len(size)], *size, *[0] * 6])  # a cl_image_desc
                return self.create("Image", self.context, c_uint64(COPY_HOST_POINTER),
                                   (c_uint * 2)(ORDERS[order], CHANNEL_TYPES[channel_type]), description, data)
            case Sampler(is_normalized, addressing, filter):
                return self.create("Sampler", self.context, int(is_normalized), ADDRESSING[addressing], FILTERS[filter])
        return c_void_p()

    def read_and_release(self, argument, handle):
        if not handle or isinstance(argument, Sampler):
            return None
        data = ctypes.create_string_buffer(len(argument.data))
        if isinstance(argument, Image):
            self.call("EnqueueReadImage", self.queue, handle, 1, sizes([0] * 3), sizes([*argument.size, 1]),
                      c_size_t(), c_size_t(), data, 0, None, None)
        else:
            self.call("EnqueueReadBuffer", self.queue, handle, 1, c_size_t(), c_size_t(len(data)), data, 0, None, None)
        self.call("ReleaseMemObject", handle)
        return data.raw

    def run(self, binary, case):
        self.build(binary)
        kernel = self.create("Kernel", self.program, case.kernel.encode())
        handles = list(map(self.make, case.arguments))
        for index, (argument, handle) in enumerate(zip(case.arguments, handles)):
            size, value = ((len(argument.data), argument.data) if isinstance(argument, Value) else
                           (argument.size, None) if isinstance(argument, Local) else (8, byref(handle)))
            self.call("SetKernelArg", kernel, index, c_size_t(size), value)
        self.call("EnqueueNDRangeKernel", self.queue, kernel, len(case.global_size), sizes(case.global_offset),
                  sizes(case.global_size), sizes(case.local_size), 0, None, None)
        self.call("Finish", self.queue)
        return list(map(self.read_and_release, case.arguments, handles))


def main(library, options, seconds):
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # a kernel may print
    host = Host(library, options)
    pickle.dump("ready", answers)
    answers.flush()
    while sys.stdin.buffer.peek():
        binary, case = pickle.load(sys.stdin.buffer)
        signal.setitimer(signal.ITIMER_PROF, int(seconds))
        try:
            answer = host.run(binary, case)
        except RunFailed as failure:
            answer = failure
        pickle.dump(answer, answers)
        answers.flush()
    os._exit(0)  # PoCL need not take itself apart


if __name__ == "__main__":
    main(*sys.argv[1:])
