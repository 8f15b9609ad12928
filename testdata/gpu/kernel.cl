static inline int twice(int v) {
    return v * 2 + 1;
}

__kernel void scale(__global int *data) {
    data[0] = twice(data[1]);
}
