// Four adjacent lines by four adjacent terms. The units expect a lane's lines and terms to lie
// further apart, but any order will do as long as both operands and the results agree on it.
typedef struct {
  float at[4][4];
} square_t;

// Uses up two lines of the square.
INLINE block_t take_block(square_t* square, const uint first) {
  float* const one = square->at[first];
  float* const other = square->at[first + 1];
  UNROLLED for (uint k = 0; k < 4; ++k) {
    one[k] *= PART_SCALE;
    other[k] *= PART_SCALE;
  }
  block_t block;
  UNROLLED for (uint part = 0; part < PARTS; ++part) {
    block.part[part] = (uint4)(take_parts(one, one + 1), take_parts(other, other + 1),
                               take_parts(one + 2, one + 3), take_parts(other + 2, other + 3));
  }
  return block;
}
