#include <jni.h>

static inline __attribute__((always_inline)) void store(jint *slot, jint value)
{
    *slot = value; /* @store */
}

static void fill(jint *slots, jint count)
{
    for (jint i = 0; i < count; i++)
        store(&slots[i], i); /* @fill */
}

JNIEXPORT jint JNICALL Java_Crash_boom(JNIEnv *env, jclass type, jlong slots, jint count)
{
    fill((jint *)slots, count); /* @boom */
    return count;
}
