package hivenative.operator;

import hivenative.kernel.Column;
import hivenative.keys.KeyColumns;
import java.util.Arrays;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** Turns columns into a batch of our own for a vectorized sink. */
final class SinkBatch {
  private final KeyColumns values;
  private final int width;
  private final VectorizedRowBatch batch;

  /** {@code values} fills the first of the plan's output columns. The others are NULL. */
  SinkBatch(SendingDesc plan, KeyColumns values) {
    this.values = values;
    width = plan.outputTypes.size();
    batch = new VectorizedRowBatch(width + plan.scratchTypes.length, Column.CAPACITY);
    for (int i = 0; i < batch.numCols; i++) {
      batch.cols[i] =
          i < width
              ? VectorizedBatchUtil.createColumnVector(plan.outputTypes.get(i))
              : VectorizedBatchUtil.createColumnVector(
                  plan.scratchTypes[i - width], plan.scratchVariations[i - width]);
    }
  }

  Column[] columns() {
    return values.columns();
  }

  /** Valid until the columns are filled again. */
  VectorizedRowBatch toBatch(int rows) {
    batch.reset();
    batch.size = rows;
    for (int i = 0; i < width; i++) {
      ColumnVector vector = batch.cols[i];
      if (i < columns().length) {
        values.store(i, rows, vector);
      } else {
        vector.noNulls = false;
        Arrays.fill(vector.isNull, 0, rows, true);
      }
    }
    return batch;
  }
}
