"""Conversions and demoted doubles, against exact arithmetic."""

import math
import random
import unittest
from fractions import Fraction

from msl.kernel.running import LEVELS, KernelTest, buffer
from oracles.metal.smelt import Output
from oracles.opencl.cases import FLOATS, Case, Value, pack, size_of, ulp, unpack
from oracles.opencl.on_metal import Program

ROUNDERS = {"rte": round, "rtz": math.trunc, "rtp": math.ceil, "rtn": math.floor}
TO_INTEGERS = [("float", "int"), ("float", "uchar"), ("float", "ulong"), ("half", "char")]
TO_FLOATS = [("int", "float"), ("ulong", "float"), ("long", "float"), ("int", "half"), ("float", "half")]
BETWEEN_INTEGERS = [("long", "short", "OpSConvert"), ("uint", "uchar", "OpUConvert"),
                    ("int", "uchar", "OpSatConvertSToU"), ("char", "ulong", "OpSatConvertSToU"),
                    ("uint", "int", "OpSatConvertUToS"), ("uchar", "int", "OpSatConvertUToS")]


def edges(scalar):
    powers = [2 ** power for power in (0, 7, 8, 11, 15, 16, 24, 25, 31, 32, 63, 64)]
    numbers = [sign * (power + step) for power in powers for step in (-3, -1, 0, 1, 3) for sign in (1, -1)]
    if scalar in FLOATS:
        numbers = [*map(float, numbers), .5, -.5, 1.5, 2.5, -2.5, 1e-9, -1e-9, 1.0004, 254.5,
                   math.inf, -math.inf, math.nan]
    return unpack(scalar, pack(scalar, numbers))


def saturated(scalar, number):
    low = 0 if scalar.startswith("u") else -256 ** size_of(scalar) // 2
    return min(max(number, low), low + 256 ** size_of(scalar) - 1)


def to_integer(scalar, mode, number):
    return 0 if math.isnan(number) else saturated(scalar, ROUNDERS[mode](number) if math.isfinite(number) else number)


def to_float(scalar, mode, number):
    if not math.isfinite(number):
        return number
    unit = Fraction(ulp(scalar, 2. ** (abs(number).bit_length() - 1) if isinstance(number, int) else number))
    rounded = float(ROUNDERS[mode](Fraction(number) / unit) * unit)
    if scalar == "half" and abs(rounded) > 65504:
        return math.copysign(math.inf if mode in ("rte", "rtp" if number > 0 else "rtn") else 65504, number)
    return rounded


def converter(source, target, suffixes):
    stores = "".join(f"out[id * {len(suffixes)} + {place}] = convert_{target}2_{suffix}(in[id]);"
                     for place, suffix in enumerate(suffixes))
    return f"""kernel void {source}_to_{target}(global {target}2 *out, global {source}2 *in) {{
        size_t id = get_global_id(0); {stores} }}"""


class Conversions(KernelTest):
    LEVELS = LEVELS[1:]
    SOURCE = "\n".join(["#pragma OPENCL EXTENSION cl_khr_fp16 : enable",
                        *(converter(*pair, [f"sat_{mode}" for mode in ROUNDERS]) for pair in TO_INTEGERS),
                        *(converter(*pair, ROUNDERS) for pair in TO_FLOATS)])

    def check(self, pairs, modes, convert):
        for source, target in pairs:
            given = edges(source)
            wanted = [convert(target, mode, number) for at in range(0, len(given), 2) for mode in modes
                      for number in given[at:at + 2]]
            found = self.output(f"{source}_to_{target}", target, len(wanted), buffer(source, given),
                                grid=(len(given) // 2,))
            with self.subTest(source=source, target=target):
                self.assertEqual([(a, b) for a, b in zip(found, wanted) if a != b and (a == a or b == b)], [])

    def test_floats_to_integers(self):
        self.check(TO_INTEGERS, ROUNDERS, to_integer)

    def test_to_floats(self):
        self.check(TO_FLOATS, ROUNDERS, to_float)


class Saturation(unittest.TestCase):
    """In assembly, since LLVM 22 chooses these instructions by the result's sign alone."""
    MODULE = """
        OpCapability Addresses OpCapability Kernel OpCapability Int8 OpCapability Int16 OpCapability Int64
        OpMemoryModel Physical64 OpenCL OpEntryPoint Kernel %k "k" %id
        OpDecorate %id BuiltIn GlobalInvocationId {decoration}
        %void = OpTypeVoid %8 = OpTypeInt 8 0 %16 = OpTypeInt 16 0 %32 = OpTypeInt 32 0 %64 = OpTypeInt 64 0
        %triple = OpTypeVector %64 3 %Id = OpTypePointer Input %triple %id = OpVariable %Id Input
        %In = OpTypePointer CrossWorkgroup %{source} %Out = OpTypePointer CrossWorkgroup %{target}
        %signature = OpTypeFunction %void %Out %In
        %k = OpFunction %void None %signature
        %out = OpFunctionParameter %Out %in = OpFunctionParameter %In %entry = OpLabel
        %ids = OpLoad %triple %id %x = OpCompositeExtract %64 %ids 0
        %from = OpPtrAccessChain %In %in %x %to = OpPtrAccessChain %Out %out %x
        %value = OpLoad %{source} %from %result = {op} %{target} %value OpStore %to %result OpReturn OpFunctionEnd"""

    def test_between_integers(self):
        for source, target, op in BETWEEN_INTEGERS:
            text = self.MODULE.format(source=8 * size_of(source), target=8 * size_of(target), op=op,
                                      decoration="OpDecorate %result SaturatedConversion" * ("Sat" not in op))
            given = edges(source)
            case = Case("", "k", (buffer(target, [0] * len(given)), buffer(source, given)), (len(given),))
            self.assertEqual(Program(Output(text.encode())).run(case)[0],
                             pack(target, [saturated(target, number) for number in given]), (source, target))


class Integers(KernelTest):
    SOURCE = """
    kernel void distances(global long *out, global int *in) {
        out[0] = (int)abs_diff(in[0], in[1]);
        out[1] = (short)abs_diff((short)in[2], (short)in[3]) >> 2;
        int2 halved = as_int2(abs_diff(vload2(0, in), vload2(0, in).yx)) >> 1;
        out[2] = halved.x, out[3] = halved.y;
    }"""

    def test_a_distance_is_unsigned_until_it_is_cast(self):
        given = buffer("int", [2**31 - 1, -2**31, 32767, -32761])
        self.assertEqual(self.output("distances", "long", 4, given), [-1, -2, -1, -1])


class Doubles(KernelTest):
    FLAGS = ("--fp64=demote",)
    SOURCE = """
    typedef struct { int count; double2 pair; } Item;
    kernel void narrow(global float *out, global double *in) { out[get_global_id(0)] = in[get_global_id(0)]; }
    kernel void widen(global double *out, global float *in) { out[get_global_id(0)] = in[get_global_id(0)]; }
    __attribute__((noinline)) double twice(double x) { return x + x; }
    kernel void compute(global double *out, global Item *item, double step) {
        double sum = 0.5, whole;
        for (int i = 0; i < item->count; i++) sum += step;
        out[0] = twice(sum);
        out[1] = modf(item->pair.y, &whole);
        out[2] = sqrt(whole) * exp2(step);
        out[3] = item->pair.x;
    }"""

    def test_doubles_become_the_nearest_floats(self):
        draw = random.Random(1)
        given = [0., -0., math.inf, -math.inf, 1e300, -1e-300, 5e-324, 1 + 2 ** -24, 1 + 3 * 2 ** -24, 2 ** -150,
                 2 ** -150 * 1.01, 2 ** 128 - 2 ** 103, 2 ** 128 - 2 ** 104, 2 ** -126 - 2 ** -151,
                 *(draw.uniform(-2, 2) * 2. ** power for power in range(-155, 131))]
        found = self.results("narrow", buffer("float", [0] * len(given)), buffer("double", given), grid=(len(given),))
        self.assertEqual(found[0], pack("float", map(float, given)))
        self.assertTrue(math.isnan(self.output("narrow", "float", 1, buffer("double", [math.nan]))[0]))

    def test_floats_become_doubles_exactly(self):
        given = unpack("float", pack("float", [0., -0., math.inf, *(-1.7 * 2. ** power for power in range(-150, 128))]))
        found = self.results("widen", buffer("double", [0] * len(given)), buffer("float", given), grid=(len(given),))
        self.assertEqual(found[0], pack("double", given))

    def test_memory_and_arguments_keep_their_layout_and_a_copy_its_bits(self):
        item = buffer("double", [3 * 5e-324, 0, 0.1, 9.25])  # the first has the bits of the integer 3
        self.assertEqual(self.output("compute", "double", 4, item, Value(pack("double", [2]))), [13, .25, 12, 0.1])


class MendedLibrary(KernelTest):
    """Where libclc's own function is wrong."""
    SOURCE = """
    #define ID get_global_id(0)
    kernel void gammas(global float *out, global float *in) { out[ID] = tgamma(in[ID]); }
    kernel void log_gamma(global float *out, global float *in) { *out = lgamma(*in); }
    kernel void gamma_signs(global int2 *out, global float2 *in) { lgamma_r(in[ID], &out[ID]); }
    kernel void remainders(global float *out, global float2 *in) {
        int quotient;
        float x = in[ID].x, y = in[ID].y, rest = remquo(x, y, &quotient);
        vstore3((float3)(remainder(x, y), rest, quotient % 128), ID, out);
    }"""

    def test_gamma_is_within_its_bound(self):
        steps = [step / 7.3 for step in range(-320, 255) if step % 73]
        given = unpack("float", pack("float", [1e-38, -1e-30, -37.9994, *steps]))
        found = self.output("gammas", "float", len(given), buffer("float", given), grid=(len(given),))
        for x, y in zip(given, found):
            self.assertAlmostEqual(y, math.gamma(x), delta=16 * ulp("float", math.gamma(x)), msg=x)

    def test_gamma_at_its_edges(self):
        wanted = {0.: math.inf, -2. ** -149: -math.inf, 36.: math.inf, math.inf: math.inf, -3.: math.nan,
                  -1e20: math.nan, -math.inf: math.nan, math.nan: math.nan, -100.5: -0.}
        found = self.output("gammas", "float", len(wanted), buffer("float", wanted), grid=(len(wanted),))
        self.assertEqual(list(map(str, found)), list(map(str, wanted.values())))
        self.assertEqual(self.output("log_gamma", "float", 1, buffer("float", [-math.inf])), [math.inf])

    def test_gamma_has_no_sign_at_its_poles(self):
        given, wanted = [0., -0., -1., -2., -1e20, -.5, -1.5, 3.], [0, 0, 0, 0, 0, -1, 1, 1]
        self.assertEqual(self.output("gamma_signs", "int", 8, buffer("float", given), grid=(4,)), wanted)

    def test_remainders_of_subnormals(self):
        least = 2. ** -149
        pairs = [(least, 3 * least), (-100., 127 * least), (2. ** 127, -3 * least), (3 * 2. ** -128, 2. ** -126),
                 (7., 2.)]
        wanted = [value for x, y in pairs for quotient in [round(Fraction(x) / Fraction(y))]
                  for value in (*[math.remainder(x, y)] * 2, math.copysign(abs(quotient) % 128, quotient))]
        found = self.output("remainders", "float", len(wanted), buffer("float", sum(pairs, ())), grid=(len(pairs),))
        self.assertEqual(found, wanted)


if __name__ == "__main__":
    unittest.main()
