// What the signatures of group and subgroup instructions leave unsaid.
#include "validate/rules.h"

enum { GROUP_SCOPE, GROUP_OPERATION, GROUP_VALUE, GROUP_CLUSTER };

static void check_reduction(Validator *v) {
    GroupOperation operation = operand(v, GROUP_OPERATION);
    bool has_cluster = v->inst->count > GROUP_CLUSTER;
    if (operation > GroupOperationClusteredReduce) {
        REQUIRE(v, has_cluster, "a partitioned operation needs a ballot");
        REQUIRE(v, expect(v, GROUP_CLUSTER, Ints, "the ballot")->count == 4, "the ballot must have four components");
    } else if (has_cluster) {
        expect(v, GROUP_CLUSTER, Uint, "the cluster size");
        expect(v, GROUP_CLUSTER, ConstantInt, "the cluster size");
    } else {
        REQUIRE(v, operation != GroupOperationClusteredReduce, "ClusteredReduce needs a cluster size");
    }
}

static void check_rotation(Validator *v) {
    if (v->inst->count <= GROUP_CLUSTER) return;
    expect(v, GROUP_CLUSTER, ConstantInt, "the cluster size");
    uint64_t size = 1;
    known_integer(v, operand(v, GROUP_CLUSTER), &size);
    REQUIRE_THOROUGH(v, size && !(size & (size - 1)), "the cluster size must be a power of two");
}

static void check_async_copy(Validator *v) {
    enum { COPY_TO = 1, COPY_FROM, COPY_COUNT };
    const Type *to = operand_type(v, COPY_TO), *from = operand_type(v, COPY_FROM);
    REQUIRE(v,
            (to->storage == StorageClassWorkgroup && from->storage == StorageClassCrossWorkgroup) ||
                (to->storage == StorageClassCrossWorkgroup && from->storage == StorageClassWorkgroup),
            "one pointer must point to Workgroup, and the other to CrossWorkgroup");
    REQUIRE(v, to->element == from->element && is(to->element, AnyBasic),
            "both pointers must point to the same scalar or vector type");
    REQUIRE(v, operand_type(v, COPY_COUNT)->width == to->widest,
            "the count and the stride must be as wide as a pointer");
}

void check_group(Validator *v) {
    enum { GROUP_INVOCATION = 2, WAIT_EVENTS = 2 };
    Op op = v->inst->op;
    if (op >= OpGroupNonUniformIAdd && op <= OpGroupNonUniformLogicalXor) check_reduction(v);
    switch (op) {
    case OpGroupNonUniformBroadcast:
    case OpGroupNonUniformQuadBroadcast:
        REQUIRE_THOROUGH(v, is_since(v, SPIRV_1_5) || is_constant(v, operand(v, GROUP_INVOCATION)),
                         "before SPIR-V 1.5, the invocation must be a constant");
        break;
    case OpGroupNonUniformQuadSwap: expect(v, GROUP_INVOCATION, ConstantInt, "the direction"); break;
    case OpGroupNonUniformBallotBitCount:
        REQUIRE_VULKAN(v, "OpGroupNonUniformBallotBitCount-04685",
                       operand(v, GROUP_OPERATION) <= GroupOperationExclusiveScan,
                       "the operation must be Reduce, InclusiveScan or ExclusiveScan");
        break;
    case OpGroupNonUniformRotateKHR: check_rotation(v); break;
    case OpGroupAsyncCopy: check_async_copy(v); break;
    case OpGroupWaitEvents:
        REQUIRE(v,
                operand_type(v, WAIT_EVENTS)->element->op == OpTypeEvent || !operand_type(v, WAIT_EVENTS)->element->id,
                "the list must point to events");
        break;
    default: break;
    }
}
