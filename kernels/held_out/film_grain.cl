/* Adds grain to a photograph's middle tones, from several octaves of value noise. */
constant sampler_t nearest = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

static float lattice_value(int x, int y, uint seed)
{
    uint bits = (uint)x * 0x9e3779b1u + (uint)y * 0x7f4a7c15u + seed;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    return (float)((bits ^ bits >> 13) & 0xffff) / 32768.0f - 1.0f;
}

static float value_noise(float2 place, uint seed)
{
    const float2 corner = floor(place);
    const int x = (int)corner.x, y = (int)corner.y;
    float2 blend = place - corner;
    blend = blend * blend * (3.0f - 2.0f * blend);
    return mix(mix(lattice_value(x, y, seed), lattice_value(x + 1, y, seed), blend.x),
               mix(lattice_value(x, y + 1, seed), lattice_value(x + 1, y + 1, seed), blend.x), blend.y);
}

kernel void film_grain(write_only image2d_t out, read_only image2d_t in, int width, int height, float coarseness,
                       float strength, int octaves, uint seed)
{
    const int x = get_global_id(0);
    const int y = get_global_id(1);
    if (x >= width || y >= height)
        return;

    float grain = 0.0f, amplitude = strength;
    float2 place = (float2)(x, y) / coarseness;
    for (int octave = 0; octave < octaves; octave++) {
        grain += amplitude * value_noise(place, seed + octave);
        place *= 2.0f;
        amplitude *= 0.6f;
    }

    float4 pixel = read_imagef(in, nearest, (int2)(x, y));
    const float luminance = dot(pixel.xyz, (float3)(0.2126f, 0.7152f, 0.0722f));
    pixel.xyz += 4.0f * luminance * (1.0f - luminance) * grain;
    write_imagef(out, (int2)(x, y), pixel);
}
