package hivenative.operator;

import hivenative.kernel.Column;
import hivenative.keys.KeyCodec;
import java.util.List;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedBatchUtil;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;
import org.apache.hadoop.hive.serde2.typeinfo.TypeInfo;

/** Turns a kernel's output into a batch of our own for a vectorized sink. */
final class SinkBatch {
  private final KeyCodec[] codecs;
  private final Column[] columns;
  private final int width;
  private final VectorizedRowBatch batch;

  /** The kernel fills the first {@code kernelWidth} columns. The others are NULL. */
  SinkBatch(List<TypeInfo> types, int kernelWidth, String[] scratchTypes) {
    codecs = types.stream().limit(kernelWidth).map(KeyCodec::of).toArray(KeyCodec[]::new);
    columns = new Column[kernelWidth];
    for (int i = 0; i < kernelWidth; i++) {
      columns[i] = codecs[i].newColumn();
    }
    width = types.size();
    batch = new VectorizedRowBatch(width + scratchTypes.length, Column.CAPACITY);
    for (int i = 0; i < batch.numCols; i++) {
      batch.cols[i] =
          VectorizedBatchUtil.createColumnVector(
              i < width ? types.get(i).getTypeName() : scratchTypes[i - width]);
    }
  }

  Column[] columns() {
    return columns;
  }

  /** Valid until the kernel fills the columns again. */
  VectorizedRowBatch toBatch(int rows) {
    batch.reset();
    batch.size = rows;
    for (int i = 0; i < width; i++) {
      ColumnVector vector = batch.cols[i];
      for (int row = 0; row < rows; row++) {
        if (i >= columns.length || columns[i].isNull(row)) {
          vector.noNulls = false;
          vector.isNull[row] = true;
        } else {
          codecs[i].writeVector(columns[i], row, vector);
        }
      }
    }
    return batch;
  }
}
