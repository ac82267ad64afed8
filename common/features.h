/* The extensions and optional OpenCL C features of each part: what the runtime reports and the compiler accepts. */
#ifndef COMMON_FEATURES_H
#define COMMON_FEATURES_H

#include "common/device.h"

/* X(ID, name, major, minor, patch, the function of features.c that says which parts have it). A feature is listed only
 * once its tests pass. */
/* clang-format off */
#define EXTENSIONS(X) \
    X(KHR_ICD, "cl_khr_icd", 1, 0, 0, always) \
    X(KHR_EXTENDED_VERSIONING, "cl_khr_extended_versioning", 1, 0, 0, always) \
    X(KHR_CREATE_COMMAND_QUEUE, "cl_khr_create_command_queue", 1, 0, 0, always) \
    X(KHR_DEVICE_UUID, "cl_khr_device_uuid", 1, 0, 0, always) \
    X(KHR_PCI_BUS_INFO, "cl_khr_pci_bus_info", 1, 0, 0, always) \
    X(KHR_SUGGESTED_LOCAL_WORK_SIZE, "cl_khr_suggested_local_work_size", 1, 0, 0, always) \
    X(KHR_EXTERNAL_MEMORY, "cl_khr_external_memory", 1, 0, 1, always) \
    X(KHR_EXTERNAL_MEMORY_DMA_BUF, "cl_khr_external_memory_dma_buf", 1, 0, 0, always) \
    X(INTEL_DEVICE_ATTRIBUTE_QUERY, "cl_intel_device_attribute_query", 1, 0, 0, always) \
    X(INTEL_CREATE_BUFFER_WITH_PROPERTIES, "cl_intel_create_buffer_with_properties", 1, 0, 0, always) \
    X(INTEL_MEM_FORCE_HOST_MEMORY, "cl_intel_mem_force_host_memory", 1, 0, 0, always) \
    X(INTEL_UNIFIED_SHARED_MEMORY, "cl_intel_unified_shared_memory", 1, 1, 0, has_fixed_addresses) \
    X(EXT_BUFFER_DEVICE_ADDRESS, "cl_ext_buffer_device_address", 1, 0, 2, has_fixed_addresses) \
    X(EXT_IMMUTABLE_MEMORY_OBJECTS, "cl_ext_immutable_memory_objects", 1, 0, 0, always) \
    X(KHR_PRIORITY_HINTS, "cl_khr_priority_hints", 1, 0, 0, always) \
    X(KHR_THROTTLE_HINTS, "cl_khr_throttle_hints", 1, 0, 0, always) \
    X(INTEL_COMMAND_QUEUE_FAMILIES, "cl_intel_command_queue_families", 1, 0, 0, always) \
    X(INTEL_DRIVER_DIAGNOSTICS, "cl_intel_driver_diagnostics", 1, 0, 0, always) \
    X(KHR_COMMAND_BUFFER, "cl_khr_command_buffer", 0, 9, 8, always) \
    X(KHR_COMMAND_BUFFER_MUTABLE_DISPATCH, "cl_khr_command_buffer_mutable_dispatch", 0, 9, 5, always) \
    X(INTEL_VA_API_MEDIA_SHARING, "cl_intel_va_api_media_sharing", 1, 0, 0, always) \
    X(INTEL_PLANAR_YUV, "cl_intel_planar_yuv", 1, 0, 0, always) \
    X(INTEL_PACKED_YUV, "cl_intel_packed_yuv", 1, 0, 0, always) \
    X(INTEL_SHARING_FORMAT_QUERY, "cl_intel_sharing_format_query", 1, 0, 0, always) \
    X(KHR_GL_SHARING, "cl_khr_gl_sharing", 1, 0, 0, always) \
    X(KHR_GL_EVENT, "cl_khr_gl_event", 1, 0, 0, always) \
    X(KHR_MIPMAP_IMAGE, "cl_khr_mipmap_image", 1, 0, 0, always) \
    X(KHR_MIPMAP_IMAGE_WRITES, "cl_khr_mipmap_image_writes", 1, 0, 0, always) \
    X(KHR_BYTE_ADDRESSABLE_STORE, "cl_khr_byte_addressable_store", 1, 0, 0, always) \
    X(KHR_GLOBAL_INT32_BASE_ATOMICS, "cl_khr_global_int32_base_atomics", 1, 0, 0, always) \
    X(KHR_GLOBAL_INT32_EXTENDED_ATOMICS, "cl_khr_global_int32_extended_atomics", 1, 0, 0, always) \
    X(KHR_LOCAL_INT32_BASE_ATOMICS, "cl_khr_local_int32_base_atomics", 1, 0, 0, always) \
    X(KHR_LOCAL_INT32_EXTENDED_ATOMICS, "cl_khr_local_int32_extended_atomics", 1, 0, 0, always) \
    X(KHR_FP64, "cl_khr_fp64", 1, 0, 0, has_fp64) \
    X(KHR_3D_IMAGE_WRITES, "cl_khr_3d_image_writes", 1, 0, 0, always) \
    X(KHR_SPIR, "cl_khr_spir", 1, 0, 0, always) \
    X(KHR_IL_PROGRAM, "cl_khr_il_program", 1, 0, 0, has_spirv_tools) \
    X(KHR_IMAGE2D_FROM_BUFFER, "cl_khr_image2d_from_buffer", 1, 0, 0, always) \
    X(KHR_DEPTH_IMAGES, "cl_khr_depth_images", 1, 0, 0, always) \
    X(KHR_FP16, "cl_khr_fp16", 1, 0, 0, has_fp16) \
    X(KHR_INT64_BASE_ATOMICS, "cl_khr_int64_base_atomics", 1, 0, 0, has_int64_atomics) \
    X(KHR_INT64_EXTENDED_ATOMICS, "cl_khr_int64_extended_atomics", 1, 0, 0, has_int64_atomics) \
    X(KHR_INTEGER_DOT_PRODUCT, "cl_khr_integer_dot_product", 2, 0, 0, always) \
    X(KHR_EXTENDED_BIT_OPS, "cl_khr_extended_bit_ops", 1, 0, 0, always) \
    X(KHR_SUBGROUPS, "cl_khr_subgroups", 1, 0, 0, always) \
    X(KHR_SUBGROUP_EXTENDED_TYPES, "cl_khr_subgroup_extended_types", 1, 0, 0, always) \
    X(KHR_SUBGROUP_BALLOT, "cl_khr_subgroup_ballot", 1, 0, 0, always) \
    X(KHR_SUBGROUP_SHUFFLE, "cl_khr_subgroup_shuffle", 1, 0, 0, always) \
    X(KHR_SUBGROUP_SHUFFLE_RELATIVE, "cl_khr_subgroup_shuffle_relative", 1, 0, 0, always) \
    X(KHR_SUBGROUP_ROTATE, "cl_khr_subgroup_rotate", 1, 0, 0, always) \
    X(KHR_SUBGROUP_NON_UNIFORM_VOTE, "cl_khr_subgroup_non_uniform_vote", 1, 0, 0, always) \
    X(KHR_SUBGROUP_NON_UNIFORM_ARITHMETIC, "cl_khr_subgroup_non_uniform_arithmetic", 1, 0, 0, always) \
    X(KHR_SUBGROUP_CLUSTERED_REDUCE, "cl_khr_subgroup_clustered_reduce", 1, 0, 0, always) \
    X(KHR_KERNEL_CLOCK, "cl_khr_kernel_clock", 1, 0, 0, always) \
    X(EXT_FLOAT_ATOMICS, "cl_ext_float_atomics", 1, 0, 0, always) \
    X(KHR_EXPECT_ASSUME, "cl_khr_expect_assume", 1, 0, 0, has_spirv_tools) \
    X(KHR_SPIRV_LINKONCE_ODR, "cl_khr_spirv_linkonce_odr", 1, 0, 0, has_spirv_tools) \
    X(KHR_SPIRV_NO_INTEGER_WRAP_DECORATION, "cl_khr_spirv_no_integer_wrap_decoration", 1, 0, 0, has_spirv_tools) \
    X(KHR_SPIRV_QUERIES, "cl_khr_spirv_queries", 1, 0, 0, has_spirv_tools) \
    X(INTEL_SPIRV_SUBGROUPS, "cl_intel_spirv_subgroups", 1, 0, 0, has_spirv_tools) \
    X(INTEL_SPIRV_MEDIA_BLOCK_IO, "cl_intel_spirv_media_block_io", 1, 0, 0, has_spirv_tools) \
    X(INTEL_SUBGROUPS, "cl_intel_subgroups", 1, 0, 0, always) \
    X(INTEL_SUBGROUPS_SHORT, "cl_intel_subgroups_short", 1, 0, 0, always) \
    X(INTEL_SUBGROUPS_CHAR, "cl_intel_subgroups_char", 1, 0, 0, always) \
    X(INTEL_SUBGROUPS_LONG, "cl_intel_subgroups_long", 1, 0, 0, always) \
    X(INTEL_MEDIA_BLOCK_IO, "cl_intel_media_block_io", 1, 0, 0, always) \
    X(INTEL_SPLIT_WORK_GROUP_BARRIER, "cl_intel_split_work_group_barrier", 1, 0, 0, always) \
    X(INTEL_REQUIRED_SUBGROUP_SIZE, "cl_intel_required_subgroup_size", 1, 0, 0, always)

#define LANGUAGE_FEATURES(X) \
    X(C_INT64, "__opencl_c_int64", 3, 0, 0, always) \
    X(C_FP64, "__opencl_c_fp64", 3, 0, 0, has_fp64) \
    X(C_IMAGES, "__opencl_c_images", 3, 0, 0, always) \
    X(C_3D_IMAGE_WRITES, "__opencl_c_3d_image_writes", 3, 0, 0, always) \
    X(C_GENERIC_ADDRESS_SPACE, "__opencl_c_generic_address_space", 3, 0, 0, always) \
    X(C_PROGRAM_SCOPE_GLOBAL_VARIABLES, "__opencl_c_program_scope_global_variables", 3, 0, 0, has_fixed_addresses) \
    X(C_PIPES, "__opencl_c_pipes", 3, 0, 0, always) \
    X(C_SUBGROUPS, "__opencl_c_subgroups", 3, 0, 0, always) \
    X(C_WORK_GROUP_COLLECTIVE_FUNCTIONS, "__opencl_c_work_group_collective_functions", 3, 0, 0, always) \
    X(C_ATOMIC_ORDER_ACQ_REL, "__opencl_c_atomic_order_acq_rel", 3, 0, 0, always) \
    X(C_ATOMIC_ORDER_SEQ_CST, "__opencl_c_atomic_order_seq_cst", 3, 0, 0, always) \
    X(C_ATOMIC_SCOPE_DEVICE, "__opencl_c_atomic_scope_device", 3, 0, 0, always) \
    X(C_INTEGER_DOT_PRODUCT_INPUT_4X8BIT, "__opencl_c_integer_dot_product_input_4x8bit", 3, 0, 0, always) \
    X(C_INTEGER_DOT_PRODUCT_INPUT_4X8BIT_PACKED, "__opencl_c_integer_dot_product_input_4x8bit_packed", 3, 0, 0, always) \
    X(C_KERNEL_CLOCK_SCOPE_SUB_GROUP, "__opencl_c_kernel_clock_scope_sub_group", 3, 0, 0, always) \
    X(C_EXT_FP16_GLOBAL_ATOMIC_LOAD_STORE, "__opencl_c_ext_fp16_global_atomic_load_store", 3, 0, 0, has_fp16) \
    X(C_EXT_FP16_LOCAL_ATOMIC_LOAD_STORE, "__opencl_c_ext_fp16_local_atomic_load_store", 3, 0, 0, has_fp16) \
    X(C_EXT_FP16_GLOBAL_ATOMIC_ADD, "__opencl_c_ext_fp16_global_atomic_add", 3, 0, 0, has_fp16) \
    X(C_EXT_FP16_LOCAL_ATOMIC_ADD, "__opencl_c_ext_fp16_local_atomic_add", 3, 0, 0, has_fp16) \
    X(C_EXT_FP16_GLOBAL_ATOMIC_MIN_MAX, "__opencl_c_ext_fp16_global_atomic_min_max", 3, 0, 0, has_fp16) \
    X(C_EXT_FP16_LOCAL_ATOMIC_MIN_MAX, "__opencl_c_ext_fp16_local_atomic_min_max", 3, 0, 0, has_fp16) \
    X(C_EXT_FP32_GLOBAL_ATOMIC_ADD, "__opencl_c_ext_fp32_global_atomic_add", 3, 0, 0, always) \
    X(C_EXT_FP32_LOCAL_ATOMIC_ADD, "__opencl_c_ext_fp32_local_atomic_add", 3, 0, 0, always) \
    X(C_EXT_FP32_GLOBAL_ATOMIC_MIN_MAX, "__opencl_c_ext_fp32_global_atomic_min_max", 3, 0, 0, always) \
    X(C_EXT_FP32_LOCAL_ATOMIC_MIN_MAX, "__opencl_c_ext_fp32_local_atomic_min_max", 3, 0, 0, always) \
    X(C_EXT_FP64_GLOBAL_ATOMIC_ADD, "__opencl_c_ext_fp64_global_atomic_add", 3, 0, 0, has_fp64_atomics) \
    X(C_EXT_FP64_LOCAL_ATOMIC_ADD, "__opencl_c_ext_fp64_local_atomic_add", 3, 0, 0, has_fp64_atomics) \
    X(C_EXT_FP64_GLOBAL_ATOMIC_MIN_MAX, "__opencl_c_ext_fp64_global_atomic_min_max", 3, 0, 0, has_fp64_atomics) \
    X(C_EXT_FP64_LOCAL_ATOMIC_MIN_MAX, "__opencl_c_ext_fp64_local_atomic_min_max", 3, 0, 0, has_fp64_atomics) \
    X(C_READ_WRITE_IMAGES, "__opencl_c_read_write_images", 3, 0, 0, has_typed_reads)

enum feature {
#define X(id, ...) FEATURE_##id,
    EXTENSIONS(X)
    LANGUAGE_FEATURES(X)
#undef X
    FEATURE_COUNT
};
/* clang-format on */

enum feature_kind {
    FEATURE_EXTENSION, /* for CL_DEVICE_EXTENSIONS */
    FEATURE_LANGUAGE,  /* for CL_DEVICE_OPENCL_C_FEATURES */
};

extern const struct feature_info {
    const char *name;
    uint8_t kind; /* feature_kind */
    uint8_t major, minor, patch;
    bool (*is_on)(const struct device_part *part);
} feature_infos[FEATURE_COUNT];

/* The programs that SPIR-V needs, as names for library_path. */
extern const char feature_spirv_validator[], feature_spirv_translator[];

/* 310, or 300 without those programs, since OpenCL 3.1 requires SPIR-V. */
unsigned feature_opencl_version(void);

static inline bool feature_is_supported(const struct device_part *part, enum feature feature)
{
    return feature_infos[feature].is_on(part);
}

#endif
