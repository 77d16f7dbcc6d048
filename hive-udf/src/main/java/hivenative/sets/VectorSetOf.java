package hivenative.sets;

import hivenative.aggregate.SetBuffer;
import hivenative.aggregate.VectorSetAggregate;
import hivenative.compat.HiveApi;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.io.BytesWritable;

/** The vectorized form of {@link SetOfEvaluator}. */
public final class VectorSetOf extends VectorSetAggregate {
  private static final long serialVersionUID = 1L;

  private transient SetOfEvaluator evaluator;

  /** Called by Hive. */
  public VectorSetOf() {}

  /** Called by Hive. */
  public VectorSetOf(VectorAggregationDesc description) {
    super(description);
    // Not a cast: Kryo may have given the plan another session's copy of the class.
    evaluator = new SetOfEvaluator(HiveApi.call(description.getEvaluator(), "kind"));
  }

  @Override
  protected void assignResult(SetBuffer buffer, ColumnVector into, int row) throws HiveException {
    BytesWritable set = evaluator.terminate(buffer);
    ((BytesColumnVector) into).setRef(row, set.getBytes(), 0, set.getLength());
  }
}
