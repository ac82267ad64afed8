/*!
[config]
name: compiler-crash-long-branch
clc_version_min: 11
dimensions: 1
global_size: 8 0 0
local_size: 8 0 0

[test]
name: divergent branch over about 20000 instructions
kernel_name: k
arg_in: 0 buffer uint[8] 1 2 77777 40 6 3735928559 9 10
arg_out: 0 buffer uint[8] 1258794549 2 1787987151 40 6 1448480420 1346238262 10
!*/

#define R1 v += v >> 7; v ^= v << 9; v += 0x9e3779b9u;
#define R8 R1 R1 R1 R1 R1 R1 R1 R1
#define R64 R8 R8 R8 R8 R8 R8 R8 R8
#define R512 R64 R64 R64 R64 R64 R64 R64 R64

kernel void k(global uint *io)
{
    uint v = io[get_global_id(0)];
    if (v & 1) {
        R512 R512 R512 R512 R512 R512 R512 R512
    }
    io[get_global_id(0)] = v;
}
