package hivenative.aggregate;

import java.util.function.IntFunction;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationBufferRow;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.exec.vector.expressions.aggregates.VectorAggregateExpression;
import org.apache.hadoop.hive.ql.metadata.HiveException;

/** An aggregate for Hive's vectorized GROUP BY that treats one group and many alike. */
public abstract class VectorAggregate extends VectorAggregateExpression {
  private static final long serialVersionUID = 1L;

  /** For Hive to call {@link #matches} on. */
  protected VectorAggregate() {}

  /** For Hive to aggregate with. */
  protected VectorAggregate(VectorAggregationDesc description) {
    super(description);
  }

  /** Adds the batch's n-th selected row to {@code buffers.apply(n)}. */
  protected abstract void aggregate(
      VectorizedRowBatch batch, IntFunction<AggregationBuffer> buffers) throws HiveException;

  @Override
  public final void aggregateInput(AggregationBuffer buffer, VectorizedRowBatch batch)
      throws HiveException {
    aggregate(batch, row -> buffer);
  }

  @Override
  public final void aggregateInputSelection(
      VectorAggregationBufferRow[] rows, int aggregate, VectorizedRowBatch batch)
      throws HiveException {
    aggregate(batch, row -> rows[row].getAggregationBuffer(aggregate));
  }

  @Override
  public final void reset(AggregationBuffer buffer) {
    buffer.reset();
  }
}
