package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** One of the two native stages of a GROUP BY with distinct counts. */
public abstract class CountStage extends NativeObject {
  CountStage() {}

  /** Takes a batch. It may send on what it holds at any time. */
  public abstract void add(Column[] columns, int rows, BatchReceiver receiver) throws HiveException;

  /** Sends on all that it holds. */
  public abstract void flush(BatchReceiver receiver) throws HiveException;

  /** Describes the group keys and the counts, as {@code jni/counts.c} reads them. */
  public static int[] shape(Column[] keys, boolean[] distinct, int[] argumentCounts) {
    int[] shape = new int[1 + keys.length + 2 * distinct.length];
    int at = 0;
    shape[at++] = keys.length;
    for (Column key : keys) {
      shape[at++] = key.holdsBytes() ? 1 : 0;
    }
    for (int i = 0; i < distinct.length; i++) {
      shape[at++] = distinct[i] ? 1 : 0;
      shape[at++] = argumentCounts[i];
    }
    return shape;
  }
}
