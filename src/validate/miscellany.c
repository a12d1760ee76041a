// Instructions that belong to no larger family: undefined values, clocks, rays and meshes.
#include "validate/rules.h"

static void check_undefined(Validator *v) {
    const Type *type = result_type(v);
    REQUIRE(v, !is(type, ShapeVoid), "there is no value of type void");
    REQUIRE(v, !(type->contents & v->limited_contents),
            "%s may only be loaded, stored and converted without the capability for its arithmetic",
            type_name(v, type));
}

static void check_clock(Validator *v) {
    const Type *result = result_type(v);
    REQUIRE(v, type_fits(result, Uint64) || type_fits(result, Uint32x2),
            "the result must be a 64-bit unsigned integer, or a vector of its halves");
    uint32_t scope = ScopeDevice;
    read_constant(v, operand(v, 0), "the scope", &scope);
    REQUIRE_VULKAN(v, "OpReadClockKHR-04652", scope == ScopeSubgroup || scope == ScopeDevice,
                   "the scope must be Subgroup or Device");
    REQUIRE(v, !v->is_opencl || IS_ONE_OF(scope, ScopeSubgroup, ScopeWorkgroup, ScopeDevice),
            "the scope must be Subgroup, Workgroup or Device");
}

static void check_ray_flags(Validator *v) {
    uint32_t index = v->inst->op == OpTraceRayKHR ? 1 : 2; // after the acceleration structure
    uint64_t flags = 0;
    if (!known_integer(v, operand(v, index), &flags)) return;
    if (flags & RayFlagsForceOpacityMicromap2StateKHR)
        require_capability(v, CapabilityRayTracingOpacityMicromapKHR, "the flag ForceOpacityMicromap2StateKHR");
}

void check_miscellany(Validator *v) {
    switch (v->inst->op) {
    case OpUndef:
    case OpPoisonKHR: check_undefined(v); break;
    case OpTraceRayKHR:
    case OpRayQueryInitializeKHR: check_ray_flags(v); break;
    case OpConvertUToAccelerationStructureKHR:
        REQUIRE(v, type_fits(operand_type(v, 0), Uint64) || type_fits(operand_type(v, 0), Uint32x2),
                "the address must be a 64-bit unsigned integer, or a vector of its halves");
        break;
    case OpReadClockKHR: check_clock(v); break;
    case OpBeginInvocationInterlockEXT:
    case OpEndInvocationInterlockEXT:
        REQUIRE_THOROUGH(v, !(v->function->stages & LacksInterlock),
                         "the entry point needs an interlock execution mode");
        break;
    case OpEmitMeshTasksEXT: {
        enum { PAYLOAD = 3 };
        REQUIRE(v,
                v->inst->count <= PAYLOAD || (is_variable(inst_of(v, operand(v, PAYLOAD))) &&
                                              operand_type(v, PAYLOAD)->storage == StorageClassTaskPayloadWorkgroupEXT),
                "the payload must be a variable in TaskPayloadWorkgroupEXT");
        break;
    }
    case OpSamplerImageAddressingModeNV:
        REQUIRE(v, operand(v, 0) == 32 || operand(v, 0) == 64, "a handle must have 32 or 64 bits");
        break;
    default: break;
    }
}
