package hivenative.keys;

import hivenative.kernel.Column;
import org.apache.hadoop.hive.ql.exec.vector.ColumnVector;
import org.apache.hadoop.hive.ql.exec.vector.VectorizedRowBatch;

/** A run of the selected rows of one of Hive's batches, numbered from 0. */
public final class Rows {
  private final int[] selected;
  private final int first;
  private final int count;

  /** The batch's rows from {@code first} on, as many as a column takes. */
  public Rows(VectorizedRowBatch batch, int first) {
    this(batch.selectedInUse ? batch.selected : null, first, batch.size - first);
  }

  private Rows(int[] selected, int first, int count) {
    this.selected = selected;
    this.first = first;
    this.count = Math.min(count, Column.CAPACITY);
  }

  /** How many there are. */
  public int count() {
    return count;
  }

  /** The first few of them. */
  public Rows limit(int newCount) {
    return newCount == count ? this : new Rows(selected, first, newCount);
  }

  /** Where a row's value is in a vector. */
  public int indexIn(ColumnVector vector, int row) {
    if (vector.isRepeating) {
      return 0;
    }
    return selected == null ? first + row : selected[first + row];
  }

  /** Whether each row's index in the vector is its own number. */
  public boolean areDenseIn(ColumnVector vector) {
    return selected == null && first == 0 && !vector.isRepeating;
  }
}
