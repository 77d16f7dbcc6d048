package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** The map side of a grouped count. See {@code count/collector.h} for its input and output. */
public final class Collector extends CountStage {
  /** With 0 buckets it sends partials by group; otherwise pieces for a {@link Merger}. */
  public Collector(int[] shape, int buckets) {
    open(address(), shape, buckets);
  }

  @Override
  public void add(Column[] columns, int rows, BatchReceiver receiver) throws HiveException {
    add(address(), columns, rows, receiver);
  }

  private native void add(long address, Column[] columns, int rows, BatchReceiver receiver)
      throws HiveException;

  /** Makes groups exist, with nothing counted. */
  public void addGroups(Column[] keys, int rows) {
    addGroups(address(), keys, rows);
  }

  private native void addGroups(long address, Column[] keys, int rows);

  @Override
  public void flush(BatchReceiver receiver) throws HiveException {
    flush(address(), receiver);
  }

  private native void flush(long address, BatchReceiver receiver) throws HiveException;

  private native void open(long address, int[] shape, int buckets);
}
