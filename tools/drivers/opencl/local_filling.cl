__kernel void fill(volatile __local float *memory, uint count, float value)
{
    for (uint i = 0; i < count; i++)
        memory[i] = value;
}
