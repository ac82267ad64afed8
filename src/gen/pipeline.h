/* The state that all walkers share, and the stalls and flushes between them. */
#ifndef GEN_PIPELINE_H
#define GEN_PIPELINE_H

#include "gen/batch.h"

/* Later walkers start after all earlier ones have ended, and see what those wrote. */
void gen_barrier(struct gen_encoder *encoder);

/* Each stores 8 bytes at `offset` in `report`, once all earlier walkers have ended. */
void gen_write_timestamp(struct gen_encoder *encoder, const struct gpu_buffer *report, uint32_t offset);
void gen_write_when_flushed(struct gen_encoder *encoder, const struct gpu_buffer *report, uint32_t offset,
                            uint64_t value);

void gen_select_gpgpu(struct gen_encoder *encoder);
void gen_divide_l3(struct gen_encoder *encoder, enum gen_l3 l3);

/* The scratch size of the hardware that holds `size` bytes a thread. */
uint32_t gen_scratch_size(const struct gpu *gpu, uint32_t size);

/* One more than the highest id that a thread can have. Ids select scratch and private memory, and have gaps. */
uint32_t gen_thread_ids(const struct gpu *gpu);

struct gen_resources {
    bool has_local_memory;
    uint32_t curbe_registers;
    uint32_t scratch_size; /* 0 or a gen_scratch_size; a given size always comes with the same buffer */
    const struct gpu_buffer *scratch;
};

/* Changes the shared state so that it offers at least this. */
void gen_provide(struct gen_encoder *encoder, const struct gen_resources *resources);

#endif
