// A row is shared by `across` work-items. Each takes SPREAD vectors, whose loads overlap.
#define EACH_VECTOR UNROLLED for (int s = 0; s < SPREAD; ++s)
#define WANTED(s) ((task % across + (s) * across) * WIDTH)
#define EXISTS(s) (WANTED(s) < inner)
#define COLUMN(s) min(WANTED(s), inner - WIDTH)
