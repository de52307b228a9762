#define FOR_ENTRIES(entry, row) for (int entry = offsets[row]; entry < offsets[row + 1]; ++entry)

// A cast would fill both parts of a complex number.
#if T_IS_COMPLEX
#define from_real(x) ((T)((T_real)(x), (T_real)0))
#else
#define from_real(x) ((T)(x))
#endif
