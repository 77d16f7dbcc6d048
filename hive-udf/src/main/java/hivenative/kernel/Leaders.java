package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** The first rows of groups that the caller numbers from 0. See {@code topn/leaders.h}. */
public final class Leaders extends NativeObject {
  /** {@code jni/top_n.c} describes the shape. */
  public Leaders(int[] shape) {
    open(address(), shape);
  }

  /**
   * Adds each row from {@code first} on to {@code groups[row]}. Returns the row at which the budget
   * stopped it, or {@code rows}. It always takes a batch while it holds nothing.
   */
  public int add(Column[] columns, int rows, int[] groups, int first) {
    return add(address(), columns, rows, groups, first);
  }

  private native int add(long address, Column[] columns, int rows, int[] groups, int first);

  /** A group's first rows as a partial. Partials that are joined end to end are one too. */
  public byte[] pack(int group) {
    return pack(address(), group);
  }

  private native byte[] pack(long address, int group);

  /** Whether the budget has room for a partial of this size. */
  public boolean canMerge(int size) {
    return canMerge(address(), size);
  }

  private native boolean canMerge(long address, int size);

  /** Adds the rows of the partial at the start of the array. */
  public void merge(int group, byte[] partial, int size) {
    merge(address(), group, partial, size);
  }

  private native void merge(long address, int group, byte[] partial, int size);

  /** Sends a group's first rows in order, each with its number in a last column, and keeps them. */
  public void emit(int group, BatchReceiver receiver) throws HiveException {
    emit(address(), group, receiver);
  }

  private native void emit(long address, int group, BatchReceiver receiver) throws HiveException;

  /** Empties a group. */
  public void reset(int group) {
    reset(address(), group);
  }

  private native void reset(long address, int group);

  /** Empties every group, and frees their memory. */
  public void clear() {
    clear(address());
  }

  private native void clear(long address);

  private native void open(long address, int[] shape);
}
