// What precedes each shader. A shader gives `uint result(uint i)`, and main stores it.
#version 420
#extension GL_ARB_compute_shader : require
#extension GL_ARB_shader_storage_buffer_object : require

layout(local_size_x = 128) in;
layout(std430, binding = 0) readonly buffer Inputs { uint inputs[]; };
layout(std430, binding = 1) buffer Outputs { uint outputs[]; };
layout(std430, binding = 2) buffer Counters { uint counters[]; };
layout(rgba8, binding = 3) uniform writeonly image2D picture;
layout(r32ui, binding = 4) uniform uimage2D numbers;
layout(binding = 5) uniform sampler2D sampled_picture;

const uint COUNT = 1024u, SIDE = 32u;

uint at(uint i) { return inputs[i % COUNT]; }
float unit(uint i) { return float(at(i) >> 8) / 16777216.0; }
ivec2 texel(uint i) { return ivec2(i % SIDE, i / SIDE); }

uint result(uint i);

void main()
{
    outputs[gl_GlobalInvocationID.x] = result(gl_GlobalInvocationID.x);
}
