/* The CRC-32 of each of many packets of different lengths, a byte at a time through a table. */
kernel void packet_crc(global uint *checksums, global const uchar *data, global const uint *starts,
                       constant uint *table, uint packets)
{
    uint packet = get_global_id(0);
    if (packet >= packets)
        return;

    uint crc = 0xffffffff;
    for (uint i = starts[packet]; i < starts[packet + 1]; i++)
        crc = table[(crc ^ data[i]) & 0xff] ^ (crc >> 8);
    checksums[packet] = ~crc;
}
