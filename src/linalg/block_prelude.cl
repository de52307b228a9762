// What all kernels on blocks share. The macros that reach elements expect a variable `batch`.
#if CROWDED
#define KERNEL __kernel void
#define GROUP_NUMBER ((uint)get_global_id(0))
#define RANK ((int)get_local_id(1))  // Zero. With a constant, PoCL 7.1 miscompiles the loops.
#else
#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP, 1, 1))) void
#define GROUP_NUMBER ((uint)get_group_id(0))
#define RANK ((int)get_local_id(0))
#endif
// For functions of local memory. If PoCL 3.1 moves an array's address into one that it has not
// inlined, all work-groups share that array.
#define INLINE static inline __attribute__((always_inline))
#define CEIL_DIV(a, b) (((a) + (b) - 1) / (b))

typedef struct {
  long offset, batch_stride, row_stride, column_stride;
  int rows, columns;
  long conjugated;
} placement;

#define BLOCK_OF(type, name) __global type *name##_memory, const placement name
#define BLOCK(name) BLOCK_OF(element, name)
#define AT(name, row, column)                                                       \
  name##_memory[name.offset + batch * name.batch_stride + (row) * name.row_stride + \
                (column) * name.column_stride]
#define READ(name, row, column) conjugate_if(name.conjugated, AT(name, row, column))

// Of a block whose columns are contiguous.
#define COLUMN(name, column) (&AT(name, 0, column))

// Each matrix has `groups` work-groups. These are the matrix and the group's number within it.
#define BATCH(groups) ((long)(GROUP_NUMBER / (uint)(groups)))
#define PART(groups) ((int)(GROUP_NUMBER % (uint)(groups)))

// A loop that the work-group shares.
#define SHARED_LOOP(i, first, end) for (int i = (first) + RANK; i < (end); i += GROUP)

#if GROUP == 1
#define SYNCHRONISE()
#else
#define SYNCHRONISE() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

// Lets a CPU's compiler vectorise the loop that follows, and so reorder its sums. No pass through
// it may read what another one writes.
#if GROUP == 1 && !CROWDED && !T_IS_COMPLEX
#define VECTORISED _Pragma("clang loop vectorize(assume_safety)")
#define VECTORISED_OR(pragma) VECTORISED
#else
#define VECTORISED
#define VECTORISED_OR(pragma) _Pragma(pragma)
#endif

#define FLAWS __global int* first_flaws
#define NOT_FINITE 0
#define SINGULAR 1
#define REPORT(flaw, column, columns) \
  atomic_min(first_flaws + (flaw), (int)batch * (columns) + (column))

#if ABREAST == 1
#define WRITE(name, row, column, value) AT(name, row, column) = (value)
#define REPORT_IF(is_flawed, flaw, column, columns) \
  if (is_flawed) REPORT(flaw, column, columns)
#else
// The lanes hold the matrices from `batch` on. Past the last of the `batches`, they repeat it.
#define EACH_LANE(lane) UNROLLED for (int lane = 0; lane < ABREAST; ++lane)
#define AT_LANE(name, lane, row, column)                                                \
  name##_memory[name.offset + min((int)batch + lane, batches - 1) * name.batch_stride + \
                ((whole)(row))[lane] * name.row_stride +                                \
                ((whole)(column))[lane] * name.column_stride]

INLINE T gather(BLOCK(source), const long batch, const int batches, const whole row,
                const whole column) {
  T values = 0;
  EACH_LANE(lane) values[lane] = AT_LANE(source, lane, row, column);
  return values;
}

#undef READ
#define READ(name, row, column) gather(name##_memory, name, batch, batches, row, column)
#define WRITE(name, row, column, value) \
  EACH_LANE(lane) AT_LANE(name, lane, row, column) = (value)[lane]
#define REPORT_IF(is_flawed, flaw, column, columns)                        \
  if (any(is_flawed))                                                      \
  ROLLED for (int lane = 0; lane < ABREAST; ++lane) if ((is_flawed)[lane]) \
      REPORT(flaw, lane*(columns) + (column), columns)
#endif

#define REPORT_UNLESS_POSITIVE(pivot, column, columns)                           \
  {                                                                              \
    REPORT_IF(!isfinite(pivot), NOT_FINITE, column, columns);                    \
    REPORT_IF(isfinite(pivot) && pivot < LIMIT(MIN), SINGULAR, column, columns); \
  }
