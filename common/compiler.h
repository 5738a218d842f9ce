/* What C11 has no word for. */
#ifndef COMMON_COMPILER_H
#define COMMON_COMPILER_H

/* Only where the benchmark shows that a step must vanish into its caller, whatever its size. */
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define COLD __attribute__((cold)) /* for rare branches: all that follows a call is cold too */
#define NEVER_NULL __attribute__((returns_nonnull))
#define PRINTF_LIKE(position) __attribute__((cold, format(printf, position, (position) + 1)))
#define COUNT(array) (sizeof(array) / sizeof *(array))

#endif
