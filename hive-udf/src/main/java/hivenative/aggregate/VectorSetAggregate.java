package hivenative.aggregate;

import hivenative.kernel.Column;
import hivenative.keys.KeyColumns;
import java.util.Collections;
import java.util.function.IntFunction;
import org.apache.hadoop.hive.ql.exec.vector.BytesColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorAggregationDesc;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.udf.generic.GenericUDAFEvaluator.Mode;

/** A {@link SetEvaluator} for Hive's vectorized GROUP BY, in all four modes. */
public abstract class VectorSetAggregate extends VectorAggregate {
  private static final long serialVersionUID = 1L;

  private final transient SetSource sets = new SetSource(Collections.emptyList());
  private final transient int[] rowSets = new int[Column.CAPACITY];
  private transient KeyColumns keys;

  /** For Hive to call {@link #matches} on. */
  protected VectorSetAggregate() {}

  /** For Hive to aggregate with. */
  protected VectorSetAggregate(VectorAggregationDesc description) {
    super(description);
  }

  /** Puts the aggregate's final result in a row that is marked as not NULL. */
  protected abstract void assignResult(SetBuffer buffer, ColumnVector into, int row)
      throws HiveException;

  @Override
  public final boolean matches(
      String name, ColumnVector.Type input, ColumnVector.Type output, Mode anyMode) {
    // Nested values stay in rows, as Hive's own do: its vectorized Parquet reader changes them.
    return input != null && !input.name().matches("STRUCT|LIST|MAP|UNION");
  }

  @Override
  public final AggregationBuffer getNewAggregationBuffer() {
    return new Buffer();
  }

  @Override
  public final long getAggregationBufferFixedSize() {
    return SetBuffer.FIXED_SIZE;
  }

  @Override
  protected final void aggregate(VectorizedRowBatch batch, IntFunction<AggregationBuffer> buffers)
      throws HiveException {
    inputExpression.evaluate(batch);
    int input = inputExpression.getOutputColumnNum();
    BufferSets target = sets.get();
    if (mode == Mode.PARTIAL2 || mode == Mode.FINAL) {
      BytesColumnVector partials = (BytesColumnVector) batch.cols[input];
      for (int row = 0; row < batch.size; row++) {
        int index = partials.isRepeating ? 0 : batch.selectedInUse ? batch.selected[row] : row;
        if ((partials.noNulls || !partials.isNull[index]) && partials.length[index] > 0) {
          int set = ((Buffer) buffers.apply(row)).setIn(target);
          target.addPartial(
              set, partials.vector[index], partials.start[index], partials.length[index]);
        }
      }
      return;
    }
    if (keys == null) {
      keys = new KeyColumns(Collections.singletonList(inputTypeInfo));
    }
    for (int first = 0; first < batch.size; first += keys.rows()) {
      keys.load(batch, new int[] {input}, first);
      for (int row = 0; row < keys.rows(); row++) {
        rowSets[row] = ((Buffer) buffers.apply(first + row)).setIn(target);
      }
      target.addKeys(keys, rowSets);
    }
  }

  @Override
  public final void assignRowColumn(
      VectorizedRowBatch batch, int row, int column, AggregationBuffer buffer)
      throws HiveException {
    ColumnVector into = batch.cols[column];
    into.isNull[row] = false;
    if (mode == Mode.PARTIAL1 || mode == Mode.PARTIAL2) {
      byte[] partial = ((Buffer) buffer).partial();
      ((BytesColumnVector) into).setRef(row, partial, 0, partial.length);
    } else {
      assignResult((Buffer) buffer, into, row);
    }
  }

  /** Serializable only because Hive's interface says so. */
  @SuppressWarnings("serial")
  private static final class Buffer extends SetBuffer implements AggregationBuffer {
    @Override
    public int getVariableSize() {
      return 0;
    }
  }
}
