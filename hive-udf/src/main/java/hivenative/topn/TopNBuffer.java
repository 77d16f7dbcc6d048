package hivenative.topn;

import hivenative.kernel.ByteWriter;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AbstractAggregationBuffer;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.AggregationType;

/**
 * One group's rows: some in a kernel, and the rest packed here as a partial. Only {@link
 * BufferRows} moves them. All are reachable from here, since Spark hands a buffer from one
 * evaluator to another.
 */
@AggregationType(estimable = true)
class TopNBuffer extends AbstractAggregationBuffer {
  static final int FIXED_SIZE = 64;
  static final int NO_GROUP = -1;

  /** Null until it gets a row. */
  BufferRows owner;

  /** Its number in the owner's kernel. */
  int group = NO_GROUP;

  /** Null where nothing is packed. */
  ByteWriter packed;

  /** The size of the partial when it last held only winners. */
  int settledSize;

  final int packedSize() {
    return packed == null ? 0 : packed.size();
  }

  /** Its winners, which it goes on holding. */
  final ByteWriter partial() {
    if (owner != null) {
      owner.packWinners(this);
    }
    return packed == null ? new ByteWriter() : packed;
  }

  /** Forgets every row. */
  public final void reset() {
    if (owner != null) {
      owner.forget(this);
    }
    packed = null;
    settledSize = 0;
  }

  /** Rows in the kernel are left out: they come here when our own budget is spent. */
  @Override
  public final int estimate() {
    return FIXED_SIZE + (packed == null ? 0 : packed.array().length);
  }
}
