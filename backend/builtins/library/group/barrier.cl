/* Barriers and fences. The L3 cache serves the whole GPU, so one kind of fence serves every scope. */
#include "group/group.h"

void BUILTIN barrier(cl_mem_fence_flags flags) { synchronize(flags); }
void BUILTIN work_group_barrier(cl_mem_fence_flags flags) { synchronize(flags); }
void BUILTIN work_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { synchronize(flags); }

void BUILTIN sub_group_barrier(cl_mem_fence_flags flags) { __gen_fence(flags); }
void BUILTIN sub_group_barrier(cl_mem_fence_flags flags, memory_scope scope) { __gen_fence(flags); }

void BUILTIN mem_fence(cl_mem_fence_flags flags) { __gen_fence(flags); }
void BUILTIN read_mem_fence(cl_mem_fence_flags flags) { __gen_fence(flags); }
void BUILTIN write_mem_fence(cl_mem_fence_flags flags) { __gen_fence(flags); }
void BUILTIN atomic_work_item_fence(cl_mem_fence_flags flags, memory_order order, memory_scope scope)
{
    __gen_fence(flags);
}

cl_mem_fence_flags BUILTIN get_fence(const generic void *pointer)
{
    return to_local(pointer) ? CLK_LOCAL_MEM_FENCE : CLK_GLOBAL_MEM_FENCE;
}

cl_mem_fence_flags BUILTIN get_fence(generic void *pointer) { return get_fence((const generic void *)pointer); }
