"""What a kernel may have and Metal cannot is refused by name."""

import unittest

from msl.kernel.running import LEVELS, buffer, translated
from oracles.metal.smelt import Output, Refused
from oracles.opencl.cases import Case, pack
from oracles.opencl.clang import compile_source

REFUSALS = [
    ("no recursion", "int f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } KERNEL { *p = f(*p); }"),
    ("uses double.*--fp64=demote", "KERNEL { *p = *p * 0.1; }"),
    ("pipes", "kernel void k(global int *p, read_only pipe int in) { read_pipe(in, p); }"),
    ("device-side enqueue", "kernel void k(global int *p, queue_t queue) { *p = 1; }"),
    ("no global variables at program scope", "global int count; KERNEL { *p = count++; }"),
    ("address of %table: declare it constant", """global const int table[] = {1, 2};
        KERNEL { *p = (p[1] ? table : p)[*p]; }"""),
    ("64-bit atomic.*--msl-version 3.2", "KERNEL { atom_inc((global long *)p); }"),
    ("holds no address: keep indexes", 'constant char *constant names[] = {"a", "b"}; KERNEL { *p = *names[*p]; }'),
    ("used as both", """kernel void k(global int *p, read_only image2d_t a) {
        *p = *p ? read_imagei(a, (int2)0).x : read_imagef(a, (int2)0).x; }"""),
    ("cannot write a depth image", "kernel void k(write_only image2d_depth_t a) { write_imagef(a, (int2)0, 1.f); }"),
    ("31 buffer slots", f"kernel void k({', '.join(f'global int *p{i}' for i in range(32))}) {{ *p31 = 1; }}"),
]


class Refusals(unittest.TestCase):
    def test_each_is_named(self):
        for words, source in REFUSALS:
            with self.subTest(words), self.assertRaisesRegex(Refused, words):
                translated(source.replace("KERNEL", "kernel void k(global int *p)"), levels=LEVELS[0])

    def test_a_shaders_storage_class(self):
        with self.assertRaisesRegex(Refused, "a kernel with a shader's storage classes is not translated"):
            Output(b"""
                OpCapability Addresses OpCapability Kernel OpCapability Shader
                OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k" %uniform
                %void = OpTypeVoid %uint = OpTypeInt 32 0 %Global = OpTypePointer CrossWorkgroup %uint
                %Uniform = OpTypePointer Uniform %uint %uniform = OpVariable %Uniform Uniform
                %signature = OpTypeFunction %void %Global
                %k = OpFunction %void None %signature %p = OpFunctionParameter %Global %body = OpLabel
                %value = OpLoad %uint %uniform OpStore %p %value OpReturn OpFunctionEnd""")

    def test_a_global_id_of_four_components(self):
        with self.assertRaisesRegex(Refused, "none of OpenCL's built-ins, or has another type"):
            Output(b"""
                OpCapability Addresses OpCapability Kernel
                OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k" %id OpDecorate %id BuiltIn GlobalInvocationId
                %void = OpTypeVoid %uint = OpTypeInt 32 0 %four = OpTypeVector %uint 4
                %Global = OpTypePointer CrossWorkgroup %four %signature = OpTypeFunction %void %Global
                %Input = OpTypePointer Input %four %id = OpVariable %Input Input
                %k = OpFunction %void None %signature %p = OpFunctionParameter %Global %body = OpLabel
                %value = OpLoad %four %id OpStore %p %value OpReturn OpFunctionEnd""")

    def test_a_local_variable_with_a_first_value(self):
        module = """
            OpCapability Addresses OpCapability Kernel OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k" %own
            %void = OpTypeVoid %uint = OpTypeInt 32 0 %seven = OpConstant %uint 7
            %Local = OpTypePointer Workgroup %uint %own = OpVariable %Local Workgroup %seven
            %Global = OpTypePointer CrossWorkgroup %uint %signature = OpTypeFunction %void %Global
            %k = OpFunction %void None %signature %p = OpFunctionParameter %Global %body = OpLabel
            %value = OpLoad %uint %own {} OpStore %p %value OpReturn OpFunctionEnd"""
        for access in "None", "Volatile":  # it keeps its type, and it is flattened
            with self.subTest(access), self.assertRaisesRegex(Refused, "Workgroup storage that starts as other than"):
                Output(module.format(access).encode(), "-O0")

    def test_function_pointers(self):
        with self.assertRaisesRegex(Refused, "a kernel with function pointers is not translated"):
            Output(b"""
                OpCapability Addresses OpCapability Kernel OpCapability FunctionPointersINTEL
                OpExtension "SPV_INTEL_function_pointers" OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k"
                %void = OpTypeVoid %signature = OpTypeFunction %void %Code = OpTypePointer CodeSectionINTEL %signature
                %pointer = OpConstantFunctionPointerINTEL %Code %f
                %f = OpFunction %void None %signature %body = OpLabel OpReturn OpFunctionEnd
                %k = OpFunction %void None %signature %entry = OpLabel
                %call = OpFunctionPointerCallINTEL %void %pointer OpReturn OpFunctionEnd""")

    def test_options_for_shaders(self):
        for flag, words in ("--robust", "no bounds"), ("--bind-preset=sdl3", "slots follow its arguments"):
            with self.assertRaisesRegex(Refused, words):
                translated("kernel void k() {}", flag)

    def test_an_old_version(self):
        with self.assertRaisesRegex(Refused, "an OpenCL kernel needs MSL 2.3"):
            translated("kernel void k() {}", version=2.2)

    def test_library_code_keeps_exact_arithmetic_under_fast_math(self):
        for function, mode in ("native_exp", "fast"), ("exp", "safe"):
            binary = compile_source(f"kernel void k(global float *p) {{ *p = {function}(*p); }}", "-O2")
            self.assertEqual(Output(binary, "--fast-math").reflection["metal"]["math_mode"], mode)

    def test_an_import_is_declared_on_request_for_msl_to_define(self):
        source = """void bump(global int *p, int by);
                    kernel void k(global int *p) { p[1] = p[0]; bump(p, 2); p[2] = p[0]; }"""
        with self.assertRaisesRegex(Refused, "unresolved reference"):
            translated(source)
        program = translated(source, "--allow-partial-linkage")
        program.output.source += "void bump(device uchar* p, uint by) { *p += by; }\n"
        self.assertEqual(program.run(Case("", "k", (buffer("int", [5, 0, 0]),), (1,))), [pack("int", [7, 5, 7])])


if __name__ == "__main__":
    unittest.main()
