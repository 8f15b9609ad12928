__device__ __forceinline__ int twice(int v) {
    return v * 2 + 1;
}

__global__ void scale(int *data) {
    data[0] = twice(data[1]);
}

__global__ void clear(int *data) {
    data[threadIdx.x] = 0;
}
