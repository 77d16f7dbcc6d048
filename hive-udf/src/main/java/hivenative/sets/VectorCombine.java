package hivenative.sets;

import hivenative.aggregate.VectorAggregate;
import hivenative.compat.HiveApi;
import hivenative.kernel.Slice;
import java.util.function.IntFunction;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;
import org.apache.hadoop.io.BytesWritable;

/** The vectorized form of {@link CombineEvaluator}. */
public final class VectorCombine extends VectorAggregate {
  private static final long serialVersionUID = 1L;

  private transient CombineEvaluator evaluator;

  /** Called by Hive. */
  public VectorCombine() {}

  /** Called by Hive. */
  public VectorCombine(VectorAggregationDesc description) {
    super(description);
    // Not a cast: Kryo may have given the plan another session's copy of the class.
    evaluator = new CombineEvaluator(HiveApi.call(description.getEvaluator(), "intersects"));
  }

  @Override
  public boolean matches(
      String name, ColumnVector.Type input, ColumnVector.Type output, Mode anyMode) {
    return input == ColumnVector.Type.BYTES;
  }

  @Override
  public AggregationBuffer getNewAggregationBuffer() {
    return new Buffer();
  }

  @Override
  public long getAggregationBufferFixedSize() {
    return SetPile.FIXED_SIZE;
  }

  @Override
  protected void aggregate(VectorizedRowBatch batch, IntFunction<AggregationBuffer> buffers)
      throws HiveException {
    inputExpression.evaluate(batch);
    BytesColumnVector sets = (BytesColumnVector) batch.cols[inputExpression.getOutputColumnNum()];
    for (int row = 0; row < batch.size; row++) {
      int index = sets.isRepeating ? 0 : batch.selectedInUse ? batch.selected[row] : row;
      if (sets.noNulls || !sets.isNull[index]) {
        Slice set = new Slice(sets.vector[index], sets.start[index], sets.length[index]);
        evaluator.add((Buffer) buffers.apply(row), set);
      }
    }
  }

  @Override
  public void assignRowColumn(
      VectorizedRowBatch batch, int row, int column, AggregationBuffer buffer) {
    BytesWritable set =
        mode == Mode.PARTIAL1 || mode == Mode.PARTIAL2
            ? evaluator.terminatePartial((Buffer) buffer)
            : evaluator.terminate((Buffer) buffer);
    BytesColumnVector into = (BytesColumnVector) batch.cols[column];
    into.isNull[row] = set == null;
    if (set == null) {
      into.noNulls = false;
    } else {
      into.setRef(row, set.getBytes(), 0, set.getLength());
    }
  }

  /** Serializable only because Hive's interface says so. */
  @SuppressWarnings("serial")
  private static final class Buffer extends SetPile implements AggregationBuffer {
    @Override
    public int getVariableSize() {
      return estimate();
    }
  }
}
