package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** The bucket stage of a grouped count. See {@code count/merger.h} for its input and output. */
public final class Merger extends CountStage {
  /** Takes the same shape as the collectors that feed it. */
  public Merger(int[] shape) {
    open(address(), shape, spillFolder());
  }

  @Override
  public void add(Column[] columns, int rows, BatchReceiver receiver) throws HiveException {
    add(address(), columns, rows, receiver);
  }

  private native void add(long address, Column[] columns, int rows, BatchReceiver receiver)
      throws HiveException;

  @Override
  public void flush(BatchReceiver receiver) throws HiveException {
    flush(address(), receiver);
  }

  private native void flush(long address, BatchReceiver receiver) throws HiveException;

  private native void open(long address, int[] shape, byte[] spillFolder);
}
