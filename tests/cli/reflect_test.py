"""Reflection of what extensions spell in another way than the core does."""

import json
import unittest

from harness.command import CommandTest

MODULE = """
OpCapability Shader
{capabilities}
OpMemoryModel {addressing} GLSL450
OpEntryPoint GLCompute %main "main" {interface}
OpExecutionMode %main LocalSize 1 1 1
{decorations}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%uint = OpTypeInt 32 0
%uint3 = OpTypeVector %uint 3
%two = OpConstant %uint 2
%five = OpConstant %uint 5
{declarations}
%main = OpFunction %void None %signature
%start = OpLabel
{code}
OpReturn
OpFunctionEnd
"""

EXTENSIONS = {
    "UntypedPointersKHR": "SPV_KHR_untyped_pointers",
    "PhysicalStorageBufferAddresses": "SPV_KHR_physical_storage_buffer",
    "WorkgroupMemoryExplicitLayoutKHR": "SPV_KHR_workgroup_memory_explicit_layout",
    "ReplicatedCompositesEXT": "SPV_EXT_replicated_composites",
    "LongVectorEXT": "SPV_EXT_long_vector",
}
BLOCK = "OpDecorate %Block Block OpMemberDecorate %Block 0 Offset 0 "
PUSHED = "%Block = OpTypeStruct %member %pointer = OpTypePointer PushConstant %Block " \
         "%push = OpVariable %pointer PushConstant"


class ReflectTest(CommandTest):
    def reflect(self, capabilities, decorations, declarations, interface="", code="", addressing="Logical"):
        lines = [f"OpCapability {name}" for name in capabilities]
        lines += [f'OpExtension "{EXTENSIONS[name]}"' for name in capabilities]
        self.write("in.spvasm", MODULE.format(capabilities="\n".join(lines), addressing=addressing, code=code,
                                              interface=interface, decorations=decorations, declarations=declarations))
        whole = json.loads(self.succeed("reflect", "--target-env", "vulkan1.3", "in.spvasm"))
        return whole["entry_points"][0], whole["types"]

    def test_untyped_variables(self):
        entry, types = self.reflect(
            ["UntypedPointersKHR", "WorkgroupMemoryExplicitLayoutKHR"],
            BLOCK + "OpDecorate %buffer DescriptorSet 1 OpDecorate %buffer Binding 2",
            """%Block = OpTypeStruct %uint
               %to_buffer = OpTypeUntypedPointerKHR StorageBuffer
               %to_shared = OpTypeUntypedPointerKHR Workgroup
               %buffer = OpUntypedVariableKHR %to_buffer StorageBuffer %Block
               %shared = OpUntypedVariableKHR %to_shared Workgroup %Block""",
            "%buffer %shared", "%value = OpLoad %uint %shared OpStore %buffer %value")
        self.assertEqual(entry["resources"], [{"name": "", "kind": "storage_buffer", "set": 1, "binding": 2, "count": 1,
                                               "used": True, "writable": True, "type": 0}])
        self.assertEqual((types[0]["size"], entry["workgroup_memory"]), (4, 4))

    def test_the_size_of_an_untyped_pointer(self):
        _, types = self.reflect(["UntypedPointersKHR", "PhysicalStorageBufferAddresses"], BLOCK,
                                "%member = OpTypeUntypedPointerKHR PhysicalStorageBuffer " + PUSHED, "%push",
                                addressing="PhysicalStorageBuffer64")
        self.assertEqual(types[0]["size"], 8)

    def test_the_size_of_a_long_vector(self):
        _, types = self.reflect(["LongVectorEXT"], BLOCK, "%member = OpTypeVectorIdEXT %uint %five " + PUSHED, "%push")
        self.assertEqual(types[0]["size"], 20)

    def test_each_form_of_the_workgroup_size(self):
        both = "%both = OpSpecConstantComposite %uint3 %side %two %five "
        for size, wanted, ids, limit in [
                ("%size = OpConstantCompositeReplicateEXT %uint3 %two", [2, 2, 2], [None] * 3, "(8)"),
                ("%size = OpSpecConstantCompositeReplicateEXT %uint3 %side", [4, 4, 4], [3] * 3, None),
                (both + "%size = OpSpecConstantOp %uint3 IAdd %both %both", [8, 4, 10], [None] * 3, None)]:
            with self.subTest(size):
                entry, _ = self.reflect(["ReplicatedCompositesEXT"],
                                        "OpDecorate %size BuiltIn WorkgroupSize OpDecorate %side SpecId 3",
                                        "%side = OpSpecConstant %uint 4 " + size)
                self.assertEqual((entry["workgroup_size"], entry["workgroup_size_ids"]), (wanted, ids))
                metal = self.succeed("compile", "in.spvasm", "--emit=msl", "-o", "-").decode()
                _, has_limit, rest = metal.partition("max_total_threads_per_threadgroup")
                self.assertEqual(rest[:len("(8)")] if has_limit else None, limit)


if __name__ == "__main__":
    unittest.main()
