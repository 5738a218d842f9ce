/* What C11 has no word for. */
#ifndef COMMON_COMPILER_H
#define COMMON_COMPILER_H

#define ALWAYS_INLINE \
    static inline __attribute__((always_inline)) /* where that measurably pays \
                                                  */
#define COLD __attribute__((cold)) /* for rare branches: all that follows a call is cold too */
#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(position) __attribute__((cold, format(printf, position, (position) + 1)))
/* qemu-x86_64 7.2 calls a signal handler with a misaligned stack. */
#ifdef __x86_64__
#define SIGNAL_HANDLER __attribute__((force_align_arg_pointer))
#else
#define SIGNAL_HANDLER
#endif
#define COUNT(array) (sizeof(array) / sizeof *(array))

#endif
