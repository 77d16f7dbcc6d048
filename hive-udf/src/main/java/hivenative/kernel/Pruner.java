package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Holds back each group's first rows. See {@code topn/pruner.h} for its input and output. */
public final class Pruner extends NativeObject {
  /** {@code jni/top_n.c} describes the shape. */
  public Pruner(int[] shape) {
    open(address(), shape);
  }

  /** Lists the rows whose keys may still win, and returns how many there are. */
  public int select(Column[] keys, int rows, int[] chosen) {
    return select(address(), keys, rows, chosen);
  }

  private native int select(long address, Column[] keys, int rows, int[] chosen);

  /** Returns how many rows it kept for now. At the budget it sends on what it holds. */
  public int add(Column[] columns, int rows, BatchReceiver receiver) throws HiveException {
    return add(address(), columns, rows, receiver);
  }

  private native int add(long address, Column[] columns, int rows, BatchReceiver receiver)
      throws HiveException;

  /** Sends on all that it holds. */
  public void flush(BatchReceiver receiver) throws HiveException {
    flush(address(), receiver);
  }

  private native void flush(long address, BatchReceiver receiver) throws HiveException;

  /** How many groups it holds. */
  public long groups() {
    return groups(address());
  }

  private native long groups(long address);

  private native void open(long address, int[] shape);
}
