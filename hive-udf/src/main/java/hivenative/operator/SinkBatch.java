package hivenative.operator;

import hivenative.kernel.Column;
import hivenative.keys.KeyColumns;
import java.util.Arrays;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Turns a kernel's output into a batch of our own for a vectorized sink. */
final class SinkBatch {
  private final KeyColumns values;
  private final int width;
  private final VectorizedRowBatch batch;

  /** The kernel fills the first {@code kernelWidth} columns. The others are NULL. */
  SinkBatch(List<TypeInfo> types, int kernelWidth, String[] scratchTypes) {
    values = new KeyColumns(types.subList(0, kernelWidth));
    width = types.size();
    batch = new VectorizedRowBatch(width + scratchTypes.length, Column.CAPACITY);
    for (int i = 0; i < batch.numCols; i++) {
      batch.cols[i] =
          VectorizedBatchUtil.createColumnVector(
              i < width ? types.get(i).getTypeName() : scratchTypes[i - width]);
    }
  }

  Column[] columns() {
    return values.columns();
  }

  /** Valid until the kernel fills the columns again. */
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
