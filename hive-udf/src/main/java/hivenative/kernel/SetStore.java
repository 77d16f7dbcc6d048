package hivenative.kernel;

import org.apache.hadoop.hive.ql.metadata.HiveException;

/** Exact sets, numbered from 0, that spill at the memory budget. See {@code set/store.h}. */
public final class SetStore extends NativeObject {
  /** All sets start empty. */
  public SetStore() {
    open(address(), spillFolder());
  }

  /** Adds each row without a NULL, as one key, to {@code sets[row]}. */
  public void addKeys(Column[] columns, int rows, int[] sets) {
    add(address(), columns, rows, sets, false);
  }

  /** Merges each row of the one column, a partial or NULL, into {@code sets[row]}. */
  public void addPartials(Column[] column, int rows, int[] sets) {
    add(address(), column, rows, sets, true);
  }

  /** Merges one partial a window at a time, so that it is never copied whole. */
  public void addLargePartial(int set, byte[] bytes, int start, int length) {
    addLargePartial(address(), set, bytes, start, length);
  }

  private native void addLargePartial(long address, int set, byte[] bytes, int start, int length);

  /** Leaves the set as it is. */
  public long count(int set) {
    return count(address(), set);
  }

  private native long count(long address, int set);

  /** After a count: whether the set is too large for the budget. */
  public boolean isSpilled(int set) {
    return isSpilled(address(), set);
  }

  private native boolean isSpilled(long address, int set);

  /** Sends the set's partial in pieces: rows of one bytes column, to be joined end to end. */
  public void writePartial(int set, BatchReceiver receiver) throws HiveException {
    writePartial(address(), set, receiver);
  }

  private native void writePartial(long address, int set, BatchReceiver receiver)
      throws HiveException;

  /** Empties a set. */
  public void reset(int set) {
    reset(address(), set);
  }

  private native void reset(long address, int set);

  private native void open(long address, byte[] spillFolder);

  private native void add(long address, Column[] columns, int rows, int[] sets, boolean partials);
}
