package hivenative.aggregate;

import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.LongColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** The vectorized form of {@link DistinctCountEvaluator}. */
public final class VectorDistinctCount extends VectorSetAggregate {
  private static final long serialVersionUID = 1L;

  /** Called by Hive. */
  public VectorDistinctCount() {}

  /** Called by Hive. */
  public VectorDistinctCount(VectorAggregationDesc description) {
    super(description);
  }

  @Override
  protected void assignResult(SetBuffer buffer, ColumnVector into, int row) throws HiveException {
    ((LongColumnVector) into).vector[row] = buffer.count();
  }
}
